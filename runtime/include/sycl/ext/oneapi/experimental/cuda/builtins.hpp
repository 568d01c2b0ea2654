// The `ldg` of code that was ported from CUDA. It is an ordinary load, on every device.
#pragma once

#include <sycl/sycl.hpp>

namespace sycl::ext::oneapi::experimental::cuda {

template <typename Value> Value ldg(const Value *address) { return *address; }

} // namespace sycl::ext::oneapi::experimental::cuda
