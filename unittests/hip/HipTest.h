// The SYCL API, the runtime and the GPU back end, over the fake HIP library.
#pragma once

#include "unittests/fake-hip/FakeHip.h"
#include "unittests/scheduler/SchedulerTest.h"

namespace falx::test {

/// A runtime whose only back end is HIP. Mock kernels get real code objects, and run on the host.
/// A broken rule of HIP fails the test, as does anything that the runtime leaves behind.
class HipRuntime {
public:
  explicit HipRuntime(fake_hip::Settings Machine = {});
  ~HipRuntime();

private:
  std::optional<Runtime> Instance;
};

inline sycl::device hipDevice(unsigned Index = 0) { return sycl::device::get_devices().at(Index); }

struct Increment {
  int *Counter;
  void operator()(sycl::id<1> Index) const { ++Counter[Index]; }
};

} // namespace falx::test
