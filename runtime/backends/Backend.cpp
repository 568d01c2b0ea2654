#include "runtime/backends/Backend.h"

#include "runtime/backends/cpu/CpuBackend.h"
#include "runtime/backends/gpu/GpuBackend.h"
#include "runtime/backends/offload/OffloadDriver.h"

namespace falx {

static Status lacks(const Backend &Asked, const char *Feature) {
  return {FALX_ERRC_FEATURE_NOT_SUPPORTED, std::string("the platform '") +
                                               Asked.facts().Platform.name + "' has no " + Feature +
                                               ". Use a HIP or CUDA device."};
}

Status Backend::beginCapture(StreamId) { return lacks(*this, "native graphs"); }
Result<CapturedNodes> Backend::captureTail(StreamId) { return lacks(*this, "native graphs"); }
Status Backend::setCaptureTail(StreamId, const CapturedNodes &) {
  return lacks(*this, "native graphs");
}
Result<GraphId> Backend::endCapture(StreamId) { return lacks(*this, "native graphs"); }
Status Backend::replay(StreamId, GraphId) { return lacks(*this, "native graphs"); }
void Backend::destroyGraph(GraphId) {}

Result<void *> Backend::makeCurrent(DeviceId) { return nullptr; }
void *Backend::nativeStream(StreamId) { return nullptr; }
void *Backend::nativeMarker(MarkerId) { return nullptr; }
Result<DeviceId> Backend::deviceOfStream(void *) { return lacks(*this, "native streams"); }
Result<StreamId> Backend::adoptStream(DeviceId, void *) { return lacks(*this, "native streams"); }
Result<MarkerId> Backend::adoptMarker(DeviceId, void *) { return lacks(*this, "native events"); }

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
