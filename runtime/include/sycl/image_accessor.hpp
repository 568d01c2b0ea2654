// Access to the pixels of images.
#pragma once

#include <sycl/host_accessor.hpp>
#include <sycl/image.hpp>
#include <sycl/vec.hpp>

namespace sycl {
namespace detail {

template <access_mode Mode, image_target Target>
using image_bytes = accessor<std::byte, 1, Mode,
                             Target == image_target::device ? target::device : target::host_task>;

/// What the four accessors share. `Bytes` is an accessor to the image's buffer.
template <typename DataT, int Dimensions, access_mode Mode, typename Bytes>
class image_view : public by_reference<image_view<DataT, Dimensions, Mode, Bytes>> {
  using data = std::remove_const_t<DataT>;

public:
  using value_type = std::conditional_t<Mode == access_mode::read, const DataT, DataT>;
  using reference = value_type &;
  using const_reference = const DataT &;

  std::size_t size() const noexcept { return layout.extent.size(); }

  template <typename Property> bool has_property() const noexcept {
    return bytes.template has_property<Property>();
  }
  template <typename Property> Property get_property() const {
    return bytes.template get_property<Property>();
  }

  /// An unsampled image takes integer coordinates, and a sampled one floating-point ones.
  template <typename CoordT> data read(const CoordT &coords) const noexcept {
    static_assert(Mode != access_mode::write, "a write-only image accessor cannot read");
    const auto point = spread(coords);
    color pixel;
    if constexpr (std::is_integral_v<element_t<CoordT>>)
      pixel = layout.load(bytes.get_pointer(), point.data);
    else
      pixel = layout.sample(bytes.get_pointer(), sampler, point.data);
    data result;
    for (int i = 0; i < 4; ++i)
      result[i] = element_t<data>(pixel.channel[i]);
    return result;
  }

  template <typename CoordT> void write(const CoordT &coords, const DataT &value) const {
    static_assert(Mode != access_mode::read, "a read-only image accessor cannot write");
    layout.store(bytes.get_pointer(), spread(coords).data,
                 {{double(value[0]), double(value[1]), double(value[2]), double(value[3])}});
  }

protected:
  /// `args` are the handler, if any, and the properties.
  template <typename AllocatorT, typename... Args>
  image_view(unsampled_image<Dimensions, AllocatorT> &image, Args &...args)
      : layout(image.layout), bytes(image.bytes, args...) {}
  template <typename AllocatorT, typename... Args>
  image_view(sampled_image<Dimensions, AllocatorT> &image, Args &...args)
      : layout(image.layout), sampler(image.sampler), bytes(image.bytes, args...) {}
  template <typename Other>
  image_view(const image_view<Other, Dimensions, Mode, Bytes> &other)
      : layout(other.layout), sampler(other.sampler), bytes(other.bytes) {}

  template <image_target Target> static handler &if_supported(handler &group) {
    if (Target == image_target::device)
      raise(errc::feature_not_supported, "this device lacks aspect::image; keep the pixels in a "
                                         "buffer, or use image_target::host_task");
    return group;
  }

private:
  friend impl;
  template <typename, int, access_mode, typename> friend class image_view;
  auto object() const noexcept { return impl::of(bytes); }
  falx_access *&counted() noexcept { return impl::reference_in(bytes); }

  template <typename CoordT> static auto spread(const CoordT &coords) {
    struct {
      std::conditional_t<std::is_integral_v<element_t<CoordT>>, long, double> data[Dimensions];
    } point;
    if constexpr (Dimensions == 1)
      point.data[0] = coords;
    else
      for (int i = 0; i < Dimensions; ++i)
        point.data[i] = coords[i];
    return point;
  }

