// sycl_ext_oneapi_matrix.
#pragma once

#include <sycl/ext/oneapi/matrix/joint_matrix.hpp>
#include <sycl/ext/oneapi/matrix/queries.hpp>
