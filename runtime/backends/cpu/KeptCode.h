// Kernels are loaded from memory, where a profiler cannot read their symbols. This gives it a file.
#pragma once

#include <string>
#include <string_view>

namespace falx::cpu {

/// The path of a file that holds `Code` and outlives the process. Empty if no profiler wants one,
/// or after a warning that it cannot be written.
std::string keepForProfiler(std::string_view Code);

} // namespace falx::cpu
