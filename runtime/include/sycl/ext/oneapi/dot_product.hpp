// sycl_ext_oneapi_dot_accumulate: the dot product of four bytes, added to an int.
#pragma once

#include <sycl/vec.hpp>

namespace sycl::ext::oneapi {

/// Wraps round, as the GPUs' instructions do.
template <typename A, typename B,
          std::enable_if_t<sizeof(A) == 1 && sizeof(B) == 1 && std::is_integral_v<A> &&
                               std::is_integral_v<B>,
                           int> = 0>
std::int32_t dot_acc(vec<A, 4> a, vec<B, 4> b, std::int32_t c) {
  std::uint32_t sum = c;
  FALX_FOR_EACH_ELEMENT(i, 4)
    sum += a[i] * b[i];
  return std::int32_t(sum);
}

// A word holds four bytes that are signed if it is.
inline std::int32_t dot_acc(std::int32_t a, std::int32_t b, std::int32_t c) {
  return dot_acc(sycl::bit_cast<char4>(a), sycl::bit_cast<char4>(b), c);
}
inline std::int32_t dot_acc(std::int32_t a, std::uint32_t b, std::int32_t c) {
  return dot_acc(sycl::bit_cast<char4>(a), sycl::bit_cast<uchar4>(b), c);
}
inline std::int32_t dot_acc(std::uint32_t a, std::int32_t b, std::int32_t c) {
  return dot_acc(sycl::bit_cast<uchar4>(a), sycl::bit_cast<char4>(b), c);
}
inline std::int32_t dot_acc(std::uint32_t a, std::uint32_t b, std::int32_t c) {
  return dot_acc(sycl::bit_cast<uchar4>(a), sycl::bit_cast<uchar4>(b), c);
}

} // namespace sycl::ext::oneapi
