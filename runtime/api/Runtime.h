// Makes the parts of the runtime, hands each what it needs, and takes them apart again.
#pragma once

#include "runtime/devices/Discovery.h"
#include "runtime/log/KernelLogs.h"
#include "runtime/memory/buffers/LiveStorage.h"
#include "runtime/submit/Submitter.h"
#include "runtime/support/Atomic.h"

namespace falx {

/// What a runtime would otherwise take from its process.
struct RuntimeOptions : DiscoveryOptions, SchedulerOptions {
  /// Empty for the installed JIT and the user's disk cache. The tracer may be null.
  std::function<std::unique_ptr<Programs>(Tracer *)> MakePrograms;
  /// FALX_TRACE and FALX_TRACE_GRAPH. Empty is unset.
  std::string TraceFile;
  std::string GraphFile;
  Specialization Specialize = Specialization::WhenHot;
  /// FALX_RANGES, likewise.
  std::string RangeTool;
  WarningHandler Warn = printWarning;

  static RuntimeOptions fromEnvironment();
};

/// A program has one, made on first use and never destroyed. A unit test makes its own. Only the
/// functions of the C ABI know of it.
class Runtime {
public:
  /// Opens the back ends, and serves the C ABI until it is destroyed.
  explicit Runtime(RuntimeOptions Options);
  /// Finishes all work first. Every counted handle must have been released.
  ~Runtime();

  /// The runtime that serves the C ABI. With none yet, this makes the program's.
  static Runtime &current() {
    Runtime *const Existing = Current.load(std::memory_order_acquire);
    return Existing ? *Existing : startForProgram();
  }

  const Discovery &discovery() const { return Found; }
  std::span<Device *const> devices() const { return Found.devices(); }
  Programs &programs() const { return *Code; }
  Scheduler &scheduler() { return Sched; }
  UsmTable &usm() { return Usm; }
  DeviceGlobals &globals() { return Globals; }
  LiveStorage &liveStorage() { return Buffers; }
  const Submitter &submitter() const { return TheSubmitter; }

  /// What the exit hook does: drains, saves the data of live buffers, writes the trace, and leaves
  /// the drivers.
  void shutDown();

private:
  [[gnu::cold]] static Runtime &startForProgram();
  void resumeAfterFork();

  static inline constinit Atomic<Runtime *> Current{nullptr};

  // Each part is given only earlier ones.
  const RuntimeOptions Options;
  const std::unique_ptr<Tracer> Trace;
  const std::unique_ptr<ProfilerRanges> Ranges;
  Discovery Found;
  KernelLogs Logs;
  const std::unique_ptr<Programs> Code;
  Scheduler Sched;
  UsmTable Usm;
  DeviceGlobals Globals;
  LiveStorage Buffers;
  const Submitter TheSubmitter;

  Runtime *const Previous;
};

} // namespace falx
