// Other names for the scalar types.
#pragma once

#include <sycl/half.hpp>

#include <cstdint>

namespace sycl {

using byte = std::uint8_t;

// The short names of SYCL 1.2.1.
using schar = signed char;
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
using longlong = long long;
using ulonglong = unsigned long long;

namespace opencl {
using cl_bool = bool;
using cl_char = std::int8_t;
using cl_uchar = std::uint8_t;
using cl_short = std::int16_t;
using cl_ushort = std::uint16_t;
using cl_int = std::int32_t;
using cl_uint = std::uint32_t;
using cl_long = std::int64_t;
using cl_ulong = std::uint64_t;
using cl_half = half;
using cl_float = float;
using cl_double = double;
} // namespace opencl

using namespace opencl; // SYCL 1.2.1 had them here.

} // namespace sycl
