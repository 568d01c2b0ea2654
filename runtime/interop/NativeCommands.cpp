#include "runtime/interop/NativeCommands.h"

#include "runtime/scheduler/Submit.h"

namespace falx {
namespace {

constinit thread_local unsigned NativeDepth = 0;

/// The program's function, and what it may ask for.
class Callback {
public:
  Callback(Queue &Source, const falx_command &Given)
      : Source(&Source), Run(static_cast<const falx_native_command *>(Given.details)->run),
        State(Given.owned.state) {
    for (const falx_requirement &Each : std::span(Given.requirements, Given.requirement_count))
      Required.emplace_back(&unwrap(Each.access));
  }

  /// What the function throws is the user's own affair, as for any host task.
  Status call(const Stream *Lane) const {
    Device &Where = Source->device();
    falx_interop View{Where, nullptr, Required};
    if (NativeHandles *Handles = Where.backend().nativeHandles()) {
      if (const Result<void *> Current = Handles->makeCurrent(Where.id()); Current.failed())
        return Current.status();
      View.Stream = Handles->nativeStream(Lane->id());
    }
    if (falx_error *Thrown = Run(State, &View))
      Source->report(Ref<falx_error>::adopt(Thrown));
    return Status::ok();
  }

  const Ref<Queue> Source;
  std::vector<Ref<Access>> Required;

private:
  decltype(falx_native_command::run) Run;
  void *State;
};

/// Runs as soon as the stream is ordered after its dependencies.
class NativeWork final : public CustomWork {
public:
  NativeWork(Queue &Source, const falx_command &Given)
      : CustomWork(CommandKind::Native), Function(Source, Given) {}

  void bind(std::span<const Use> Uses) override {
    for (const Use &Each : Uses)
      Addresses.push_back(Each.Data);
  }

  Status addTo(Stream &Lane) override {
    for (std::size_t Index = 0; Index < Addresses.size(); ++Index)
      Function.Required[Index]->TaskData.store(Addresses[Index], std::memory_order_relaxed);
    ++NativeDepth;
    Status Outcome = Function.call(&Lane);
    --NativeDepth;
    return Outcome;
  }

private:
  const Callback Function;
  std::vector<void *> Addresses;
};

/// A host task that ends with the work on its stream.
struct NativeTask {
  static falx_error *run(void *Self) { return toError(static_cast<NativeTask *>(Self)->call()); }

  Status call() const {
    Queue &Source = *Function.Source;
    Device &Where = Source.device();
    if (Where.hasLostDriver())
      return Where.checkDriver();
    if (!hasNativeStreams(Where))
      return Function.call(nullptr);
    StreamPool &Pool = Source.scheduler().streams(Where);
    Stream *const Shared = Source.sharedStream();
    const Result<Stream *> Lane =
        Shared ? Shared : Pool.lease(Priority::Normal, /*MayBeBusy=*/false);
    if (Lane.failed())
      return Lane.status();
    Status Outcome = Function.call(*Lane);
    if (!Outcome.failed())
      Outcome = Where.backend().synchronize((*Lane)->id());
    if (!Shared)
      Pool.giveBack(**Lane);
    return Outcome;
  }

  const Callback Function;
  const Owned State;
};

/// Takes a place on the stream, and so covers all that is there.
class Cover final : public CustomWork {
public:
  Cover(Backend &Driver, MarkerId After)
      : CustomWork(CommandKind::Native), Driver(Driver), After(After) {}

  Status addTo(Stream &Lane) override {
    return After == MarkerId{} ? Status::ok() : Driver.orderAfter(Lane.id(), After);
  }

private:
  Backend &Driver;
  const MarkerId After;
};

Status submitTask(Queue &Source, falx_command Given, falx_event **Handle) {
  static constexpr falx_task_command Details{NativeTask::run};
  Given.owned = {new NativeTask{{Source, Given}, Owned(Given.owned)},
                 [](void *Task) { delete static_cast<NativeTask *>(Task); }};
  Given.kind = FALX_COMMAND_HOST_TASK;
  Given.details = &Details;
  return submitWithInterop(Source, Given, Handle);
}

/// Whether a command of this kind might end, or start, without passing through its queue's stream.
bool mayBypassStream(falx_command_kind Kind) {
  return Kind == FALX_COMMAND_NONE || Kind == FALX_COMMAND_BARRIER ||
         Kind == FALX_COMMAND_HOST_TASK || Kind == FALX_COMMAND_UPDATE_HOST;
}

} // namespace

bool hasNativeStreams(const Device &Where) { return Where.backend().nativeHandles() != nullptr; }

bool isInNativeCommand() { return NativeDepth != 0; }

Status followMarker(Queue &Source, MarkerId Marker, falx_event **Handle) {
  return submit(Source, falx_command{}, Handle, makeRef<Cover>(Source.device().backend(), Marker));
}

Status coverNativeWork(Queue &Source) {
  if (!Source.sharedStream() || Source.device().hasLostDriver())
    return Status::ok();
  return followMarker(Source, MarkerId{}, nullptr);
}

bool hasNativeWork(Queue &Source) {
  if (!Source.sharedStream() || Source.device().hasLostDriver())
    return false;
  // A failure is left for whoever waits.
  const Result<bool> Idle = Source.device().backend().isIdle(Source.sharedStream()->id());
  return !Idle.failed() && !*Idle;
}

Status submitWithInterop(Queue &Source, const falx_command &Given, falx_event **Handle) {
  if (Given.kind == FALX_COMMAND_NATIVE && hasNativeStreams(Source.device())) {
    falx_command Plain = Given;
    Plain.kind = FALX_COMMAND_NONE;
    return submit(Source, Plain, Handle, makeRef<NativeWork>(Source, Given));
  }
  if (Given.kind == FALX_COMMAND_NATIVE || Given.kind == FALX_COMMAND_NATIVE_TASK)
    return submitTask(Source, Given, Handle);
  if (Source.sharedStream() && mayBypassStream(Given.kind))
    if (Status Covered = coverNativeWork(Source); Covered.failed()) {
      const Owned Unused(Given.owned);
      return Covered;
    }
  return submit(Source, Given, Handle);
}

} // namespace falx
