// What the accessors of a buffer share: the accessed box, and the runtime's record of it.
#pragma once

#include <sycl/buffer.hpp>
#include <sycl/detail/accessor_view.hpp>

namespace sycl {
namespace property {
struct no_init : detail::basic_property<no_init, detail::property_id::no_init> {};
} // namespace property

inline constexpr property::no_init no_init{};

namespace detail {

/// Holds a reference on the host. A kernel's copy is bytes.
struct accessor_slot : falx_accessor_slot {
  accessor_slot() : falx_accessor_slot{} {}
#ifndef __SYCL_DEVICE_ONLY__
  accessor_slot(const accessor_slot &other) noexcept : falx_accessor_slot(other) {
    if (access)
      falx_retain(access);
  }
  accessor_slot(accessor_slot &&other) noexcept : falx_accessor_slot(other) {
    other.access = nullptr;
  }
  accessor_slot &operator=(accessor_slot other) noexcept {
    std::swap<falx_accessor_slot>(*this, other);
    return *this;
  }
  ~accessor_slot() {
    if (access)
      falx_release(access);
  }
#endif
};

template <typename U, typename T>
using if_elements_of = std::enable_if_t<std::is_same_v<U, T> || std::is_same_v<const U, T>>;

/// A buffer of T or of non-const T, with any allocator.
template <typename T, int Rank> struct buffer_ref {
  template <typename U, typename A, typename = if_elements_of<U, T>>
  buffer_ref(buffer<U, Rank, A> &source) : object(impl::of(source)), size(source.get_range()) {}

  falx_buffer *object;
  range<Rank> size;
};

template <typename T, access_mode Mode>
using accessed_type = std::conditional_t<Mode == access_mode::read, const T, T>;

/// Whether an accessor converts to a read-only one of the same elements.
template <typename From, access_mode FromMode, typename To, access_mode ToMode>
inline constexpr bool converts_to_read_only =
    ToMode == access_mode::read && std::is_same_v<const From, const To> &&
    (FromMode == access_mode::read || FromMode == access_mode::read_write);

constexpr std::uint32_t access_flags(access_mode mode) {
  switch (mode) {
  case access_mode::read:
    return FALX_ACCESS_READ;
  case access_mode::write:
    return FALX_ACCESS_WRITE;
  case access_mode::discard_write:
    return FALX_ACCESS_WRITE | FALX_ACCESS_NO_INIT;
  case access_mode::discard_read_write:
    return FALX_ACCESS_READ | FALX_ACCESS_WRITE | FALX_ACCESS_NO_INIT;
  default:
    return FALX_ACCESS_READ | FALX_ACCESS_WRITE;
  }
}

/// An accessor's state, whatever its element type.
template <int Rank> struct buffer_box {
  accessor_slot slot;
  range<Rank> extent, whole;
  id<Rank> offset;
  /// A set of falx_access_flag. Kernels ask for it too, and cannot ask the runtime.
  std::uint32_t flags = 0;

  /// `on_host` makes a host accessor, and blocks.
  void open(falx_buffer *source, std::size_t element, const property_list &list, bool on_host) {
    if (list.has_property<property::no_init>()) {
      if (!(flags & FALX_ACCESS_WRITE))
        raise(errc::invalid, "accessor: no_init would discard the data that a read-only accessor "
                             "reads; drop no_init, or use a writing mode");
      flags |= FALX_ACCESS_NO_INIT;
    }
    const falx_region region = to_region(element);
    check(on_host ? falx_access_create_host(source, &region, flags, &slot.access, &slot.data)
                  : falx_access_create(source, &region, flags, &slot.access));
  }

  falx_region to_region(std::size_t element) const {
    for (int i = 0; i < Rank; ++i)
      if (extent[i] > whole[i] || offset[i] > whole[i] - extent[i])
        raise(errc::invalid, "accessor: the offset and range reach outside the buffer; reduce them "
                             "to fit buffer::get_range()");
    falx_region region = {{0, 0, 0}, {1, 1, 1}, whole[Rank - 1] * element, 0};
    region.slice_pitch = region.row_pitch * (Rank > 1 ? whole[Rank > 1 ? Rank - 2 : 0] : 1);
    to_axes(offset, region.offset);
    to_axes(extent, region.extent);
    region.offset[0] *= element;
    region.extent[0] *= element;
    return region;
  }

  bool has_flag(falx_access_flag flag) const { return (flags & flag) != 0; }

  property_list properties() const {
    return impl::make<property_list>(has_flag(FALX_ACCESS_NO_INIT) ? property::no_init::bit : 0);
  }
};

/// `OnHost` is for host accessors. The others are read in kernels and in host tasks.
template <typename Derived, typename DataT, int Dimensions, access_mode Mode, bool OnHost>
class buffer_view
    : public accessor_view<
          Derived, accessed_type<DataT, Mode>, Dimensions,
          elements_for<accessed_type<DataT, Mode>, Mode, access::address_space::global_space>,
          OnHost && Dimensions <= 1>,
      public with_properties<Derived> {
  static_assert(!std::is_const_v<DataT> || Mode == access_mode::read,
                "an accessor of const elements must have access_mode::read");
  using element = accessed_type<DataT, Mode>;

public:
  id<rank<Dimensions>> get_offset() const { return box.offset; }

protected:
  using source = buffer_ref<DataT, rank<Dimensions>>;
  using range_type = only_if<(Dimensions > 0), range<rank<Dimensions>>>;
  using id_type = id<rank<Dimensions>>;

  buffer_view() = default;
  explicit buffer_view(const buffer_box<rank<Dimensions>> &other) : box(other) {}

  buffer_view(source from, range<rank<Dimensions>> size, id_type offset, const property_list &list,
              std::uint32_t extra_flags = 0)
      : box{{}, size, from.size, offset, access_flags(Mode) | extra_flags} {
    box.open(from.object, sizeof(DataT), list, OnHost);
  }

  /// What an accessor without a range reaches.
  static range<rank<Dimensions>> all_of(const source &from) {
    if constexpr (Dimensions == 0)
      return from.size[0] == 0 ? 0 : 1;
    else
      return from.size;
  }

  /// The first element of the buffer, whatever the offset.
  element *base() const {
#ifndef __SYCL_DEVICE_ONLY__
    if (!OnHost && box.slot.access)
      return static_cast<element *>(falx_access_task_data(box.slot.access));
#endif
    return static_cast<element *>(box.slot.data);
  }

  buffer_box<rank<Dimensions>> box;

private:
  friend impl;
  friend with_properties<Derived>;
  template <typename, typename, int, typename, bool> friend class accessor_view;

  falx_access *object() const noexcept { return box.slot.access; }
  falx_access *&counted() noexcept { return box.slot.access; }
  property_list properties() const { return box.properties(); }
  element *origin() const { return base() + linearize(box.offset, box.whole); }
  const auto &accessed() const { return box.extent; }
  const auto &allocated() const { return box.whole; }
};

// Deduction guides take any arguments after the buffer, and look among them for a tag.

struct any_argument {
  template <typename... Args> any_argument(const Args &...);
};

template <typename T, typename... Args>
struct tag_among : mode_target_tag_t<default_mode<T>, target::device> {};
template <typename T, typename First, typename... Rest>
struct tag_among<T, First, Rest...> : tag_among<T, Rest...> {};
template <typename T, access_mode Mode, target Target, typename... Rest>
struct tag_among<T, mode_target_tag_t<Mode, Target>, Rest...> : mode_target_tag_t<Mode, Target> {};

} // namespace detail
} // namespace sycl
