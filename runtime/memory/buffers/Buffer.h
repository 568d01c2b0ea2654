// The handle of a buffer or a sub-buffer.
#pragma once

#include "runtime/memory/buffers/Storage.h"

struct falx_buffer : falx::Counted {};

namespace falx {

/// Its destructor is SYCL's, which may block and write back.
class Buffer final : public falx_buffer {
public:
  static Result<Ref<Buffer>> create(Scheduler &Sched, LiveStorage &Live,
                                    const falx_buffer_spec &Spec);
  Buffer(Ref<Storage> Memory, bool MayWriteUserData);
  Buffer(Buffer &Parent, ByteRange Scope);

  Storage &storage() const { return *Memory; }
  ByteRange scope() const { return Scope; }

  void setFinalData(falx_final_data Destination);
  void setWriteBack(bool Enabled);

private:
  ~Buffer() override;
  bool writesBack() const { return WriteBackEnabled && (ToUserData || WriteFinalData); }
  void announceWriteBack();
  Status writeBack();

  const Ref<Buffer> Parent;
  const Ref<Storage> Memory;
  const ByteRange Scope;

  /// Guards the rest.
  std::mutex Mutex;
  bool WriteBackEnabled = true;
  /// Whether the final data is still the memory that the buffer was made over.
  bool ToUserData = false;
  decltype(falx_final_data::write) WriteFinalData = nullptr;
  Owned FinalData;
};

inline Buffer &unwrap(falx_buffer *Handle) { return *static_cast<Buffer *>(Handle); }

/// Blocks until `Wanted` is on the host, and sets its address. The command that is returned holds
/// back conflicting ones until it is given to Scheduler::release.
Result<Ref<Command>> acquireOnHost(Use &Wanted, const CallChain &MadeBy);

} // namespace falx
