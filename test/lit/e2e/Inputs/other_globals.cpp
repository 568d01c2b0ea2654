#include "globals.hpp"

static oneapi::device_global<int> own{20};

static void add_to(oneapi::device_global<int> &variable, int amount) { variable.get() += amount; }

void run_in_other_file(sycl::queue &queue) {
  queue.single_task<class other_file>([] {
    add_to(total, own);
    add_to(own, 1);
    add_to(everywhere, 1);
  });
}

SYCL_EXTERNAL int take_other_own() { return own; }
