// Memory that the work-items of a work-group share.
#pragma once

#include <sycl/accessor.hpp>

namespace sycl {
namespace detail {

/// Gives each local accessor an identity, which its offset alone is not.
inline std::uint64_t next_local_serial() {
  static std::uint64_t last = 0;
  return __atomic_add_fetch(&last, 1, __ATOMIC_RELAXED);
}

template <int Rank> struct local_box {
  falx_local_slot slot = {};
  range<Rank> extent;
  std::uint64_t serial = 0;
};

template <typename Derived, typename DataT, int Dimensions, access_mode Mode>
class local_view
    : public accessor_view<Derived, DataT, Dimensions,
                           elements_for<DataT, Mode, access::address_space::local_space>, true>,
      public with_properties<Derived> {
  static_assert(alignof(DataT) <= local_memory_alignment,
                "local memory is aligned to at most 256 bytes");

public:
  template <access::decorated IsDecorated>
  using accessor_ptr = multi_ptr<DataT, access::address_space::local_space, IsDecorated>;

  template <access::decorated IsDecorated>
  accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(origin());
  }
  accessor_ptr<access::decorated::legacy> get_pointer() const noexcept {
    return get_multi_ptr<access::decorated::legacy>();
  }

protected:
  using range_type = only_if<(Dimensions > 0), range<rank<Dimensions>>>;
  using scalar_handler = only_if<Dimensions == 0, handler, 1>;

  local_view() = default;
  explicit local_view(const local_box<rank<Dimensions>> &other) : box(other) {}
  local_view(range<rank<Dimensions>> size, handler &group)
      : box{impl::of(group)->reserve_local(byte_count(size, sizeof(DataT)), alignof(DataT)), size,
            next_local_serial()} {}

  DataT *origin() const {
#ifdef __SYCL_DEVICE_ONLY__
    // The mask changes nothing, but shows the compiler the alignment.
    const std::uint32_t offset = box.slot.offset & -local_accessor_alignment;
    void *const address = static_cast<char *>(__falx_local_memory()) + offset;
    return static_cast<DataT *>(is_checked ? __falx_mark_array(address, box.slot.size) : address);
#else
    return nullptr;
#endif
  }

  local_box<rank<Dimensions>> box;

private:
  friend impl;
  friend with_properties<Derived>;
  template <typename, typename, int, typename, bool> friend class accessor_view;

  std::uint64_t object() const noexcept { return box.serial; }
  property_list properties() const { return {}; }
  const auto &accessed() const { return box.extent; }
  const auto &allocated() const { return box.extent; }
};

} // namespace detail

template <typename DataT, int Dimensions>
class local_accessor : public detail::local_view<local_accessor<DataT, Dimensions>, DataT,
                                                 Dimensions, access_mode::read_write> {
  using view = typename local_accessor::local_view;

public:
  local_accessor() = default;
  local_accessor(typename view::scalar_handler &group, const property_list & = {})
      : view(1, group) {}
  local_accessor(typename view::range_type size, handler &group, const property_list & = {})
      : view(size, group) {}

  template <typename U, std::enable_if_t<std::is_same_v<const U, DataT>, int> = 0>
  local_accessor(const local_accessor<U, Dimensions> &other) : view(other.box) {}

  const local_accessor &operator=(const typename view::assigned &value) const {
    *this->origin() = value;
    return *this;
  }

private:
  template <typename, int> friend class local_accessor;
};

/// The local accessor of SYCL 1.2.1.
template <typename DataT, int Dimensions, access_mode AccessMode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, AccessMode, target::local, IsPlaceholder>
    : public detail::local_view<
          accessor<DataT, Dimensions, AccessMode, target::local, IsPlaceholder>, DataT, Dimensions,
          AccessMode> {
  using view = typename accessor::local_view;

public:
  accessor(typename view::scalar_handler &group, const property_list & = {}) : view(1, group) {}
  accessor(typename view::range_type size, handler &group, const property_list & = {})
      : view(size, group) {}
};

} // namespace sycl

template <typename T, int D>
struct std::hash<sycl::local_accessor<T, D>>
    : sycl::detail::reference_hash<sycl::local_accessor<T, D>> {};
