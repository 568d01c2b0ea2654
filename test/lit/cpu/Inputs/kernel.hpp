// For kernels that are written straight on the builtins, and so compile in a few milliseconds.
#pragma once

#include <sycl/detail/device_builtins.hpp>

using namespace sycl::detail;
using std::size_t;

#define KERNEL(name, arguments) extern "C" [[clang::device_kernel]] void name(const arguments a)
