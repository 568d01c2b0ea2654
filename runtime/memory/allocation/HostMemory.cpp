#include "runtime/memory/allocation/HostMemory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

namespace falx {

/// A cache line, and the widest vector.
static constexpr std::size_t MinHostAlignment = 64;

/// The user's allocator is for the buffer's host memory. With property::buffer::use_mutex, that is
/// the memory which the user gave, so the private copy that commands work on does not come from it.
static falx_allocator allocatorFor(const falx_buffer_spec &Spec) {
  const bool Shares = Spec.host_data && Spec.mutex.state && !(Spec.flags & FALX_BUFFER_COPY_DATA);
  return Shares ? falx_allocator{} : Spec.allocator;
}

HostMemory::HostMemory(const falx_buffer_spec &Spec)
    : Size(Spec.size), Alignment(std::max(Spec.alignment, MinHostAlignment)),
      Allocator(allocatorFor(Spec)), Mutex(Spec.mutex), AllocatorState(Spec.allocator.owned),
      UserDataOwner(Spec.host_owner), UserData(static_cast<std::byte *>(Spec.host_data)) {}

HostMemory::~HostMemory() {
  if (OwnData && Allocator.allocate)
    Allocator.deallocate(AllocatorState.state(), OwnData, Size);
  else
    ::operator delete(OwnData, std::align_val_t(Alignment));
}

void HostMemory::forgetUserData() {
  UserData = nullptr;
  UserDataOwner = {};
}

/// Huge pages take far fewer faults to fill. Unlike a mapping of its own, memory from the heap may
/// have been filled already by an earlier buffer.
static void *allocateWithHugePages(std::size_t Size, std::size_t Alignment) {
  constexpr std::size_t HugePage = 2 << 20;
  void *const Memory = ::operator new(Size, std::align_val_t(Alignment), std::nothrow);
  if (void *Pages = Memory; Memory && std::align(HugePage, HugePage, Pages, Size))
    madvise(Pages, Size - Size % HugePage, MADV_HUGEPAGE);
  return Memory;
}

Result<std::byte *> HostMemory::allocate(const void *Contents) {
  if (!OwnData && Size <= PTRDIFF_MAX)
    OwnData = static_cast<std::byte *>(Allocator.allocate
                                           ? Allocator.allocate(AllocatorState.state(), Size)
                                           : allocateWithHugePages(Size, Alignment));
  if (!OwnData)
    return Status(FALX_ERRC_MEMORY_ALLOCATION,
                  "cannot allocate " + std::to_string(Size) + " bytes of host memory for a buffer");
  if (Contents)
    underUserMutex([&] { std::memcpy(OwnData, Contents, Size); });
  return OwnData;
}

} // namespace falx
