// The specialised versions of one kernel on one device, and what its launches have had in common.
#pragma once

#include "runtime/programs/specialization/Inputs.h"

#include <array>
#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>

namespace falx {

/// Any thread may call any method. It neither compiles nor calls a driver.
class KernelVariants {
public:
  /// So many are kept on disk, and a run builds at most so many more.
  static constexpr unsigned MostKept = 4;
  /// A launch counts for its work-items and this many more, which stand for its fixed cost.
  static constexpr std::uint64_t LaunchCost = 1 << 16;
  /// The work-items after which a kernel is hot: 64 launches, or fewer that are large.
  static constexpr std::uint64_t HotItems = 64 * LaunchCost;

  /// The launches that no variant has served, since the last variant was added.
  struct Unserved {
    std::uint64_t Launches = 0, Items = 0;
    std::chrono::steady_clock::time_point Since = {};
  };

  /// `WhenHot` is called, with no lock held, when the launches that no variant serves have earned
  /// one: at once if `IsAlwaysHot`. It is not called again until `add` has been.
  KernelVariants(const std::vector<format::Input> &Inputs, InputContext Context, bool IsAlwaysHot,
                 std::function<void(KernelVariants &)> WhenHot);

  /// The code to run in place of `Work.Kernel`.
  const LoadedKernel &choose(const Launch &Work);

  /// What the launches that no variant served have had in common, and the latest work-group size.
  Assumptions steadyInputs() const;
  Unserved unserved() const;

  /// Adds the variant that `WhenHot` asked for. `Code` outlives this.
  void add(Assumptions Assumed, const LoadedKernel &Code);
  /// Adds a variant that an earlier run asked for.
  void addRemembered(Assumptions Assumed, const LoadedKernel &Code);

private:
  struct Variant {
    Assumptions Assumed;
    const LoadedKernel *Code = nullptr;
  };
  struct History {
    format::Input Of;
    std::optional<std::uint64_t> Latest = {};
    bool HasChanged = false;

    void note(std::uint64_t Value);
  };

  const LoadedKernel *find(const InputValues &Values) const;
  /// Returns whether this launch has made the kernel hot.
  bool noteUnserved(const Launch &Work, const InputValues &Values);
  void publish(Assumptions Assumed, const LoadedKernel &Code);

  InputContext Context;
  const bool IsAlwaysHot;
  const std::function<void(KernelVariants &)> WhenHot;
  /// Oldest first, which is also most specialised first. Those below Count never change.
  std::array<Variant, 2 * MostKept> Variants;
  std::atomic<unsigned> Count{0};

  mutable std::mutex Mutex;
  std::vector<History> Histories;
  Unserved Missed;
  unsigned BuildsLeft = MostKept;
  bool AwaitsBuild = false;
};

} // namespace falx
