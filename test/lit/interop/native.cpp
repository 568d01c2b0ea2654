// Native work mixes with SYCL's on a HIP or CUDA device. Elsewhere a native command is a host task.
// RUN: %falx %s -o %t && %t
#include "check.hpp"

#include <dlfcn.h>

using sycl::backend;

/// Small enough for a simulator.
constexpr int count = 256;

/// Calls the driver that the runtime has loaded, whose headers may not be installed.
template <backend Backend, typename... Args>
void driver(const char *hip_name, const char *cuda_name, Args... args) {
  constexpr bool is_hip = Backend == backend::ext_oneapi_hip;
  const char *const chosen = std::getenv("FALX_HIP_LIBRARY");
  void *library = nullptr;
  for (const char *name : {is_hip ? chosen : "libcuda.so.1", "libamdhip64.so.7", "libamdhip64.so.6",
                           "libamdhip64.so.5"})
    if (name && !library)
      library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
  void *const function = dlsym(library, is_hip ? hip_name : cuda_name);
  EXPECT(function && reinterpret_cast<int (*)(Args...)>(function)(args...) == 0);
}

template <backend Backend, typename Memory> void native_fill(Memory to, int value, void *stream) {
  driver<Backend>("hipMemsetD32Async", "cuMemsetD32Async", to, value, std::size_t{count}, stream);
}

/// Takes long enough on a GPU that unordered work would overtake it.
sycl::event slow_fill(sycl::queue &queue, int *data, int value) {
  const bool is_tiny = queue.get_device().get_info<sycl::info::device::max_compute_units>() <= 4;
  const int rounds = is_tiny ? 10 : 1'000'000;
  return queue.parallel_for(count, [=](sycl::id<1> i) {
    for (int round = 0; round < rounds; ++round)
      static_cast<volatile int *>(data)[i] = value;
  });
}

int last_of(sycl::queue &queue, const int *data, const sycl::event &after = {}) {
  int value = 0;
  queue.copy(data + count - 1, &value, 1, after).wait();
  return value;
}

template <backend Backend> void commands_with_accessors(sycl::queue &queue) {
  sycl::buffer<int> data{count};
  for (const bool as_task : {false, true}) {
    queue.submit([&](sycl::handler &group) {
      sycl::accessor values{data, group};
      const auto fill = [=](sycl::interop_handle native) {
        EXPECT(native.get_native_device<Backend>() == 0);
        native_fill<Backend>(native.get_native_mem<Backend>(values), 10 + as_task,
                             native.get_native_queue<Backend>());
      };
      as_task ? group.host_task(fill) : group.ext_codeplay_enqueue_native_command(fill);
    });
    queue.submit([&](sycl::handler &group) {
      sycl::accessor values{data, group};
      group.parallel_for(count, [=](sycl::id<1> i) { values[i] *= 2; });
    });
    EXPECT(sycl::host_accessor{data}[count - 1] == 20 + 2 * as_task);
  }
}

template <backend Backend> void streams_and_events(sycl::queue &queue, int *data) {
  const sycl::event slow = slow_fill(queue, data, 1);
  const sycl::event filled = queue.submit([&](sycl::handler &group) {
    group.depends_on(slow);
    group.ext_codeplay_enqueue_native_command([=](sycl::interop_handle native) {
      native_fill<Backend>(data, 2, native.get_native_queue<Backend>());
    });
  });
  EXPECT(last_of(queue, data, filled) == 2);

  sycl::queue ordered{queue.get_context(), queue.get_device(), sycl::property::queue::in_order()};
  slow_fill(ordered, data, 3);
  native_fill<Backend>(data, 4, sycl::get_native<Backend>(ordered));
  EXPECT(last_of(ordered, data) == 4);

  sycl::backend_input_t<Backend, sycl::queue> stream;
  sycl::backend_input_t<Backend, sycl::event> done;
  driver<Backend>("hipStreamCreateWithFlags", "cuStreamCreate", &stream, 1);
  driver<Backend>("hipEventCreateWithFlags", "cuEventCreate", &done, 0);
  const sycl::event earlier = slow_fill(queue, data, 5);
  driver<Backend>("hipStreamWaitEvent", "cuStreamWaitEvent", stream,
                  sycl::get_native<Backend>(earlier), 0);
  native_fill<Backend>(data, 6, stream);
  driver<Backend>("hipEventRecord", "cuEventRecord", done, stream);
  EXPECT(last_of(queue, data, sycl::make_event<Backend>(done, queue.get_context())) == 6);
  {
    sycl::queue wrapped = sycl::make_queue<Backend>(stream, queue.get_context());
    EXPECT(sycl::get_native<Backend>(wrapped) == stream);
    slow_fill(wrapped, data, 7);
    native_fill<Backend>(data, 8, stream);
    wrapped.wait();
    EXPECT(last_of(queue, data) == 8);
  }
  driver<Backend>("hipEventDestroy", "cuEventDestroy_v2", done);
  driver<Backend>("hipStreamDestroy", "cuStreamDestroy_v2", stream);
}

template <backend Backend> void on_gpu(sycl::queue &queue) {
  const sycl::device device = queue.get_device();
  EXPECT(sycl::make_device<Backend>(sycl::get_native<Backend>(device)) == device);
  int *data = sycl::malloc_device<int>(count, queue);
  commands_with_accessors<Backend>(queue);
  streams_and_events<Backend>(queue, data);
  sycl::free(data, queue);
}

void without_native_streams(sycl::queue &queue) {
  constexpr backend hip = backend::ext_oneapi_hip;
  EXPECT(test::throws(sycl::errc::backend_mismatch, [&] { sycl::get_native<hip>(queue); }));
  EXPECT(test::throws(sycl::errc::backend_mismatch,
                      [&] { sycl::make_queue<hip>(nullptr, queue.get_context()); }));
  int *data = sycl::malloc_host<int>(count, queue), seen = 0;
  const sycl::event filled = queue.fill(data, 9, count);
  queue.submit([&](sycl::handler &group) {
    group.depends_on(filled);
    group.ext_codeplay_enqueue_native_command([&](sycl::interop_handle native) {
      EXPECT(test::throws(sycl::errc::backend_mismatch, [&] { native.get_native_queue<hip>(); }));
      seen = data[count - 1];
    });
  });
  queue.wait();
  EXPECT(seen == 9);
  sycl::free(data, queue);
}

int main() {
  static_assert(SYCL_EXT_ONEAPI_ENQUEUE_NATIVE_COMMAND == 1);
  sycl::queue queue;
  if (queue.get_backend() == backend::ext_oneapi_hip) {
    on_gpu<backend::ext_oneapi_hip>(queue);
  } else if (queue.get_backend() == backend::ext_oneapi_cuda) {
    EXPECT(sycl::get_native<backend::ext_oneapi_cuda>(queue.get_context()) != nullptr);
    on_gpu<backend::ext_oneapi_cuda>(queue);
  } else {
    without_native_streams(queue);
  }
}
