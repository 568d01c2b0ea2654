// The object that owns everything else in the runtime.
#pragma once

#include "runtime/platform/Context.h"

#include <chrono>
#include <functional>

namespace falx {

class KernelLogs;
class LiveStorage;
class Programs;
class Scheduler;
class Tracer;
class UsmTable;

/// What a runtime would otherwise take from its process.
struct RuntimeOptions {
  std::function<Result<std::unique_ptr<Backend>>(falx_backend)> OpenBackend = openBackend;
  /// Empty for the installed JIT and the user's disk cache.
  std::function<std::unique_ptr<Programs>()> MakePrograms;
  /// FALX_DEVICE and ONEAPI_DEVICE_SELECTOR. Empty is unset.
  std::string DeviceFilter;
  std::string OneApiSelector;
  /// FALX_TRACE and FALX_TRACE_GRAPH, likewise.
  std::string TraceFile;
  std::string GraphFile;
  /// SYCL_DISABLE_EXECUTION_GRAPH_CLEANUP=1
  bool KeepFinishedCommands = false;
  /// How long a thread waits on its own host accessor before it is told so.
  std::chrono::milliseconds SelfWaitPatience{2000};
  /// Receives what no exception can carry. It runs with no lock held.
  std::function<void(const std::string &)> Warn = printWarning;

  static void printWarning(const std::string &Message);
  static RuntimeOptions fromEnvironment();
};

/// A program has one, made on first use and never destroyed. A unit test makes its own.
class Runtime {
public:
  /// Opens the back ends, and serves the C ABI until it is destroyed.
  explicit Runtime(RuntimeOptions Options);
  /// Finishes all work first. Every counted handle must have been released.
  ~Runtime();

  /// The runtime that serves the C ABI. With none yet, this makes the program's.
  static Runtime &current();
  /// The same, or null if there is none yet.
  static Runtime *currentIfAny();

  /// The platforms that have a device, best first. Fails if a device filter cannot be met.
  Result<std::span<falx_platform *const>> platforms() const;
  /// For each back end that offers no device, why.
  std::span<const char *const> absentBackends() const { return AbsentLines; }
  /// The devices of all platforms, by Device::ordinal.
  std::span<Device *const> devices() const { return Devices; }

  Programs &programs() const { return *ProgramCache; }
  Scheduler &scheduler() const { return *Commands; }
  UsmTable &usm() const { return *Allocations; }
  LiveStorage &liveStorage() const { return *Buffers; }
  KernelLogs &logs() const { return *Logs; }
  /// Null unless the program is traced.
  Tracer *tracer() const { return Trace.get(); }
  const RuntimeOptions &options() const { return Options; }

  /// Blocks until every command that can finish has. The caller holds no lock that a launch takes.
  void drain();
  /// What the exit hook does: drains, saves the data of live buffers, writes the trace, and
  /// leaves the drivers.
  void shutDown();
  /// After shutDown a driver may be gone, so destructors must not call it.
  bool hasShutDown() const { return ShutDown.load(std::memory_order_acquire); }
  /// Whether the destructor has finished all work, and is taking the runtime apart.
  bool isEnding() const { return Ending; }

private:
  Status discover();

  const RuntimeOptions Options;
  Runtime *Previous = nullptr;
  std::atomic<bool> ShutDown{false};
  bool Ending = false;
  std::unique_ptr<Tracer> Trace;
  Status Discovery;
  std::vector<std::unique_ptr<Platform>> Platforms;
  std::vector<falx_platform *> Handles;
  std::vector<Device *> Devices;
  std::vector<std::string> Absent;
  std::vector<const char *> AbsentLines;
  std::unique_ptr<UsmTable> Allocations;
  std::unique_ptr<LiveStorage> Buffers;
  std::unique_ptr<KernelLogs> Logs;
  std::unique_ptr<Programs> ProgramCache;
  std::unique_ptr<Scheduler> Commands;
};

} // namespace falx
