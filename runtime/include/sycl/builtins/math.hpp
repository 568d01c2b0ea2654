// The maths functions of full precision.
#pragma once

#include <sycl/builtins/exponential.hpp>
#include <sycl/builtins/floating_point.hpp>
#include <sycl/builtins/trigonometric.hpp>
#include <sycl/builtins/two_results.hpp>
