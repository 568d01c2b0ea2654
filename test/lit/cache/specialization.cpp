// The life of a variant, with the real compiler and the fake HIP library.
// RUN: rm -rf %t && mkdir -p %t/lib && cd %t && export FALX_CACHE_DIR=%t/cache FALX_DEVICE=hip
// RUN: export FALX_HIP_LIBRARY=%falx_build/unittests/lib/libfake-hip6.so FALX_TRACE=trace.json
// RUN: %falx -O2 --offload-arch=gfx942 %s -o app
//
// A kernel that is not hot is left alone, and so is every kernel if the user says so.
// RUN: ./app 3 | grep -x 'no compile'
// RUN: env FALX_SPECIALIZE=off ./app 200 | grep -x 'no compile'
// RUN: env FALX_SPECIALIZE=maybe ./app 3 2>&1 | grep 'FALX_SPECIALIZE=maybe .* off, on or always'
//
// A hot one is compiled in the background, for the values that did not change.
// RUN: ./app 200 await-files | grep -x compiled
// RUN: cat cache/*/*.falx | llvm-strings | FileCheck %s --check-prefix=ASSUMED
// ASSUMED: {{^}} 0 0 0 64 1 0 0 4 2 0 0 0 3 0 0 1 4 8 4 12345 5 0 8 1 8 0 0 0{{$}}
//
// The next run loads it along with the general code, and compiles nothing.
// RUN: env FALX_SPECIALIZE=always ./app 200 | grep -x 'no compile'
// RUN: grep -o '"load"' trace.json | count 2
//
// RUN: rm -r cache && env FALX_SPECIALIZE=always ./app 200 | grep -x compiled
// RUN: grep -o '"specialise [^"]*"' trace.json | count 2
//
// A program ends at once during a compile. This worker says that it has started, and never replies.
// RUN: rm -r cache && cp %falx_build/lib/libfalx.so.1 lib && mkfifo started never
// RUN: printf '#!/bin/sh\nexec 3>started; exec setpriv --pdeathsig KILL sh -c "echo >&3; read line <never"' \
// RUN:   > lib/falx-compile-worker && chmod +x lib/falx-compile-worker
// RUN: head -n1 started | env LD_PRELOAD=%t/lib/libfalx.so.1 ./app 200 await-input \
// RUN:   | grep -x 'no compile'
#include "check.hpp"

#include <sys/inotify.h>
#include <unistd.h>

#include <filesystem>

/// Each file that reaches the cache can be read from this as an event.
static int watch_cache() {
  const int events = inotify_init();
  for (const char shard : std::string_view("0123456789abcdef")) {
    const std::string folder = std::string("cache/") + shard;
    std::filesystem::create_directories(folder);
    inotify_add_watch(events, folder.c_str(), IN_MOVED_TO);
  }
  return events;
}

int main(int count, char **arguments) {
  const std::string_view mode = count > 2 ? arguments[2] : "";
  const int cache_events = watch_cache();
  sycl::queue queue{sycl::property::queue::in_order()};
  int *data = sycl::malloc_device<int>(256, queue);
  const int steady = 12345, launches = std::atoi(arguments[1]);
  for (int step = 0; step < launches; ++step)
    queue.parallel_for(sycl::nd_range<1>(256, 64),
                       [data, steady = steady, step](sycl::nd_item<1> item) {
                         data[item.get_global_id(0)] = step % steady;
                       });
  queue.wait();
  // The variant is stored as a build and then in a slot. The buffer has room for one event.
  for (int files = 0; mode == "await-files" && files < 2; ++files) {
    char event[sizeof(inotify_event) + 64];
    EXPECT(read(cache_events, event, sizeof event) > 0);
  }
  if (mode == "await-input")
    std::getchar();
  std::puts(test::has_run_jit() ? "compiled" : "no compile");
  sycl::free(data, queue);
}
