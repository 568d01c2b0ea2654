#include "runtime/backends/cpu/check/Launch.h"

#include "runtime/backends/Common.h"
#include "runtime/backends/cpu/CpuStream.h"
#include "runtime/backends/cpu/check/Report.h"

#include <algorithm>
#include <cstring>
#include <dlfcn.h>

namespace falx::cpu::check {
namespace {

/// In an operation, the kernel's own argument follows it.
struct Header {
  format::CpuEntry *Entry;
  const Heap *Memory;
  format::KernelFacts Facts;
  falx_kernel_kind Kind;
  std::uint32_t ArgumentBytes;
};

std::uintptr_t number(const void *Pointer) { return reinterpret_cast<std::uintptr_t>(Pointer); }

/// Checks one call of a kernel's entry. It lives on the stack, above the kernel's frames.
class Session : format::Checker {
public:
  Session(const Header &Kernel, const format::Grid &Shape, void *Workspace)
      : Checker{forward<&Session::enter>, forward<&Session::access>, forward<&Session::subscript>,
                forward<&Session::order>, forward<&Session::arrive>, forward<&Session::rename>},
        Kernel(Kernel), Who{Shape, Kernel.Kind}, Workspace(Workspace),
        Peers(items(), Kernel.Facts.SubGroupSize, Shape.LocalBytes + Kernel.Facts.StaticLocalBytes),
        Argument(format::checkerOffset(Kernel.ArgumentBytes) + sizeof(Checker *)) {
    std::memcpy(Argument.data(), &Kernel + 1, Kernel.ArgumentBytes);
    new (&Argument[format::checkerOffset(Kernel.ArgumentBytes)]) Checker *(this);
  }

  void run(std::uint64_t Begin, std::uint64_t End) {
    Kernel.Entry(Argument.data(), &Who.Shape, Begin, End, Workspace);
  }

private:
  template <auto Method, typename... Parameters>
  static void forward(Checker *Self, Parameters... Given) {
    (static_cast<Session *>(Self)->*Method)(Given...);
  }

  unsigned items() const {
    return Who.Shape.GroupSize[0] * Who.Shape.GroupSize[1] * Who.Shape.GroupSize[2];
  }

  void enter(std::uint32_t Dimensions, std::uint64_t X, std::uint64_t Y, std::uint64_t Z) {
    Who.Dimensions = Dimensions;
    Who.Id = {X, Y, Z};
    const std::uint32_t *Size = Who.Shape.GroupSize;
    if (Kernel.Kind == FALX_KERNEL_ND_RANGE)
      Item = (Z % Size[2] * Size[1] + Y % Size[1]) * Size[0] + X % Size[0];
  }

  void rename(std::uint32_t Dimensions, std::uint64_t X, std::uint64_t Y, std::uint64_t Z) {
    Who.LogicalDimensions = Dimensions;
    Who.LogicalId = {X, Y, Z};
  }

  void subscript(const char *Place, std::uint64_t Index, std::uint64_t Extent,
                 std::uint32_t Dimension) const {
    if (Index >= Extent)
      reportSubscript(Who, Place, Index, Extent, Dimension);
  }

  void order(std::uint32_t Flags) { Peers.order(Item, Flags); }

  void arrive(const char *Place, format::Stop At) {
    const Group::Arrival Own{{Place, Item}, At};
    if (const std::optional<Group::Arrival> Other = Peers.arrive(Own))
      reportDivergence(Who, Own, *Other);
  }

  void access(const char *Place, std::uint32_t Flags, std::uintptr_t Address, std::uint64_t Bytes,
              std::uintptr_t Base, std::uint64_t Size) {
    if (Bytes == 0)
      return;
    const check::Access Did{Place, Flags, Address, Bytes};
    const bool IsLocal = Span{number(Workspace), format::CpuLocalBytes}.holds(Base);
    if (Size != format::UnknownSize && !Span{Base, Size}.holds(Address, Bytes))
      reportOutside(Who, Did, {Base, Size}, IsLocal ? "local memory" : "a variable");
    if (IsLocal)
      accessLocal(Did);
    else if (Size == format::UnknownSize)
      accessUnknown(Did, Base);
  }

