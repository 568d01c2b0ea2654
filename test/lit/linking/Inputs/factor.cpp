#include <sycl/sycl.hpp>

namespace physics {
SYCL_EXTERNAL int factor() { return FACTOR; }
} // namespace physics
