// The GPU back end's native graphs and native handles, for the drivers that have them.
#pragma once

#include "runtime/backends/gpu/Objects.h"

namespace falx::gpu {

class GpuCapture final : public GraphCapture {
public:
  explicit GpuCapture(GpuSet &All) : All(All) {}

  Status beginCapture(StreamId Id) override;
  Result<CapturedNodes> captureTail(StreamId Id) override;
  Status setCaptureTail(StreamId Id, const CapturedNodes &Tail) override;
  Result<GraphId> endCapture(StreamId Id) override;
  Status replay(StreamId Id, GraphId Recorded) override;
  void destroyGraph(GraphId Id) override;

private:
  GraphFunctions &driver() const { return *All.Driver->graphs(); }

  GpuSet &All;
};

class GpuHandles final : public NativeHandles {
public:
  explicit GpuHandles(GpuSet &All) : All(All) {}

  Result<void *> makeCurrent(DeviceId Id) override;
  void *nativeStream(StreamId Id) override { return nativeOf(Id).Native; }
  void *nativeMarker(MarkerId Id) override { return nativeOf(Id).Native; }
  Result<DeviceId> deviceOfStream(void *Native) override;
  Result<StreamId> adoptStream(DeviceId Id, void *Native) override;
  Result<MarkerId> adoptMarker(DeviceId Id, void *Native) override;

private:
  GpuSet &All;
};

} // namespace falx::gpu
