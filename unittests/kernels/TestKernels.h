// Kernels that the device compiler builds while a test runs.
#pragma once

#include "runtime/backends/Backend.h"

#include <falx/records.h>

namespace falx::test {

/// A kernel's argument starts with the address of a table of 32-bit counters, and ends with an
/// amount. Each work-item adds the amount to the counter with its linear id.
struct CountingKernel {
  std::string Name;
  falx_kernel_kind Kind = FALX_KERNEL_RANGE;
  std::uint32_t ArgumentBytes = 16;
};

struct CompiledKernel {
  std::string Code;
  format::KernelFacts Facts;
};

/// Builds once for each name and target. With too small an argument, the kernel does nothing.
const CompiledKernel &compile(const CountingKernel &Kernel, const CodeTarget &For);

} // namespace falx::test
