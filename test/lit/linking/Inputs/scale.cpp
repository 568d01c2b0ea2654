#include <sycl/sycl.hpp>

namespace physics {
SYCL_EXTERNAL int factor();
} // namespace physics

SYCL_EXTERNAL int scale(int value) { return value * physics::factor(); }
