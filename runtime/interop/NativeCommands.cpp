#include "runtime/interop/NativeCommands.h"

namespace falx {
namespace {

/// The program's function, and what it may ask for.
class NativeFunction {
public:
  NativeFunction(Queue &Q, const falx_command &Given)
      : Q(&Q), Run(static_cast<const falx_native_command *>(Given.details)->run),
        State(Given.owned.state) {
    for (const falx_requirement &Each : std::span(Given.requirements, Given.requirement_count))
      Required.emplace_back(&unwrap(Each.access));
  }

  /// Makes the queue's device the thread's current one.
  Status enterDevice() const {
    Device &Dev = Q->device();
    NativeHandles *const Handles = Dev.backend().nativeHandles();
    return Handles ? Handles->makeCurrent(Dev.id()).status() : Status::ok();
  }

  /// Returns what the function throws. The thread is inside TaskAccessors::call for the accessors.
  falx_error *call(const Stream *Given) const {
    Device &Dev = Q->device();
    falx_interop View{Dev,
                      Given ? Dev.backend().nativeHandles()->nativeStream(Given->id()) : nullptr};
    for (const Ref<Access> &Each : Required)
      View.Required.emplace_back(Each.get(), Each->taskData());
    return Run(State, &View);
  }

  const Ref<Queue> Q;
  std::vector<Ref<Access>> Required;

private:
  decltype(falx_native_command::run) Run;
  void *State;
};

/// Runs as soon as the stream is ordered after its dependencies.
class NativeWork final : public CustomWork {
public:
  NativeWork(Queue &Q, const falx_command &Given)
      : CustomWork(CommandKind::Native), Function(Q, Given) {
    for (const falx_requirement &Each : std::span(Given.requirements, Given.requirement_count))
      IsOnHost.push_back(Each.flags & FALX_REQUIRE_ON_HOST);
  }

  void bind(std::byte *Data) override {
    Accessors.add(*Function.Required[Bound], Data, IsOnHost[Bound]);
    ++Bound;
  }

  Status addTo(Stream &Given) override {
    if (Status Entered = Function.enterDevice(); Entered.failed())
      return Entered;
    Target = &Given;
    // What the function throws is the user's own affair, as for any host task.
    if (falx_error *Thrown = Accessors.call(run, this))
      Function.Q->report(Ref<falx_error>::adopt(Thrown));
    return Status::ok();
  }

private:
  static falx_error *run(void *Self) {
    const NativeWork &Work = *static_cast<NativeWork *>(Self);
    return Work.Function.call(Work.Target);
  }

  const NativeFunction Function;
  std::vector<bool> IsOnHost;
  TaskAccessors Accessors;
  std::size_t Bound = 0;
  const Stream *Target = nullptr;
};

/// A host task that ends with the work that it puts on its stream.
struct NativeTask {
  static falx_error *run(void *Self) { return static_cast<NativeTask *>(Self)->call(); }

  falx_error *call() const {
    Queue &Q = *Function.Q;
    Device &Dev = Q.device();
    if (Dev.hasLostDriver())
      return toError(Dev.checkDriver());
    if (!Dev.backend().nativeHandles())
      return Function.call(nullptr);
    if (Stream *const Shared = Q.sharedStream())
      return callOn(*Shared);
    StreamPool &Pool = Q.scheduler().streams(Dev);
    const Result<Stream *> Leased = Pool.lease(Priority::Normal, /*MayBeBusy=*/false);
    if (Leased.failed())
      return toError(Leased.status());
    falx_error *const Error = callOn(**Leased);
    Pool.giveBack(**Leased);
    return Error;
  }

  falx_error *callOn(const Stream &Given) const {
    if (const Status Entered = Function.enterDevice(); Entered.failed())
      return toError(Entered);
    falx_error *const Thrown = Function.call(&Given);
    const Status Awaited = Function.Q->device().backend().synchronize(Given.id());
    if (Thrown && Awaited.failed())
      Function.Q->report(Awaited);
    return Thrown ? Thrown : toError(Awaited);
  }

  const NativeFunction Function;
  const Owned State;
};

} // namespace

Status submitNative(const Submitter &TheSubmitter, Queue &Q, const falx_command &Given,
                    falx_event **Handle) {
  assert(isNativeCommand(Given.kind));
  falx_command Plain = Given;
  if (Given.kind == FALX_COMMAND_NATIVE && Q.device().backend().nativeHandles()) {
    Plain.kind = FALX_COMMAND_NONE;
    return TheSubmitter.submit(Q, Plain, Handle, makeRef<NativeWork>(Q, Given).get());
  }
  static constexpr falx_task_command Details{NativeTask::run};
  Plain.kind = FALX_COMMAND_HOST_TASK;
  Plain.details = &Details;
  Plain.owned = {new NativeTask{{Q, Given}, Owned(Given.owned)},
                 [](void *Task) { delete static_cast<NativeTask *>(Task); }};
  return TheSubmitter.submit(Q, Plain, Handle);
}

} // namespace falx
