// Shows submits as named ranges in AMD's and NVIDIA's profilers, for FALX_RANGES.
#pragma once

#include "runtime/support/Warning.h"

#include <memory>
#include <string>

namespace falx {

/// The two functions of ROCTx or of NVTX. Any thread may use them.
class ProfilerRanges {
public:
  /// `Tool` is "roctx" or "nvtx". Null if it is empty, and after a warning if it cannot be opened.
  static std::unique_ptr<ProfilerRanges> open(const std::string &Tool, const WarningHandler &Warn);

  /// A range on the calling thread, for as long as it lives.
  class Scope {
  public:
    /// Without `Ranges` it does nothing, and `Name`, which returns a string, is not called.
    template <typename Namer>
    Scope(const ProfilerRanges *Ranges, const Namer &Name) : Ranges(Ranges) {
      if (Ranges) [[unlikely]]
        Ranges->Push(Name().c_str());
    }
    Scope(const Scope &) = delete;
    ~Scope() {
      if (Ranges) [[unlikely]]
        Ranges->Pop();
    }

  private:
    const ProfilerRanges *const Ranges;
  };

private:
  int (*Push)(const char *Name) = nullptr;
  int (*Pop)() = nullptr;
};

} // namespace falx
