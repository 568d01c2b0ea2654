#include "runtime/scheduler/CommandTracer.h"

#include "runtime/devices/DeviceFilter.h"
#include "runtime/scheduler/Scheduler.h"
#include "runtime/support/Time.h"

namespace falx {

/// How many commands go to streams between two looks for those that are complete.
static constexpr std::size_t CollectionInterval = 256;

static std::string bytes(std::size_t Count) { return std::to_string(Count) + " bytes"; }

/// In the order of the SYCL dimensions, without the leading ones that are unused: "4 x 64".
template <typename T> static std::string sizes(const T (&ByAxis)[3], unsigned Axes) {
  std::string Text;
  while (Axes-- != 0)
    Text += std::to_string(ByAxis[Axes]) + (Axes != 0 ? " x " : "");
  return Text;
}

static std::string shapeOf(const KernelWork &Kernel) {
  const format::Grid &Shape = Kernel.Shape;
  unsigned Axes = 3;
  while (Axes > 1 && Shape.Extent[Axes - 1] == 1 && Shape.GroupSize[Axes - 1] == 1)
    --Axes;
  if (Kernel.Kind == FALX_KERNEL_SINGLE_TASK)
    return "single task";
  if (Kernel.Kind == FALX_KERNEL_RANGE)
    return sizes(Shape.Extent, Axes) + " work-items";
  const std::size_t Local = Shape.LocalBytes + Kernel.Kernel->Facts.StaticLocalBytes;
  return sizes(Shape.Extent, Axes) + " groups of " + sizes(Shape.GroupSize, Axes) +
         (Local != 0 ? ", " + bytes(Local) + " of local memory" : "");
}

static std::string placeOf(const CopySide &Side) {
  switch (Side.Kind) {
  case FALX_USM_DEVICE:
    return "device " + std::to_string(Side.Device);
  case FALX_USM_HOST:
    return "host USM";
  case FALX_USM_SHARED:
    return "shared USM";
  default:
    return "pageable host memory";
  }
}

static std::string detailsOf(const Work &Job) {
  if (const auto *Kernel = std::get_if<KernelWork>(&Job))
    return shapeOf(*Kernel);
  if (const auto *Copies = std::get_if<CopyWork>(&Job); Copies && !Copies->Parts.empty())
    return bytes(movedBytes(Job)) + " from " + placeOf(Copies->Parts[0].From) + " to " +
           placeOf(Copies->Parts[0].To);
  if (const auto *Fills = std::get_if<FillWork>(&Job); Fills && !Fills->Parts.empty())
    return bytes(movedBytes(Job)) + " of " + placeOf(Fills->Parts[0].To);
  if (const auto *Advice = std::get_if<Hint>(&Job))
    return (Advice->Advice ? "advice for " : "prefetch of ") + bytes(Advice->Bytes);
  return {};
}

/// "hip:0 AMD Instinct MI300X"
static std::string nameOf(const Device &Dev) {
  return std::string(backendName(Dev.backend().facts().Platform.backend)) + ':' +
         std::to_string(Dev.id()) + ' ' + Dev.facts().name;
}

void CommandTracer::start(Command &Claimed) {
  Execution &Run = Claimed.execution();
  trace::Span New{kindName(Claimed.kind()), kindName(Claimed.kind()), detailsOf(Run.Job)};
  const AccessorHolder *Holder = Claimed.holder();
  if (Holder)
    New.Details = (Holder->Writes ? "writes " : "reads ") + bytes(Holder->Bytes);
  New.Submission = Run.Span;
  for (const Dependency &Each : Claimed.dependencies())
    if (Each.On->span() != 0)
      New.After.push_back({Each.On->span(), Each.Why == Reason::Result});
  const auto *Kernel = std::get_if<KernelWork>(&Run.Job);
  Run.Span =
      Trace.beginCommand(std::move(New), Kernel ? Kernel->Kernel : nullptr, Holder != nullptr);

  if (Run.Span != 0 && !Run.Times && Trace.writesTimeline() && Claimed.runner() == Runner::Stream &&
      Claimed.device()->clock().isUsable())
    Run.Times = std::make_unique<Profile>();
}

void CommandTracer::follow(Command &Issued) {
  Device &Dev = *Issued.device();
  Trace.moveToStream(Issued.span(), Issued.stream(), [&] { return nameOf(Dev); });
  // Without markers, the span stays a tick at the time of the call.
  if (Issued.span() == 0 || !Issued.times())
    return;
  const std::uint64_t ClockOffset = Dev.clock().now() - hostTime();
  {
    const std::lock_guard Lock(Mutex);
    Backlog.push_back({&Issued, ClockOffset});
    if (Backlog.size() % CollectionInterval != 0)
      return;
  }
  collect();
}

void CommandTracer::collect() {
  for (;;) {
    std::unique_lock Lock(Mutex);
    if (Backlog.empty())
      return;
    InFlight Oldest = std::move(Backlog.front());
    Backlog.pop_front();
    Lock.unlock();
    Command &Issued = *Oldest.Issued;
    if (!Sched.poll(Issued)) {
      Lock.lock();
      return Backlog.push_front(std::move(Oldest));
    }
    Backend &TheBackend = Issued.device()->backend();
    const Result<std::uint64_t> Begin = TheBackend.firedAt(Issued.times()->StartMarker);
    const Result<std::uint64_t> End = TheBackend.firedAt(Issued.times()->EndMarker);
    if (!Begin.failed() && !End.failed())
      Trace.setTimes(Issued.span(), *Begin - Oldest.ClockOffset, std::max(*Begin, *End) - *Begin);
  }
}

} // namespace falx
