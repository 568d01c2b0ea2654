// What a test can ask of the fake HIP library, besides HIP's own functions.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace fake_hip {

struct Gpu {
  std::string Target = "gfx942:sramecc+:xnack-";
  std::string Uuid = "0123456789abcdef";
  std::size_t MemoryBytes = std::size_t{1} << 30;
  int MemoryClockKHz = 1'300'000;
  int MemoryBusBits = 8192;
  /// On some GPUs hipMemGetInfo fails.
  bool KnowsFreeMemory = true;
  bool HasPcieAtomics = true;
  bool IsIntegrated = false;
  std::string PciAddress = "00ff:C1:1f.3";
  bool HasCooperativeLaunch = true;
};

/// One call of hipModuleLaunchKernel.
struct Dispatch {
  std::string Kernel;
  int Device = 0;
  std::array<std::uint32_t, 3> Blocks{}, Threads{};
  std::uint32_t DynamicLocalBytes = 0;
  /// The kernel's parameters, at the offsets that its code object gives.
  std::vector<std::byte> Parameters;
};

struct Settings {
  std::vector<Gpu> Gpus = std::vector<Gpu>(2);
  bool HasPeerAccess = true, HasPeerAtomics = false;
  /// Whether managed memory can migrate. Otherwise a prefetch does nothing.
  bool HasHmm = false;
  /// Lets the HIP 6 library behave as a later release. As hipRuntimeGetVersion gives it.
  std::optional<int> Version;
  /// Chooses the delays, and the order in which streams advance.
  unsigned Seed = 0;
  /// If set, the clock stands still but for this much in each kernel, and for advanceClock.
  std::optional<std::chrono::nanoseconds> KernelTime;
  /// The fake runs no instructions. It calls this, on its own thread, when a kernel is due.
  std::function<void(const Dispatch &)> Run;
  /// Gives the code object to load in place of a text, such as the payload of a mock image.
  std::function<const void *(const char *Text)> CodeObjectFor;
  /// Hears of each call that real HIP would refuse, or survive only by luck. Without it the
  /// process aborts. None of these functions may call HIP.
  std::function<void(const std::string &)> Complain;
};

/// Replaces the machine with a new one, which holds nothing. Until then the settings are the
/// defaults, with a GPU for each target ID in the variable FAKE_HIP_GPUS if that is set.
void reset(Settings Chosen = {});

/// The file, for FALX_HIP_LIBRARY.
const char *libraryPath();

using Counts = std::map<std::string, unsigned>;

/// The calls of each function since this was last asked.
Counts takeCalls();
/// How many allocations, streams, events, modules and graphs are alive, for each that has any.
Counts liveObjects();
/// The devices that have been made current, or on which something has been made.
std::set<int> usedDevices();
/// Whether this thread is inside a HIP function.
bool isServing();

/// While paused, no stream advances.
void setPaused(bool Paused);
/// While this is on, a call of this thread's that may wait for a stream is complained of.
void forbidBlocking(bool IsForbidden);
/// For Settings::Run: a kernel's atomic addition. Without PCIe atomics it leaves host memory alone.
std::uint64_t atomicAdd(int Device, std::uint64_t &Counter, std::uint64_t Amount);
void advanceClock(std::chrono::nanoseconds Time);

struct Failure {
  /// Empty for any.
  std::string Function = {};
  /// How many such calls succeed first.
  unsigned Skipped = 0;
  /// Every later call fails too, as after a kernel's fault.
  bool IsFatal = false;
};

/// A function that releases something does so even when it fails.
void failCall(Failure Planned);
/// The function that failCall hit, or nothing.
std::string failedCall();

} // namespace fake_hip
#pragma GCC visibility pop
