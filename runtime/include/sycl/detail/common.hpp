// DPC++ has a header of this name, which programs include.
#include <sycl/sycl.hpp>