  /// Local accessors are at the start of local memory, and the kernel's own objects at its end.
  void accessLocal(const check::Access &Did) {
    const Span Accessors{number(Workspace), Who.Shape.LocalBytes};
    const Span Objects{number(Workspace) + format::CpuLocalBytes - Kernel.Facts.StaticLocalBytes,
                       Kernel.Facts.StaticLocalBytes};
    const bool IsObject = Objects.holds(Did.Address, Did.Bytes);
    if (!IsObject && !Accessors.holds(Did.Address, Did.Bytes))
      reportOutside(Who, Did, Accessors.Bytes ? Accessors : Objects, "local memory");
    const std::size_t Offset =
        IsObject ? Accessors.Bytes + (Did.Address - Objects.Start) : Did.Address - Accessors.Start;
    const Group::Touch Own{{Did.Place, Item}, Did.Flags};
    if (const std::optional<Group::Touch> Other = Peers.touch(Own, Offset, Did.Bytes))
      reportRace(Who, Own, *Other);
  }

  void accessUnknown(const check::Access &Did, std::uintptr_t Base) {
    for (const Span &Each : Recent)
      if (Each.holds(Base, 0) && Each.holds(Did.Address, Did.Bytes))
        return;
    if (isPrivate(Did))
      return;
    // The base says which allocation is meant, unless it was itself moved out of bounds.
    std::optional<Allocation> Meant = Kernel.Memory->find(Base);
    if (const auto Hit = Meant && Meant->holds(Base, 0) ? Meant : Kernel.Memory->find(Did.Address))
      Meant = Hit;
    if (!Meant && !isInImage(Did.Address))
      reportForeign(Who, Did, Base);
    if (Meant && (Meant->IsFreed || !Meant->holds(Did.Address, Did.Bytes)))
      reportMisuse(Who, Did, *Meant);
    Recent[Replaced++ % Recent.size()] = Meant ? Span(*Meant) : Span{Did.Address, Did.Bytes};
  }

  bool isPrivate(const check::Access &Did) const {
    const std::uintptr_t Deepest = number(__builtin_frame_address(0));
    const Span Places[] = {
        {Deepest, number(this) - Deepest},
        {number(Workspace) + format::CpuLocalBytes,
         format::cpuWorkspaceBytes(Kernel.Facts.PrivateBytes, items()) - format::CpuLocalBytes},
        {number(Argument.data()), Kernel.ArgumentBytes}};
    return std::ranges::any_of(Places,
                               [&](Span Each) { return Each.holds(Did.Address, Did.Bytes); });
  }

  /// The kernel's constants are there.
  bool isInImage(std::uintptr_t Address) const {
    Dl_info Own, Found;
    return ::dladdr(reinterpret_cast<void *>(Address), &Found) &&
           ::dladdr(reinterpret_cast<void *>(Kernel.Entry), &Own) &&
           Found.dli_fbase == Own.dli_fbase;
  }

  const Header &Kernel;
  WorkItem Who;
  /// Its linear local id.
  unsigned Item = 0;
  void *const Workspace;
  Group Peers;
  std::vector<std::byte> Argument;
  /// Memory that was found to be live. Nothing is freed while a kernel that came earlier runs.
  std::array<Span, 16> Recent;
  unsigned Replaced = 0;
};

constinit Routine Checked([](const void *Argument, const format::Grid *Shape, std::uint64_t Begin,
                             std::uint64_t End, void *Workspace) {
  Session(*static_cast<const Header *>(Argument), *Shape, Workspace).run(Begin, End);
});

} // namespace

Status launch(Backend &Cpu, StreamId Id, const Launch &Work, const Heap *Memory) {
  if (!Memory)
    return {FALX_ERRC_KERNEL_NOT_SUPPORTED,
            "cannot run a kernel built with --falx-check: the runtime started before any such code "
            "was loaded. Build the main program with falx++ --falx-check too."};
  std::vector<std::byte> Argument(sizeof(Header));
  new (Argument.data()) Header{fromId<Routine>(Work.Kernel->Id).Entry, Memory, Work.Kernel->Facts,
                               Work.Kind, std::uint32_t(Work.Argument.size())};
  Argument.insert(Argument.end(), Work.Argument.begin(), Work.Argument.end());

  LoadedKernel Wrapper = *Work.Kernel;
  Wrapper.Id = toId<KernelId>(Checked);
  Wrapper.Facts.Flags &= ~format::Checked;
  Launch Wrapped = Work;
  Wrapped.Kernel = &Wrapper;
  Wrapped.Argument = Argument;
  return Cpu.launch(Id, Wrapped);
}

} // namespace falx::cpu::check
