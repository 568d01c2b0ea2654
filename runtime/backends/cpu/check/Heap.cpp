#include "runtime/backends/cpu/check/Heap.h"

#include "runtime/backends/Common.h"

#include <algorithm>
#include <mutex>
#include <sys/mman.h>
#include <unistd.h>

namespace falx::cpu::check {
namespace {

constexpr std::uint64_t SmallestGap = 64 << 10;
/// These are addresses, with no memory behind them.
constexpr std::uint64_t QuarantineBytes = std::uint64_t{64} << 30;

std::uint64_t gapFor(std::uint64_t Bytes) {
  return roundUp(std::max<std::uint64_t>(Bytes, 1), SmallestGap);
}

void *pointer(std::uintptr_t Address) { return reinterpret_cast<void *>(Address); }

} // namespace

Span Allocation::mapping() const { return {Start - gapFor(Bytes), 3 * gapFor(Bytes)}; }

Heap::~Heap() {
  for (const auto &[Start, Each] : Known)
    ::munmap(pointer(Start), Each.mapping().Bytes);
}

void *Heap::allocate(falx_usm_kind Kind, std::size_t Bytes) {
  // Nothing is reserved, so the system would not refuse.
  if (Bytes > std::size_t(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE)))
    return nullptr;
  void *Mapping = ::mmap(nullptr, 3 * gapFor(Bytes), PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Mapping == MAP_FAILED)
    return nullptr;
  // A huge page would put memory behind the gaps.
  ::madvise(Mapping, 3 * gapFor(Bytes), MADV_NOHUGEPAGE);
  const auto First = reinterpret_cast<std::uintptr_t>(Mapping);
  const std::lock_guard Lock(Mutex);
  return pointer((Known[First] = {{First + gapFor(Bytes), Bytes}, Kind}).Start);
}

void Heap::free(void *Memory) {
  const std::lock_guard Lock(Mutex);
  Allocation &Freed =
      std::prev(Known.upper_bound(reinterpret_cast<std::uintptr_t>(Memory)))->second;
  Freed.IsFreed = true;
  ::madvise(Memory, gapFor(Freed.Bytes), MADV_DONTNEED);
  QuarantinedBytes += Quarantine.emplace_back(Freed.mapping()).Bytes;
  for (; QuarantinedBytes > QuarantineBytes && Quarantine.size() > 1; Quarantine.pop_front()) {
    const Span Oldest = Quarantine.front();
    ::munmap(pointer(Oldest.Start), Oldest.Bytes);
    Known.erase(Oldest.Start);
    QuarantinedBytes -= Oldest.Bytes;
  }
}

std::optional<Allocation> Heap::find(std::uintptr_t Address) const {
  const std::shared_lock Lock(Mutex);
  auto After = Known.upper_bound(Address);
  if (After == Known.begin() || !(--After)->second.mapping().holds(Address))
    return std::nullopt;
  return After->second;
}

} // namespace falx::cpu::check
