#include "runtime/backends/cpu/Memory.h"

#include "runtime/backends/Common.h"
#include "runtime/backends/Pattern.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <sys/mman.h>

namespace falx::cpu {
namespace {

constexpr std::size_t Page = 4096, HugePage = 2 << 20;

/// Huge pages would put element i of every array into the same cache sets, and make loads look
/// like earlier stores. So consecutive arrays start on different lines of different pages.
std::size_t nextStagger() {
  static std::atomic<unsigned> Arrays = 0;
  const unsigned Turn = Arrays.fetch_add(1, std::memory_order_relaxed) * 5 % 16;
  return Turn * (Page + 256);
}

/// The share of a copy or a fill that is one unit of its operation.
constexpr std::size_t UnitBytes = 16 * 1024;
/// Work up to this size costs less than handing it to another thread.
constexpr std::size_t ImmediateBytes = 4096;

/// Units divide the bytes of all rows, as if these were dense.
void copyUnits(const void *Argument, const format::Grid *, std::uint64_t Begin, std::uint64_t End,
               void *) {
  const Copy &Work = *static_cast<const Copy *>(Argument);
  const std::size_t Last = std::min(End * UnitBytes, Work.RowBytes * Work.Rows * Work.Slices);
  for (std::size_t Done = Begin * UnitBytes; Done < Last;) {
    const std::size_t Line = Done / Work.RowBytes, Column = Done % Work.RowBytes;
    const auto at = [&](const CopySide &Side) {
      return static_cast<char *>(Side.Address) + Line / Work.Rows * Side.SlicePitch +
             Line % Work.Rows * Side.RowPitch + Column;
    };
    const std::size_t Bytes = std::min(Work.RowBytes - Column, Last - Done);
    std::memcpy(at(Work.To), at(Work.From), Bytes);
    Done += Bytes;
  }
}

/// In an operation, the pattern follows it.
struct FillArgument {
  char *To;
  std::size_t Bytes;
  std::size_t PatternBytes;
  /// A whole number of patterns.
  std::size_t BytesPerUnit;
};

void fillUnits(const void *Argument, const format::Grid *, std::uint64_t Begin, std::uint64_t End,
               void *) {
  const auto *Work = static_cast<const FillArgument *>(Argument);
  const std::size_t First = Begin * Work->BytesPerUnit;
  fillBytes(Work->To + First, std::min(End * Work->BytesPerUnit, Work->Bytes) - First, Work + 1,
            Work->PatternBytes);
}

constinit Routine CopyRoutine(copyUnits, /*IsKernel=*/false),
    FillRoutine(fillUnits, /*IsKernel=*/false);

} // namespace

void *allocateMemory(std::size_t Bytes) {
  if (Bytes < HugePage)
    return std::aligned_alloc(256, roundUp(std::max<std::size_t>(Bytes, 1), 256));
  if (Bytes > SIZE_MAX / 2)
    return nullptr;
  const std::size_t Stagger = nextStagger(), Length = roundUp(Stagger + Bytes, Page);
  void *Mapping = ::mmap(nullptr, Length + HugePage, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Mapping == MAP_FAILED)
    return nullptr;
  const auto Address = reinterpret_cast<std::uintptr_t>(Mapping);
  const std::size_t Before = roundUp(Address, HugePage) - Address;
  char *Start = static_cast<char *>(Mapping) + Before;
  if (Before != 0)
    ::munmap(Mapping, Before);
  ::munmap(Start + Length, HugePage - Before);
  ::madvise(Start, Length, MADV_HUGEPAGE);
  return Start + Stagger;
}

void freeMemory(void *Memory, std::size_t Bytes) {
  if (Bytes < HugePage) {
    std::free(Memory);
    return;
  }
  const std::size_t Stagger = reinterpret_cast<std::uintptr_t>(Memory) % HugePage;
  ::munmap(static_cast<char *>(Memory) - Stagger, roundUp(Stagger + Bytes, Page));
}

bool addCopy(CpuStream &Stream, const Copy &Work) {
  const std::size_t Bytes = Work.RowBytes * Work.Rows * Work.Slices;
  if (Bytes <= ImmediateBytes && Stream.isIdle()) {
    copyUnits(&Work, nullptr, 0, 1, nullptr);
    return false;
  }
  Operation &Added = Stream.append(CopyRoutine, sizeof Work);
  Added.Units = divideUp(Bytes, UnitBytes);
  std::memcpy(Added.argument(), &Work, sizeof Work);
  return true;
}

bool addFill(CpuStream &Stream, const Fill &Work) {
  if (Work.Bytes == 0)
    return false;
  const std::size_t PatternBytes = Work.Pattern.size();
  const FillArgument Argument{static_cast<char *>(Work.To.Address), Work.Bytes, PatternBytes,
                              roundUp(UnitBytes, PatternBytes)};
  if (Work.Bytes <= ImmediateBytes && Stream.isIdle()) {
    fillBytes(Argument.To, Work.Bytes, Work.Pattern.data(), PatternBytes);
    return false;
  }
  Operation &Added = Stream.append(FillRoutine, sizeof Argument + PatternBytes);
  Added.Units = divideUp(Work.Bytes, Argument.BytesPerUnit);
  std::memcpy(Added.argument(), &Argument, sizeof Argument);
  std::memcpy(Added.argument() + sizeof Argument, Work.Pattern.data(), PatternBytes);
  return true;
}

} // namespace falx::cpu
