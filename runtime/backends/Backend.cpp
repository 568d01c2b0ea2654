#include "runtime/backends/Backend.h"

#include "runtime/backends/cpu/CpuBackend.h"
#include "runtime/backends/gpu/GpuBackend.h"
#include "runtime/backends/offload/OffloadDriver.h"

namespace falx {

Result<std::unique_ptr<Backend>> openBackend(falx_backend Kind) {
  switch (Kind) {
  case FALX_BACKEND_CPU:
    return cpu::open();
  case FALX_BACKEND_HIP:
    return gpu::open(gpu::openHip());
  case FALX_BACKEND_CUDA:
    return gpu::open(gpu::openCuda());
  case FALX_BACKEND_OFFLOAD:
    return gpu::open(offload::openDriver());
  default:
    return Status(FALX_ERRC_PLATFORM, "this build of Falx has no such back end");
  }
}

} // namespace falx
