#include "runtime/api/Runtime.h"

#include "runtime/support/CheckedMode.h"
#include "runtime/support/Fork.h"
#include "runtime/support/RuntimeCall.h"
#include "runtime/support/Watch.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>

namespace falx {

/// The program's own runtime, once it has started.
static constinit Runtime *ProgramRuntime = nullptr;

static std::string environmentValue(const char *Name) {
  const char *Value = std::getenv(Name);
  return Value ? Value : "";
}

static Specialization specializationNamed(const std::string &Name, const WarningHandler &Warn) {
  if (Name == "off")
    return Specialization::Off;
  if (Name == "always")
    return Specialization::Always;
  if (!Name.empty() && Name != "on")
    Warn("FALX_SPECIALIZE=" + Name + " is ignored; set it to off, on or always");
  return Specialization::WhenHot;
}

RuntimeOptions RuntimeOptions::fromEnvironment() {
  RuntimeOptions Options;
  Options.DeviceFilter = environmentValue("FALX_DEVICE");
  // A GPU would run the kernels and check nothing.
  if (WantsChecks && Options.DeviceFilter.empty())
    Options.DeviceFilter = "cpu";
  Options.OneApiSelector = environmentValue("ONEAPI_DEVICE_SELECTOR");
  Options.HasAmdGpu = systemHasAmdGpu;
  Options.RangeTool = environmentValue("FALX_RANGES");
  Options.TraceFile = environmentValue("FALX_TRACE");
  Options.GraphFile = environmentValue("FALX_TRACE_GRAPH");
  Options.KeepFinishedCommands = environmentValue("SYCL_DISABLE_EXECUTION_GRAPH_CLEANUP") == "1";
  Options.Specialize = specializationNamed(environmentValue("FALX_SPECIALIZE"), Options.Warn);
  return Options;
}

Runtime::Runtime(RuntimeOptions Given)
    : Options(std::move(Given)),
      Trace(Tracer::open(Options.TraceFile, Options.GraphFile, Options.Warn)),
      Ranges(ProfilerRanges::open(Options.RangeTool, Options.Warn)),
      Found(Options, Trace.get(), Options.Warn),
      Code(Options.MakePrograms ? Options.MakePrograms(Trace.get())
                                : std::make_unique<Programs>(Trace.get(), Options.Specialize)),
      Sched(Found.devices(), Logs, Trace.get(), Options.Warn, Options), Usm(Sched),
      Globals(Sched, Usm), TheSubmitter(Sched, {*Code, Usm, Globals}, Ranges.get()),
      Previous(Current.exchange(this)) {}

Runtime::~Runtime() {
  // Commands hold contexts, and a context's last act is to free its device globals.
  Sched.close();
  Found.releaseDefaultContexts();
  Sched.drain();
  if (Trace)
    Trace->close();
  Current = Previous;
}

/// NVIDIA's driver loads its compiler on demand, so that library's exit hooks run before Falx's,
/// and would free its memory under a compile in the background. The main thread's thread-local
/// objects are destroyed before any hook.
[[gnu::constructor]] static void stopSpecializingBeforeExitHooks() {
  struct Stopper {
    ~Stopper() {
      if (ProgramRuntime && !RuntimeCall::isRefused())
        ProgramRuntime->programs().stopSpecializing();
    }
  };
  if (syscall(SYS_gettid) == getpid()) [[maybe_unused]]
    thread_local const Stopper AtExit;
}

Runtime &Runtime::startForProgram() {
  static Runtime &Started = []() -> Runtime & {
    falx_watch::prepareForFork();
    ProgramRuntime = new Runtime(RuntimeOptions::fromEnvironment());
    // The drivers have registered their own teardown by now, so this runs before it.
    std::atexit([] {
      if (const RuntimeCall Call; !Call.isRefused())
        ProgramRuntime->shutDown();
    });
    new ForkHooks({.Before =
                       [] {
                         if (!RuntimeCall::isRefused())
                           ProgramRuntime->Sched.prepareFork();
                       },
                   .InChild = [] { ProgramRuntime->resumeAfterFork(); }});
    return *ProgramRuntime;
  }();
  return Started;
}

void Runtime::shutDown() {
  Code->stopSpecializing();
  Sched.drain();
  Buffers.rescueAll();
  if (Trace)
    Trace->close();
  Sched.runDeferredFrees();
  for (Device *Each : devices())
    Each->leaveDriver(DriverLoss::Exit);
}

void Runtime::resumeAfterFork() {
  for (Device *Each : devices())
    Each->leaveDriver(DriverLoss::Fork);
  if (Trace)
    Trace->abandon();
  if (!RuntimeCall::isRefused() && !Sched.resumeAfterFork())
    RuntimeCall::refuseAll();
}

/// This runs after the program's static destructors, which may still hand errors to their handlers.
[[gnu::destructor]] static void printUnseenErrors() {
  if (ProgramRuntime && !RuntimeCall::isRefused())
    ProgramRuntime->scheduler().errors().printAll();
}

} // namespace falx
