// Selectors by aspect, and the selector classes of SYCL 1.2.1.
#pragma once

#include <sycl/device.hpp>

#include <cstdint>

namespace sycl {
namespace detail {

/// Bit i of each set is the aspect with value i.
struct aspect_filter {
  std::uint64_t wanted = 0, denied = 0;

  static constexpr std::uint64_t bit(aspect feature) {
    return std::uint64_t(1) << static_cast<unsigned>(feature);
  }

  int operator()(const device &candidate) const {
    for (unsigned i = 0; i < 64; ++i) {
      const std::uint64_t each = bit(aspect(i));
      if ((wanted | denied) & each && (candidate.has(aspect(i)) ? denied : wanted) & each)
        return -1;
    }
    return default_selector_v(candidate);
  }
};

} // namespace detail

template <typename List = std::vector<aspect>, typename = typename List::value_type>
detail::aspect_filter aspect_selector(const List &aspect_list, const List &deny_list = {}) {
  detail::aspect_filter filter;
  for (aspect each : aspect_list)
    filter.wanted |= filter.bit(each);
  for (aspect each : deny_list)
    filter.denied |= filter.bit(each);
  return filter;
}

template <typename... Rest> detail::aspect_filter aspect_selector(aspect first, Rest... rest) {
  return {(detail::aspect_filter::bit(first) | ... | detail::aspect_filter::bit(rest))};
}

template <aspect... Aspects> detail::aspect_filter aspect_selector() {
  return {(detail::aspect_filter::bit(Aspects) | ... | 0)};
}

class device_selector {
public:
  virtual ~device_selector() = default;
  virtual int operator()(const device &candidate) const = 0;
  device select_device() const { return device(*this); }
};

namespace detail {
template <int (*Score)(const device &)> struct selector_class : device_selector {
  int operator()(const device &candidate) const override { return Score(candidate); }
};
} // namespace detail

using default_selector = detail::selector_class<default_selector_v>;
using cpu_selector = detail::selector_class<cpu_selector_v>;
using gpu_selector = detail::selector_class<gpu_selector_v>;
using accelerator_selector = detail::selector_class<accelerator_selector_v>;

} // namespace sycl
