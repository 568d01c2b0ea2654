// The kinds of information descriptor. As templates, they cost a compile nothing until used.
#pragma once

#include <sycl/device.hpp>
#include <sycl/range.hpp>

#include <cstdint>

namespace sycl::detail {

inline const falx_device_facts &facts_of(const device &subject) {
  return *falx_device_describe(impl::of(subject));
}
inline const falx_platform_facts &facts_of(const platform &subject) {
  return *falx_platform_describe(impl::of(subject));
}

inline std::uint64_t query(const device &subject, falx_query question) {
  std::uint64_t answer = 0;
  check(falx_device_query(impl::of(subject), question, &answer));
  return answer;
}

/// A field of the device's or the platform's facts.
template <typename T, auto Field> struct fact {
  using return_type = T;
  template <typename Subject> static T get(const Subject &subject) {
    return T(facts_of(subject).*Field);
  }
};

/// A device's fact that is a list of words.
template <auto Field, char Separator> struct words_fact {
  using return_type = std::vector<std::string>;
  template <typename List = return_type> static List get(const device &subject) {
    return split<List>(facts_of(subject).*Field, Separator);
  }
};

/// A value that is the same for every device.
template <typename T, T Value> struct fixed {
  using return_type = T;
  template <typename Subject> static T get(const Subject &) { return Value; }
};

template <typename T, T... Values> struct fixed_list {
  using return_type = std::vector<T>;
  template <typename Subject> static return_type get(const Subject &) { return {Values...}; }
};

template <aspect Feature> struct has_aspect {
  using return_type = bool;
  static bool get(const device &subject) { return subject.has(Feature); }
};

template <typename T> struct opencl_only {
  using return_type = T;
  static T get(const device &) {
    raise(errc::invalid, "get_info: this descriptor applies only to OpenCL devices");
  }
};

/// Asked of the driver each time.
template <typename T, falx_query Question> struct live_fact {
  using return_type = T;
  static T get(const device &subject) { return T(query(subject, Question)); }
};

/// Work-items already fill the SIMD lanes, so vector types gain nothing beyond wide loads.
using vector_width = fixed<std::uint32_t, 1>;

/// No device has images.
template <typename T> using image_limit = fixed<T, 0>;

using all_memory_orders =
    fixed_list<memory_order, memory_order::relaxed, memory_order::acquire, memory_order::release,
               memory_order::acq_rel, memory_order::seq_cst>;
using all_memory_scopes =
    fixed_list<memory_scope, memory_scope::work_item, memory_scope::sub_group,
               memory_scope::work_group, memory_scope::device, memory_scope::system>;

} // namespace sycl::detail
