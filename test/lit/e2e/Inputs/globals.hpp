#pragma once

#include <sycl/sycl.hpp>

namespace oneapi = sycl::ext::oneapi::experimental;

SYCL_EXTERNAL extern oneapi::device_global<int> total;
inline oneapi::device_global<int> everywhere{4};

void run_in_other_file(sycl::queue &queue);
SYCL_EXTERNAL int take_other_own();
