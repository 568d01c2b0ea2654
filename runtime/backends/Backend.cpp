#include "runtime/backends/Backend.h"

#include "runtime/backends/cpu/CpuBackend.h"

namespace falx {

Result<std::unique_ptr<Backend>> openBackend(falx_backend Kind) {
  if (Kind == FALX_BACKEND_CPU)
    return cpu::open();
  return Status(FALX_ERRC_PLATFORM, "this build of Falx has no such back end");
}

} // namespace falx
