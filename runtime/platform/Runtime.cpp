#include "runtime/platform/Runtime.h"

#include "runtime/log/KernelLogs.h"
#include "runtime/memory/LiveStorage.h"
#include "runtime/memory/UsmTable.h"
#include "runtime/platform/DeviceFilter.h"
#include "runtime/programs/Programs.h"
#include "runtime/scheduler/Scheduler.h"
#include "runtime/support/CheckedMode.h"
#include "runtime/trace/Tracer.h"

#include <cstdio>
#include <cstdlib>

namespace falx {

static std::atomic<Runtime *> CurrentRuntime{nullptr};

static std::string environmentValue(const char *Name) {
  const char *Value = std::getenv(Name);
  return Value ? Value : "";
}

RuntimeOptions RuntimeOptions::fromEnvironment() {
  RuntimeOptions Options;
  Options.DeviceFilter = environmentValue("FALX_DEVICE");
  // A GPU would run the kernels and check nothing.
  if (WantsChecks && Options.DeviceFilter.empty())
    Options.DeviceFilter = "cpu";
  Options.OneApiSelector = environmentValue("ONEAPI_DEVICE_SELECTOR");
  Options.TraceFile = environmentValue("FALX_TRACE");
  Options.GraphFile = environmentValue("FALX_TRACE_GRAPH");
  Options.KeepFinishedCommands = environmentValue("SYCL_DISABLE_EXECUTION_GRAPH_CLEANUP") == "1";
  return Options;
}

void RuntimeOptions::printWarning(const std::string &Message) {
  std::fprintf(stderr, "falx: %s\n", Message.c_str());
}

Runtime::Runtime(RuntimeOptions Given) : Options(std::move(Given)), Trace(Tracer::open(*this)) {
  Discovery = discover();
  for (const std::string &Line : Absent)
    AbsentLines.push_back(Line.c_str());
  Allocations = std::make_unique<UsmTable>();
  Buffers = std::make_unique<LiveStorage>();
  Logs = std::make_unique<KernelLogs>();
  ProgramCache = Options.MakePrograms ? Options.MakePrograms() : std::make_unique<Programs>();
  Commands = std::make_unique<Scheduler>(*this);
  Previous = CurrentRuntime.exchange(this);
}

Runtime::~Runtime() {
  Commands->close();
  if (Trace)
    Trace->close();
  Ending = true;
  Commands.reset();
  Allocations.reset();
  for (const std::unique_ptr<Platform> &Each : Platforms)
    Each->releaseDefaultContext();
  ProgramCache.reset();
  CurrentRuntime = Previous;
}

Runtime *Runtime::currentIfAny() { return CurrentRuntime.load(std::memory_order_acquire); }

Runtime &Runtime::current() {
  if (Runtime *Existing = currentIfAny())
    return *Existing;
  static Runtime *const Global = [] {
    auto *Made = new Runtime(RuntimeOptions::fromEnvironment());
    // The drivers have registered their own teardown by now, so this runs before it.
    std::atexit([] { Global->shutDown(); });
    return Made;
  }();
  return *Global;
}

Status Runtime::discover() {
  const TraceScope Discovering(tracer(), "start-up", "find devices");
  const Result<DeviceFilter> Own = DeviceFilter::parseFalxDevice(Options.DeviceFilter);
  const Result<DeviceFilter> OneApi = DeviceFilter::parseOneApiSelector(Options.OneApiSelector);
  if (Own.failed() || OneApi.failed())
    return Own.failed() ? Own.status() : OneApi.status();
  const std::string Settings =
      Own->setting() + (Own->setting().empty() || OneApi->setting().empty() ? "" : " with ") +
      OneApi->setting();

  // Says why the back end offers no device, or adds its platform.
  const auto Add = [&](falx_backend Kind) -> std::string {
    Result<std::unique_ptr<Backend>> Driver = Options.OpenBackend(Kind);
    if (Driver.failed())
      return Driver.status().message();
    const unsigned Count = (*Driver)->facts().DeviceCount;
    std::vector<DeviceId> Visible;
    for (DeviceId Id = 0; Id < Count; ++Id)
      if (Own->allows(Kind, Id) && OneApi->allows(Kind, Id))
        Visible.push_back(Id);
    if (Visible.empty())
      return "it has " + std::to_string(Count) + (Count == 1 ? " device" : " devices") +
             ", numbered from 0, and " + Settings + " selects none";
    Platforms.push_back(
        std::make_unique<Platform>(*this, std::move(*Driver), Visible, Devices.size()));
    Handles.push_back(Platforms.back().get());
    for (falx_device *Each : Platforms.back()->devices())
      Devices.push_back(&unwrap(Each));
    return {};
  };

  std::string Reasons;
  for (const falx_backend Kind :
       {FALX_BACKEND_HIP, FALX_BACKEND_CUDA, FALX_BACKEND_OFFLOAD, FALX_BACKEND_CPU}) {
    const std::string Label = std::string(backendName(Kind)) + ": ";
    if (!Own->mayAllow(Kind) || !OneApi->mayAllow(Kind)) {
      Absent.push_back(Label + "hidden by " + Settings);
    } else if (Kind == FALX_BACKEND_OFFLOAD && !Own->names(Kind) && !OneApi->names(Kind)) {
      // It would list again the GPUs that HIP and CUDA have.
      Absent.push_back(Label + "used only when asked for, with FALX_DEVICE=offload");
    } else if (const std::string Reason = Add(Kind); !Reason.empty()) {
      Absent.push_back(Label + Reason);
      Reasons += "\n  " + Absent.back();
    }
  }
  if (Platforms.empty() && !Settings.empty())
    return {FALX_ERRC_RUNTIME, Settings +
                                   " matches no device. Unset it, or run falx-info to see "
                                   "what this machine has." +
                                   Reasons};
  return Status::ok();
}

Result<std::span<falx_platform *const>> Runtime::platforms() const {
  if (Discovery.failed())
    return Discovery;
  return std::span<falx_platform *const>(Handles);
}

void Runtime::drain() { Commands->drain(); }

void Runtime::shutDown() {
  drain();
  Buffers->rescueAll();
  if (Trace)
    Trace->close();
  for (Device *Each : Devices)
    Each->leaveDriver();
  ShutDown.store(true, std::memory_order_release);
}

} // namespace falx
