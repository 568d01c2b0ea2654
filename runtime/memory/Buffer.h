// The handles of buffers and accessors.
#pragma once

#include "runtime/memory/Storage.h"

struct falx_buffer : falx::Counted {};
struct falx_access : falx::Counted {};

namespace falx {

/// A buffer or a sub-buffer. Its destructor is SYCL's, which may block and write back.
class Buffer final : public falx_buffer {
public:
  static Result<Ref<Buffer>> create(Scheduler &Owner, const falx_buffer_spec &Spec);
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

/// An accessor and its copies.
class Access final : public falx_access, public Recycled<Access> {
public:
  Access(Buffer &Source, const falx_region &Region, std::uint32_t Flags);

  const falx_region &region() const { return Region; }
  /// What a command needs that uses the accessor on `Where`, or on the host for null.
  Use useOn(Device *Where) const;

  /// Makes this a host accessor. Returns the first byte of the buffer or sub-buffer.
  Result<void *> holdOnHost(Buffer &Source, const CallChain &MadeBy);
  /// In a task that requires the accessor on the host: copies its bytes to the user's memory.
  void updateUserData() const;

  /// The value of falx_access_task_data.
  std::atomic<void *> TaskData{nullptr};

private:
  ~Access() override;

  const Ref<Storage> Memory;
  const ByteRange Scope;
  const falx_region Region;
  const std::uint32_t Flags;
  Ref<Buffer> HeldBuffer;
  Ref<Command> Hold;
};

inline Buffer &unwrap(falx_buffer *Handle) { return *static_cast<Buffer *>(Handle); }
inline Access &unwrap(falx_access *Handle) { return *static_cast<Access *>(Handle); }
inline const Access &unwrap(const falx_access *Handle) {
  return *static_cast<const Access *>(Handle);
}

} // namespace falx
