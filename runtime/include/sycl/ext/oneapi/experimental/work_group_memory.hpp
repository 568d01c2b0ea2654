// sycl_ext_oneapi_work_group_memory: local memory that a kernel uses as it would a variable.
#pragma once

#include <sycl/ext/oneapi/experimental/properties.hpp>
#include <sycl/local_accessor.hpp>

namespace sycl::ext::oneapi::experimental {

struct indeterminate_t {};
inline constexpr indeterminate_t indeterminate;

template <typename DataT, typename PropertyListT = empty_properties_t> class work_group_memory {
  static_assert(std::is_same_v<PropertyListT, empty_properties_t>,
                "work_group_memory takes no properties");
  static constexpr bool is_unbounded = std::is_array_v<DataT> && std::extent_v<DataT> == 0;

  /// The elements of an unbounded array, or else the whole object.
  using part = std::conditional_t<is_unbounded, std::remove_extent_t<DataT>, DataT>;
  struct storage {
    alignas(part) unsigned char bytes[sizeof(part)];
  };

public:
  using value_type = std::remove_all_extents_t<DataT>;

  work_group_memory(const indeterminate_t &) {}
  template <bool Unbounded = is_unbounded, std::enable_if_t<!Unbounded, int> = 0>
  work_group_memory(handler &group) : parts(1, group) {}
  template <bool Unbounded = is_unbounded, std::enable_if_t<Unbounded, int> = 0>
  work_group_memory(std::size_t count, handler &group) : parts(count, group) {}

  operator DataT &() const { return *&*this; }
  DataT *operator&() const { return reinterpret_cast<DataT *>(start()); }

  const work_group_memory &
  operator=(const sycl::detail::only_if<!std::is_array_v<DataT>, DataT> &value) const {
    *&*this = value;
    return *this;
  }

  template <access::decorated IsDecorated = access::decorated::no>
  local_ptr<value_type, IsDecorated> get_multi_ptr() const {
    return local_ptr<value_type, IsDecorated>(reinterpret_cast<value_type *>(start()));
  }

private:
  storage *start() const { return parts.template get_multi_ptr<access::decorated::no>().get(); }

  local_accessor<storage> parts;
};

} // namespace sycl::ext::oneapi::experimental
