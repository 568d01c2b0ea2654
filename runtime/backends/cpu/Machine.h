// What the processor and the operating system offer this process.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace falx::cpu {

struct Processor {
  std::string Name;
  std::string Vendor;
  std::uint32_t VendorId = 0;
  /// "x86-64", "x86-64-v2", "x86-64-v3" or "x86-64-v4".
  std::string Level;
  /// The extensions of that level, by LLVM's names, split by commas.
  std::string Features;
};

Processor describeProcessor();

/// The highest clock rate, or 0 if the system does not tell.
std::uint32_t clockMegahertz();

/// The tightest limits of the process's control group and its ancestors.
struct GroupLimits {
  std::optional<unsigned> Cores;
  std::optional<std::uint64_t> MemoryBytes;
};

/// `Root` is put before every path that is read.
GroupLimits readGroupLimits(const std::string &Root = "");

/// The memory that could be allocated now without swapping.
std::uint64_t availableMemory();

} // namespace falx::cpu
