#include "tools/falx++/StandIn.h"

#include <cstdio>

namespace falx::driver {

void StandIn::announce(const Words &Given) const {
  if (!IsDpcpp || !has(Given, "--version"))
    return;
  std::puts("Falx " FALX_VERSION ", standing in for the oneAPI DPC++/C++ Compiler 2025.3.0");
  std::fflush(stdout);
}

void StandIn::addDefaults(Words &Given) const {
  if (!IsDpcpp)
    return;
  Words Defaults = {"-D__SYCL_COMPILER_VERSION=20251010", "-D__LIBSYCL_MAJOR_VERSION=8",
                    "-D__LIBSYCL_MINOR_VERSION=0",        "-D__LIBSYCL_PATCH_VERSION=0",
                    "-DSYCL_IMPLEMENTATION_ONEAPI=1",     "-DFALX_WIDE_QUEUE"};
  if (IsOneApi)
    Defaults.emplace_back("-D__INTEL_LLVM_COMPILER=20250300");
  if (IsOneApi && !decidesOptimization(Given))
    Defaults.emplace_back("-O2");
  if (!usesPlugin(Given))
    Defaults.emplace_back("--driver-mode=gcc");
  Defaults = quietly(std::move(Defaults));
  Given.insert(Given.begin(), Defaults.begin(), Defaults.end());
}

} // namespace falx::driver
