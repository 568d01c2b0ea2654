// Images. No device has aspect::image, so only the host and host tasks can access them.
#pragma once

#include <sycl/buffer.hpp>
#include <sycl/detail/image_pixels.hpp>

namespace sycl {

using image_allocator = buffer_allocator<std::byte>;
enum class image_target { device, host_task };

template <int Dimensions = 1, typename AllocatorT = image_allocator> class unsampled_image;
template <int Dimensions = 1, typename AllocatorT = image_allocator> class sampled_image;

// Defined in image_accessor.hpp.
template <typename DataT, int Dimensions, access_mode AccessMode,
          image_target AccessTarget = image_target::device>
class unsampled_image_accessor;
template <typename DataT, int Dimensions = 1, access_mode AccessMode = detail::default_mode<DataT>>
class host_unsampled_image_accessor;
template <typename DataT, int Dimensions, image_target AccessTarget = image_target::device>
class sampled_image_accessor;
template <typename DataT, int Dimensions> class host_sampled_image_accessor;

namespace property::image {
struct use_host_ptr
    : detail::basic_property<use_host_ptr, detail::property_id::image_use_host_ptr> {};
struct use_mutex : detail::mutex_property<use_mutex, detail::property_id::image_use_mutex> {
  using mutex_property::mutex_property;
};
struct context_bound
    : detail::context_property<context_bound, detail::property_id::image_context_bound> {
  using context_property::context_property;
};
} // namespace property::image

namespace detail {

template <typename Property>
using is_image_property =
    std::bool_constant<std::is_same_v<Property, property::image::use_host_ptr> ||
                       std::is_same_v<Property, property::image::use_mutex> ||
                       std::is_same_v<Property, property::image::context_bound>>;

template <typename DataT, int Dimensions, access_mode Mode, typename Bytes> class image_view;

/// A plain or shared pointer to an image's first pixels. `Byte` may be const.
template <typename Byte> struct image_data : host_data<std::byte> {
  using untyped = std::conditional_t<std::is_const_v<Byte>, const void, void>;

  image_data(std::nullptr_t) : host_data(nullptr) {}
  image_data(untyped *pixels) : host_data(static_cast<Byte *>(pixels)) {}
  image_data(const std::shared_ptr<untyped> &pixels)
      : host_data(std::static_pointer_cast<Byte>(pixels)) {}
};

/// An image is a buffer of bytes with a layout.
template <typename Derived, int Dimensions, typename AllocatorT>
class basic_image : public by_reference<Derived> {
protected:
  /// An image of one dimension has no pitch.
  using pitch_type = only_if<(Dimensions > 1), range<(Dimensions > 1 ? Dimensions - 1 : 1)>>;

public:
  range<Dimensions> get_range() const { return layout.extent; }
  std::size_t byte_size() const noexcept { return layout.byte_size(); }
  std::size_t size() const noexcept { return layout.extent.size(); }
  AllocatorT get_allocator() const { return bytes.get_allocator(); }

  template <int D = Dimensions, std::enable_if_t<(D > 1), int> = 0> range<D - 1> get_pitch() const {
    range<D - 1> pitch;
    for (int i = 1; i < D; ++i)
      pitch[i - 1] = layout.stride[i];
    return pitch;
  }

  template <typename Property> bool has_property() const noexcept {
    return bytes.template has_property<Property>();
  }
  template <typename Property> Property get_property() const {
    return bytes.template get_property<Property>();
  }

protected:
  friend impl;
  template <typename, int, access_mode, typename> friend class image_view;

  basic_image(const host_data<std::byte> &first, image_format format, const range<Dimensions> &size,
              const pitch_type *pitch, AllocatorT allocator, const property_list &list)
      : layout(lay_out(format, size, pitch)),
        bytes(first, range<1>(layout.byte_size()), allocator, list) {}

  falx_buffer *object() const noexcept { return impl::of(bytes); }
  falx_buffer *&counted() noexcept { return impl::reference_in(bytes); }

