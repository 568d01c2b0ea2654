// The built-in functions, for the host and for kernels.
#pragma once

#include <sycl/builtins/common.hpp>
#include <sycl/builtins/geometric.hpp>
#include <sycl/builtins/integer.hpp>
#include <sycl/builtins/math.hpp>
#include <sycl/builtins/native.hpp>
#include <sycl/builtins/relational.hpp>
