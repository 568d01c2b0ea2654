// Access to a buffer from a command.
#pragma once

#include <sycl/detail/buffer_view.hpp>
#include <sycl/device_copyable.hpp>
#include <sycl/handler.hpp>

namespace sycl {

template <typename DataT, int Dimensions, access_mode AccessMode, target AccessTarget,
          access::placeholder IsPlaceholder>
class accessor : public detail::buffer_view<
                     accessor<DataT, Dimensions, AccessMode, AccessTarget, IsPlaceholder>, DataT,
                     Dimensions, AccessMode, false> {
  using view = typename accessor::buffer_view;
  using typename view::assigned;
  using typename view::id_type;
  using typename view::range_type;
  using typename view::source;
  using tag = mode_target_tag_t<AccessMode, AccessTarget>;

public:
  using typename view::value_type;

  template <access::decorated IsDecorated>
  using accessor_ptr = multi_ptr<value_type, access::address_space::global_space, IsDecorated>;

  accessor() = default;

  // Placeholders, which a command group names through handler::require.

  accessor(source from, const property_list &list = {})
      : view(from, view::all_of(from), {}, list, FALX_ACCESS_PLACEHOLDER) {}
  /// Lets a buffer convert implicitly, which by way of `source` would be two conversions.
  template <typename U, typename A, typename = detail::if_elements_of<U, DataT>>
  accessor(buffer<U, detail::rank<Dimensions>, A> &from) : accessor(from, property_list()) {}
  accessor(source from, tag, const property_list &list = {}) : accessor(from, list) {}
  accessor(source from, range_type size, const property_list &list = {})
      : accessor(from, size, id_type(), list) {}
  accessor(source from, range_type size, tag, const property_list &list = {})
      : accessor(from, size, list) {}
  accessor(source from, range_type size, id_type offset, const property_list &list = {})
      : view(from, size, offset, list, FALX_ACCESS_PLACEHOLDER) {}
  accessor(source from, range_type size, id_type offset, tag, const property_list &list = {})
      : accessor(from, size, offset, list) {}

  // Accessors that `group` requires.

  accessor(source from, handler &group, const property_list &list = {})
      : view(from, view::all_of(from), {}, list) {
    group.require(*this);
  }
  accessor(source from, handler &group, tag, const property_list &list = {})
      : accessor(from, group, list) {}
  accessor(source from, handler &group, range_type size, const property_list &list = {})
      : accessor(from, group, size, id_type(), list) {}
  accessor(source from, handler &group, range_type size, tag, const property_list &list = {})
      : accessor(from, group, size, list) {}
  accessor(source from, handler &group, range_type size, id_type offset,
           const property_list &list = {})
      : view(from, size, offset, list) {
    group.require(*this);
  }
  accessor(source from, handler &group, range_type size, id_type offset, tag,
           const property_list &list = {})
      : accessor(from, group, size, offset, list) {}

  template <typename U, access_mode Mode, access::placeholder Placeholder,
            std::enable_if_t<detail::converts_to_read_only<U, Mode, DataT, AccessMode> ||
                                 (std::is_same_v<U, DataT> && Mode == AccessMode),
                             int> = 0>
  accessor(const accessor<U, Dimensions, Mode, AccessTarget, Placeholder> &other)
      : view(other.box) {}

  const accessor &operator=(const assigned &value) const {
    *this->base() = value;
    return *this;
  }

  bool is_placeholder() const { return this->box.has_flag(FALX_ACCESS_PLACEHOLDER); }

  auto get_pointer() const noexcept {
    if constexpr (AccessTarget == target::host_task)
      return this->base();
    else if constexpr (AccessTarget == target::constant_buffer)
      return multi_ptr<DataT, access::address_space::constant_space>(
          const_cast<DataT *>(this->base()));
    else
      return get_multi_ptr<access::decorated::legacy>();
  }

  template <access::decorated IsDecorated>
  accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->base());
  }

private:
  template <typename, int, access_mode, target, access::placeholder> friend class accessor;
};

template <typename T, int D, typename A, typename Arg1 = detail::any_argument,
          typename Arg2 = detail::any_argument, typename Arg3 = detail::any_argument,
          typename Arg4 = detail::any_argument, typename Arg5 = detail::any_argument,
          typename Tag = detail::tag_among<T, Arg1, Arg2, Arg3, Arg4>>
accessor(buffer<T, D, A> &, const Arg1 & = {}, const Arg2 & = {}, const Arg3 & = {},
         const Arg4 & = {}, const Arg5 & = {}) -> accessor<T, D, Tag::mode, Tag::place>;

template <typename T, int Dimensions, typename AllocatorT>
template <typename... Args>
auto buffer<T, Dimensions, AllocatorT>::get_access(Args &&...args) {
  return accessor(*this, std::forward<Args>(args)...);
}

template <typename T, int D, access_mode Mode, target Target, access::placeholder Placeholder>
struct is_property_of<property::no_init, accessor<T, D, Mode, Target, Placeholder>>
    : std::true_type {};

template <typename T, int D, access_mode Mode, target Target, access::placeholder Placeholder>
struct is_device_copyable<accessor<T, D, Mode, Target, Placeholder>>
    : std::bool_constant<Target != target::host_buffer && Target != target::host_task> {};

} // namespace sycl

template <typename T, int D, sycl::access_mode M, sycl::target G, sycl::access::placeholder P>
struct std::hash<sycl::accessor<T, D, M, G, P>>
    : sycl::detail::reference_hash<sycl::accessor<T, D, M, G, P>> {};
