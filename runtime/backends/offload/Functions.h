// The part of liboffload 22 that Falx calls. Its interface changes with each LLVM release.
#pragma once

#include "runtime/backends/gpu/drivers/Library.h"

#include <cstdint>

namespace falx::offload {

struct Error {
  int Code;
  const char *Details;
};

/// A function that returns null on success.
template <typename... Parameters> using Function = gpu::Symbol<const Error *(Parameters...)>;

struct Extents {
  std::uint32_t X, Y, Z;
};

struct LaunchSizes {
  std::size_t Dimensions;
  Extents Groups, GroupSize;
  std::size_t LocalBytes;
};

enum class Memory { Host, Device, Managed };
enum class Plugin { Cuda = 1, Amd = 2, Host = 4 };
enum class PlatformInfo { Plugin = 3 };
enum class QueueInfo { IsEmpty = 1 };
enum class EventInfo { IsComplete = 1 };
enum class SymbolKind { Kernel };
enum class DeviceInfo {
  Platform = 1,
  Name = 2,
  ProductName = 3,
  MaxGroupSize = 7,
  MaxGroupExtents = 8,
  ComputeUnits = 12,
  ClockMHz = 13,
  MemoryClockMHz = 14,
  GlobalBytes = 17,
  LocalBytes = 18
};

template <typename... Parameters>
Status call(const Function<Parameters...> &Callee, std::type_identity_t<Parameters>... Arguments) {
  const Error *Failure = Callee.Call(Arguments...);
  if (!Failure)
    return Status::ok();
  return {FALX_ERRC_RUNTIME, std::string(Callee.Name) + " failed: " +
                                 (Failure->Details ? Failure->Details : "no reason given") + " (" +
                                 std::to_string(Failure->Code) + ")."};
}

/// One fact about a platform, device, queue or event.
template <typename T, typename Info>
Result<T> ask(const Function<void *, Info, std::size_t, void *> &Query, void *Subject, Info What) {
  T Answer{};
  if (Status Asked = call(Query, Subject, What, sizeof Answer, &Answer); Asked.failed())
    return Asked;
  return Answer;
}

/// Every handle is a `void *`.
struct Functions {
  explicit Functions(gpu::Library Opened) : Lib(std::move(Opened)) {}

  gpu::Library Lib;

  const Function<> Init{Lib, "olInit"};
  const Function<bool (*)(void *, void *), void *> IterateDevices{Lib, "olIterateDevices"};
  const Function<void *, PlatformInfo, std::size_t, void *> GetPlatformInfo{Lib,
                                                                            "olGetPlatformInfo"};
  const Function<void *, DeviceInfo, std::size_t, void *> GetDeviceInfo{Lib, "olGetDeviceInfo"};

  const Function<void *, Memory, std::size_t, void **> Allocate{Lib, "olMemAlloc"};
  const Function<void *> Free{Lib, "olMemFree"};
  /// The queue, then an address and its device for each of destination and source.
  const Function<void *, void *, void *, const void *, void *, std::size_t> Copy{Lib, "olMemcpy"};
  const Function<void *, void *, std::size_t, const void *, std::size_t> Fill{Lib, "olMemFill"};

  const Function<void *, const void *, std::size_t, void **> CreateProgram{Lib, "olCreateProgram"};
  const Function<void *> DestroyProgram{Lib, "olDestroyProgram"};
  const Function<void *, const char *, SymbolKind, void **> GetSymbol{Lib, "olGetSymbol"};
  const Function<void *, void *, void *, const void *, std::size_t, const LaunchSizes *> Launch{
      Lib, "olLaunchKernel"};
  const Function<void *, void (*)(void *), void *> LaunchOnHost{Lib, "olLaunchHostFunction"};

  const Function<void *, void **> CreateQueue{Lib, "olCreateQueue"},
      CreateEvent{Lib, "olCreateEvent"};
  const Function<void *> DestroyQueue{Lib, "olDestroyQueue"}, SyncQueue{Lib, "olSyncQueue"},
      DestroyEvent{Lib, "olDestroyEvent"}, SyncEvent{Lib, "olSyncEvent"};
  const Function<void *, QueueInfo, std::size_t, void *> GetQueueInfo{Lib, "olGetQueueInfo"};
  const Function<void *, EventInfo, std::size_t, void *> GetEventInfo{Lib, "olGetEventInfo"};
  const Function<void *, void **, std::size_t> WaitEvents{Lib, "olWaitEvents"};
};

} // namespace falx::offload
