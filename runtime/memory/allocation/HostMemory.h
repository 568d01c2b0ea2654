// A buffer's memory on the host: the user's, or else its own.
#pragma once

#include "runtime/support/Owned.h"
#include "runtime/support/Status.h"

#include <falx/memory.h>

#include <cstddef>

namespace falx {

/// Any thread may call the const methods. The storage serializes the others.
class HostMemory {
public:
  /// Takes over what `Spec` hands to the runtime.
  explicit HostMemory(const falx_buffer_spec &Spec);
  ~HostMemory();

  /// The memory that the user gave, or null.
  std::byte *userData() const { return UserData; }
  void forgetUserData();

  /// Gives the buffer's own memory, which the first call makes. Fills it from `Contents` unless
  /// that is null.
  Result<std::byte *> allocate(const void *Contents);

  bool hasUserMutex() const { return Mutex.state != nullptr; }
  /// Runs `Action` with the user's mutex held, if the buffer has one.
  template <typename Function> void underUserMutex(Function Action) const {
    if (Mutex.state)
      Mutex.lock(Mutex.state);
    Action();
    if (Mutex.state)
      Mutex.unlock(Mutex.state);
  }

private:
  const std::size_t Size, Alignment;
  const falx_allocator Allocator;
  const falx_mutex Mutex;
  const Owned AllocatorState;
  Owned UserDataOwner;
  std::byte *UserData;
  std::byte *OwnData = nullptr;
};

} // namespace falx