  image_layout<Dimensions> layout;
  buffer<std::byte, 1, AllocatorT> bytes;

private:
  static image_layout<Dimensions> lay_out(image_format format, const range<Dimensions> &size,
                                          [[maybe_unused]] const pitch_type *pitch) {
    std::size_t given[2] = {};
    if constexpr (Dimensions > 1)
      for (int i = 0; pitch && i + 1 < Dimensions; ++i)
        given[i] = (*pitch)[i];
    const image_layout<Dimensions> result(format, size, given);
    for (int i = 1; i < Dimensions; ++i)
      if (result.stride[i] < result.stride[i - 1] * size[i - 1])
        raise(errc::invalid,
              "the image's pitch is smaller than a row or a slice; give it in bytes");
    return result;
  }
};

} // namespace detail

template <int Dimensions, typename AllocatorT>
class unsampled_image
    : public detail::basic_image<unsampled_image<Dimensions, AllocatorT>, Dimensions, AllocatorT> {
  using base = typename unsampled_image::basic_image;
  using typename base::pitch_type;
  using range_type = range<Dimensions>;
  using pixels = detail::image_data<std::byte>;

public:
  unsampled_image(image_format format, const range_type &size, const property_list &list = {})
      : base(nullptr, format, size, nullptr, AllocatorT(), list) {}
  unsampled_image(image_format format, const range_type &size, AllocatorT allocator,
                  const property_list &list = {})
      : base(nullptr, format, size, nullptr, allocator, list) {}
  unsampled_image(image_format format, const range_type &size, const pitch_type &pitch,
                  const property_list &list = {})
      : base(nullptr, format, size, &pitch, AllocatorT(), list) {}
  unsampled_image(image_format format, const range_type &size, const pitch_type &pitch,
                  AllocatorT allocator, const property_list &list = {})
      : base(nullptr, format, size, &pitch, allocator, list) {}

  unsampled_image(pixels first, image_format format, const range_type &size,
                  const property_list &list = {})
      : base(first, format, size, nullptr, AllocatorT(), list) {}
  unsampled_image(pixels first, image_format format, const range_type &size, AllocatorT allocator,
                  const property_list &list = {})
      : base(first, format, size, nullptr, allocator, list) {}
  unsampled_image(pixels first, image_format format, const range_type &size,
                  const pitch_type &pitch, const property_list &list = {})
      : base(first, format, size, &pitch, AllocatorT(), list) {}
  unsampled_image(pixels first, image_format format, const range_type &size,
                  const pitch_type &pitch, AllocatorT allocator, const property_list &list = {})
      : base(first, format, size, &pitch, allocator, list) {}

  template <typename DataT, access_mode Mode = detail::default_mode<DataT>,
            image_target Target = image_target::device>
  unsampled_image_accessor<DataT, Dimensions, Mode, Target>
  get_access(handler &group, const property_list &list = {}) {
    return {*this, group, list};
  }
  template <typename DataT, access_mode Mode = detail::default_mode<DataT>>
  host_unsampled_image_accessor<DataT, Dimensions, Mode>
  get_host_access(const property_list &list = {}) {
    return {*this, list};
  }

  /// The destination receives the image's bytes.
  template <typename Destination = std::nullptr_t>
  void set_final_data(Destination destination = nullptr) {
    if constexpr (std::is_pointer_v<Destination>)
      this->bytes.set_final_data(static_cast<void *>(destination));
    else
      this->bytes.set_final_data(std::move(destination));
  }
  void set_write_back(bool flag = true) { this->bytes.set_write_back(flag); }
};

template <int Dimensions, typename AllocatorT>
class sampled_image
    : public detail::basic_image<sampled_image<Dimensions, AllocatorT>, Dimensions, AllocatorT> {
  using base = typename sampled_image::basic_image;
  using typename base::pitch_type;
  using range_type = range<Dimensions>;
  using pixels = detail::image_data<const std::byte>;

public:
  sampled_image(pixels first, image_format format, image_sampler how, const range_type &size,
                const property_list &list = {})
      : sampled_image(first, format, how, size, AllocatorT(), list) {}
  sampled_image(pixels first, image_format format, image_sampler how, const range_type &size,
                AllocatorT allocator, const property_list &list = {})
      : base(first, format, size, nullptr, allocator, list), sampler(how) {}
  sampled_image(pixels first, image_format format, image_sampler how, const range_type &size,
                const pitch_type &pitch, const property_list &list = {})
      : sampled_image(first, format, how, size, pitch, AllocatorT(), list) {}
  sampled_image(pixels first, image_format format, image_sampler how, const range_type &size,
                const pitch_type &pitch, AllocatorT allocator, const property_list &list = {})
      : base(first, format, size, &pitch, allocator, list), sampler(how) {}

  template <typename DataT, image_target Target = image_target::device>
  sampled_image_accessor<DataT, Dimensions, Target> get_access(handler &group,
                                                               const property_list &list = {}) {
    return {*this, group, list};
  }
  template <typename DataT>
  host_sampled_image_accessor<DataT, Dimensions> get_host_access(const property_list &list = {}) {
    return {*this, list};
  }

private:
  template <typename, int, access_mode, typename> friend class detail::image_view;
  image_sampler sampler;
};

template <typename Property, int D, typename A>
struct is_property_of<Property, unsampled_image<D, A>> : detail::is_image_property<Property> {};
template <typename Property, int D, typename A>
struct is_property_of<Property, sampled_image<D, A>> : detail::is_image_property<Property> {};

} // namespace sycl

template <int D, typename A>
struct std::hash<sycl::unsampled_image<D, A>>
    : sycl::detail::reference_hash<sycl::unsampled_image<D, A>> {};
template <int D, typename A>
struct std::hash<sycl::sampled_image<D, A>>
    : sycl::detail::reference_hash<sycl::sampled_image<D, A>> {};
