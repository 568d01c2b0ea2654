// Access to a buffer from the host. A constructor blocks until the data is there.
#pragma once

#include <sycl/accessor.hpp>

namespace sycl {

template <typename DataT, int Dimensions, access_mode AccessMode>
class host_accessor : public detail::buffer_view<host_accessor<DataT, Dimensions, AccessMode>,
                                                 DataT, Dimensions, AccessMode, true> {
  using view = typename host_accessor::buffer_view;
  using typename view::assigned;
  using typename view::id_type;
  using typename view::range_type;
  using typename view::source;
  using tag = mode_tag_t<AccessMode>;

public:
  host_accessor() = default;

  host_accessor(source from, const property_list &list = {})
      : view(from, view::all_of(from), {}, list) {}
  /// Lets a buffer convert implicitly, which by way of `source` would be two conversions.
  template <typename U, typename A, typename = detail::if_elements_of<U, DataT>>
  host_accessor(buffer<U, detail::rank<Dimensions>, A> &from)
      : host_accessor(from, property_list()) {}
  host_accessor(source from, tag, const property_list &list = {}) : host_accessor(from, list) {}
  host_accessor(source from, range_type size, const property_list &list = {})
      : view(from, size, {}, list) {}
  host_accessor(source from, range_type size, tag, const property_list &list = {})
      : view(from, size, {}, list) {}
  host_accessor(source from, range_type size, id_type offset, const property_list &list = {})
      : view(from, size, offset, list) {}
  host_accessor(source from, range_type size, id_type offset, tag, const property_list &list = {})
      : view(from, size, offset, list) {}

  template <typename U, access_mode Mode,
            std::enable_if_t<detail::converts_to_read_only<U, Mode, DataT, AccessMode>, int> = 0>
  host_accessor(const host_accessor<U, Dimensions, Mode> &other) : view(other.box) {}

  const host_accessor &operator=(const assigned &value) const {
    *this->base() = value;
    return *this;
  }

  typename view::value_type *get_pointer() const noexcept { return this->base(); }

private:
  template <typename, int, access_mode> friend class host_accessor;
};

template <typename T, int D, typename A, typename Arg1 = detail::any_argument,
          typename Arg2 = detail::any_argument, typename Arg3 = detail::any_argument,
          typename Arg4 = detail::any_argument>
host_accessor(buffer<T, D, A> &, const Arg1 & = {}, const Arg2 & = {}, const Arg3 & = {},
              const Arg4 & = {})
    -> host_accessor<T, D, detail::tag_among<T, Arg1, Arg2, Arg3>::mode>;

template <typename T, int Dimensions, typename AllocatorT>
template <typename... Args>
auto buffer<T, Dimensions, AllocatorT>::get_host_access(Args &&...args) {
  return host_accessor(*this, std::forward<Args>(args)...);
}

template <typename T, int D, access_mode Mode>
struct is_property_of<property::no_init, host_accessor<T, D, Mode>> : std::true_type {};

template <typename T, int D, access_mode Mode>
struct is_device_copyable<host_accessor<T, D, Mode>> : std::false_type {};

/// The host accessor of SYCL 1.2.1.
template <typename DataT, int Dimensions, access_mode AccessMode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, AccessMode, target::host_buffer, IsPlaceholder>
    : public host_accessor<DataT, Dimensions, AccessMode> {
public:
  using host_accessor<DataT, Dimensions, AccessMode>::host_accessor;
  using host_accessor<DataT, Dimensions, AccessMode>::operator=;

  accessor() = default;
  accessor(const host_accessor<DataT, Dimensions, AccessMode> &other)
      : host_accessor<DataT, Dimensions, AccessMode>(other) {}

  bool is_placeholder() const { return false; }
};

/// Programs written for DPC++ say `accessor view = data.get_host_access()`.
template <typename T, int D, access_mode Mode>
accessor(const host_accessor<T, D, Mode> &) -> accessor<T, D, Mode, target::host_buffer>;

} // namespace sycl

template <typename T, int D, sycl::access_mode Mode>
struct std::hash<sycl::host_accessor<T, D, Mode>>
    : sycl::detail::reference_hash<sycl::host_accessor<T, D, Mode>> {};
