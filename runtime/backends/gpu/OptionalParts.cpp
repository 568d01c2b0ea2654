#include "runtime/backends/gpu/OptionalParts.h"

#include <cassert>

namespace falx::gpu {
namespace {

struct GpuGraph {
  Handle Native;
  /// The large arguments and the patterns that its replays read.
  std::unique_ptr<Uploads> Data;
};

} // namespace

Status GpuCapture::beginCapture(StreamId Id) {
  if (All.IsInForkedChild)
    return refusalAfterFork();
  GpuStream &Stream = fromId<GpuStream>(Id);
  assert(!Stream.CapturedUploads && "the stream is capturing already");
  Status Begun = driver().beginCapture(Stream.Native);
  if (!Begun.failed())
    Stream.CapturedUploads =
        std::make_unique<Uploads>(*All.Driver, Stream.Native, /*Reuses=*/false);
  return Begun;
}

Result<CapturedNodes> GpuCapture::captureTail(StreamId Id) {
  return driver().captureTail(nativeOf(Id));
}

Status GpuCapture::setCaptureTail(StreamId Id, const CapturedNodes &Tail) {
  return driver().setCaptureTail(nativeOf(Id), Tail);
}

Result<GraphId> GpuCapture::endCapture(StreamId Id) {
  std::unique_ptr<Uploads> Data = std::move(fromId<GpuStream>(Id).CapturedUploads);
  assert(Data && "the stream is not capturing");
  const Result<Handle> Made = driver().endCapture(nativeOf(Id));
  if (Made.failed())
    return Made.status();
  return toId<GraphId>(*new GpuGraph{*Made, std::move(Data)});
}

Status GpuCapture::replay(StreamId Id, GraphId Recorded) {
  if (All.IsInForkedChild)
    return refusalAfterFork();
  const Handle Graph = fromId<GpuGraph>(Recorded).Native;
  assert(Graph.Device == nativeOf(Id).Device && "the graph is another device's");
  return driver().replay(nativeOf(Id), Graph);
}

void GpuCapture::destroyGraph(GraphId Id) {
  if (All.IsInForkedChild)
    return;
  const std::unique_ptr<GpuGraph> Unused(&fromId<GpuGraph>(Id));
  driver().destroyGraph(Unused->Native);
}

Result<void *> GpuHandles::makeCurrent(DeviceId Id) {
  return All.IsInForkedChild ? refusalAfterFork() : All.Driver->interop()->makeCurrent(Id);
}

Result<DeviceId> GpuHandles::deviceOfStream(void *Native) {
  return All.IsInForkedChild ? refusalAfterFork() : All.Driver->interop()->deviceOfStream(Native);
}

Result<StreamId> GpuHandles::adoptStream(DeviceId Id, void *Native) {
  return toId<StreamId>(
      *new GpuStream(*All.Driver, *All.Gpus[Id], {Id, Native}, /*IsOwned=*/false));
}

Result<MarkerId> GpuHandles::adoptMarker(DeviceId Id, void *Native) {
  if (All.IsInForkedChild)
    return refusalAfterFork();
  GpuMarker &Made = All.Gpus[Id]->Markers.take();
  Made.Event = {Id, Native};
  return toId<MarkerId>(Made);
}

} // namespace falx::gpu