  image_layout<Dimensions> layout;
  image_sampler sampler = {};
  Bytes bytes;
};

/// Read-only accessors convert between const and plain pixel types.
template <typename From, typename To, access_mode Mode = access_mode::read>
using if_same_pixels =
    std::enable_if_t<Mode == access_mode::read && std::is_same_v<const From, const To>, int>;

} // namespace detail

template <typename DataT, int Dimensions, access_mode AccessMode, image_target AccessTarget>
class unsampled_image_accessor
    : public detail::image_view<DataT, Dimensions, AccessMode,
                                detail::image_bytes<AccessMode, AccessTarget>> {
  using view = typename unsampled_image_accessor::image_view;

public:
  template <typename AllocatorT>
  unsampled_image_accessor(unsampled_image<Dimensions, AllocatorT> &image, handler &group,
                           const property_list &list = {})
      : view(image, view::template if_supported<AccessTarget>(group), list) {}
  template <typename U, detail::if_same_pixels<U, DataT, AccessMode> = 0>
  unsampled_image_accessor(
      const unsampled_image_accessor<U, Dimensions, AccessMode, AccessTarget> &other)
      : view(other) {}
};

template <typename DataT, int Dimensions, access_mode AccessMode>
class host_unsampled_image_accessor
    : public detail::image_view<DataT, Dimensions, AccessMode,
                                host_accessor<std::byte, 1, AccessMode>> {
  using view = typename host_unsampled_image_accessor::image_view;

public:
  template <typename AllocatorT>
  host_unsampled_image_accessor(unsampled_image<Dimensions, AllocatorT> &image,
                                const property_list &list = {})
      : view(image, list) {}
  template <typename U, detail::if_same_pixels<U, DataT, AccessMode> = 0>
  host_unsampled_image_accessor(
      const host_unsampled_image_accessor<U, Dimensions, AccessMode> &other)
      : view(other) {}
};

template <typename DataT, int Dimensions, image_target AccessTarget>
class sampled_image_accessor
    : public detail::image_view<DataT, Dimensions, access_mode::read,
                                detail::image_bytes<access_mode::read, AccessTarget>> {
  using view = typename sampled_image_accessor::image_view;

public:
  template <typename AllocatorT>
  sampled_image_accessor(sampled_image<Dimensions, AllocatorT> &image, handler &group,
                         const property_list &list = {})
      : view(image, view::template if_supported<AccessTarget>(group), list) {}
  template <typename U, detail::if_same_pixels<U, DataT> = 0>
  sampled_image_accessor(const sampled_image_accessor<U, Dimensions, AccessTarget> &other)
      : view(other) {}
};

template <typename DataT, int Dimensions>
class host_sampled_image_accessor
    : public detail::image_view<DataT, Dimensions, access_mode::read,
                                host_accessor<std::byte, 1, access_mode::read>> {
  using view = typename host_sampled_image_accessor::image_view;

public:
  template <typename AllocatorT>
  host_sampled_image_accessor(sampled_image<Dimensions, AllocatorT> &image,
                              const property_list &list = {})
      : view(image, list) {}
  template <typename U, detail::if_same_pixels<U, DataT> = 0>
  host_sampled_image_accessor(const host_sampled_image_accessor<U, Dimensions> &other)
      : view(other) {}
};

template <typename T, int D, access_mode Mode, image_target Target>
struct is_property_of<property::no_init, unsampled_image_accessor<T, D, Mode, Target>>
    : std::true_type {};
template <typename T, int D, access_mode Mode>
struct is_property_of<property::no_init, host_unsampled_image_accessor<T, D, Mode>>
    : std::true_type {};

} // namespace sycl

template <typename T, int D, sycl::access_mode Mode, sycl::image_target Target>
struct std::hash<sycl::unsampled_image_accessor<T, D, Mode, Target>>
    : sycl::detail::reference_hash<sycl::unsampled_image_accessor<T, D, Mode, Target>> {};
template <typename T, int D, sycl::access_mode Mode>
struct std::hash<sycl::host_unsampled_image_accessor<T, D, Mode>>
    : sycl::detail::reference_hash<sycl::host_unsampled_image_accessor<T, D, Mode>> {};
template <typename T, int D, sycl::image_target Target>
struct std::hash<sycl::sampled_image_accessor<T, D, Target>>
    : sycl::detail::reference_hash<sycl::sampled_image_accessor<T, D, Target>> {};
template <typename T, int D>
struct std::hash<sycl::host_sampled_image_accessor<T, D>>
    : sycl::detail::reference_hash<sycl::host_sampled_image_accessor<T, D>> {};
