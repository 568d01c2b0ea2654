// Twin of ../submit_latency.cpp: what a bare launch costs. It has no accessors,
// so the same figure stands beside that case too.
#include "gpu.hpp"

__global__ void take_turn(unsigned *total, unsigned turn) { *total += *total == turn; }

#ifdef __HIP__
void launch(hipStream_t stream, unsigned *total, unsigned turn) {
  take_turn<<<1, 1, 0, stream>>>(total, turn);
}
#else
#include <cuda.h>
#include <dlfcn.h>

// The driver's own call, which is cheaper than the CUDA runtime's.
void launch(cudaStream_t stream, unsigned *total, unsigned turn) {
  static const auto call = reinterpret_cast<decltype(&cuLaunchKernel)>(
      dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuLaunchKernel"));
  static cudaFunction_t kernel = nullptr;
  if (!kernel)
    gpu::check(cudaGetFuncBySymbol(&kernel, reinterpret_cast<void *>(take_turn)));
  void *arguments[] = {&total, &turn};
  call(kernel, 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr);
}
#endif

int main(int argc, char **argv) {
  const std::size_t count = bench::size_argument(argc, argv, 1000);
  unsigned *total = gpu::upload(std::vector<unsigned>{0}), turns = 0;
  GPU(Stream_t) stream;
  gpu::check(GPU(StreamCreateWithFlags)(&stream, GPU(StreamNonBlocking)));

  const auto microseconds = [&](bool wait_each) {
    const double seconds = gpu::best_seconds([&] {
      for (std::size_t i = 0; i < count; ++i) {
        launch(stream, total, turns++);
        if (wait_each)
          gpu::check(GPU(StreamSynchronize)(stream));
      }
    });
    return seconds / count * 1e6;
  };
  const double bare = microseconds(false);
  bench::report("in_order_submit", bare, "us");
  bench::report("accessor_chain", bare, "us");
  bench::report("submit_and_wait", microseconds(true), "us");
  bench::check("increments", gpu::download(total, 1)[0], turns);
}
