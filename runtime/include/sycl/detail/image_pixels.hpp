// The formats of images, and how their pixels are found, converted and sampled.
#pragma once

#include <sycl/half.hpp>
#include <sycl/range.hpp>

namespace sycl {

enum class image_format {
  r8g8b8a8_unorm,
  r16g16b16a16_unorm,
  r8g8b8a8_sint,
  r16g16b16a16_sint,
  r32b32g32a32_sint,
  r8g8b8a8_uint,
  r16g16b16a16_uint,
  r32b32g32a32_uint,
  r16b16g16a16_sfloat,
  r32g32b32a32_sfloat,
  b8g8r8a8_unorm
};

enum class addressing_mode { mirrored_repeat, repeat, clamp_to_edge, clamp, none };
enum class filtering_mode { nearest, linear };
enum class coordinate_normalization_mode { normalized, unnormalized };

struct image_sampler {
  addressing_mode addressing;
  coordinate_normalization_mode coordinate;
  filtering_mode filtering;
};

namespace detail {

/// Calls `visit` with a value of the type that `format` stores, and the stored value that means 1.
template <typename Visit> void with_channel_type(image_format format, Visit visit) {
  switch (format) {
  case image_format::r8g8b8a8_unorm:
  case image_format::b8g8r8a8_unorm:
    return visit(std::uint8_t(), 255.0);
  case image_format::r16g16b16a16_unorm:
    return visit(std::uint16_t(), 65535.0);
  case image_format::r8g8b8a8_sint:
    return visit(std::int8_t(), 1.0);
  case image_format::r16g16b16a16_sint:
    return visit(std::int16_t(), 1.0);
  case image_format::r32b32g32a32_sint:
    return visit(std::int32_t(), 1.0);
  case image_format::r8g8b8a8_uint:
    return visit(std::uint8_t(), 1.0);
  case image_format::r16g16b16a16_uint:
    return visit(std::uint16_t(), 1.0);
  case image_format::r32b32g32a32_uint:
    return visit(std::uint32_t(), 1.0);
  case image_format::r16b16g16a16_sfloat:
    return visit(half(), 1.0);
  case image_format::r32g32b32a32_sfloat:
    return visit(float(), 1.0);
  }
}

/// Red, green, blue and alpha. A double holds any channel exactly.
struct color {
  double channel[4] = {};
};

/// Where an image's pixels lie in its bytes. Dimension 0 varies fastest.
template <int Dimensions> struct image_layout {
  /// A pitch of zero leaves no gap.
  image_layout(image_format kind, const range<Dimensions> &size, const std::size_t (&pitch)[2])
      : format(kind), extent(size) {
    with_channel_type(format, [&](auto stored, double) { stride[0] = 4 * sizeof stored; });
    for (int i = 1; i <= Dimensions; ++i)
      stride[i] = i < Dimensions && pitch[i - 1] ? pitch[i - 1] : stride[i - 1] * extent[i - 1];
  }

  std::size_t byte_size() const { return stride[Dimensions]; }

  /// A pixel outside the image is transparent black.
  color load(const std::byte *bytes, const long *position) const {
    color result;
    if (const std::ptrdiff_t offset = offset_of(position); offset >= 0)
      with_channel_type(format, [&](auto stored, double one) {
        for (int i = 0; i < 4; ++i) {
          __builtin_memcpy(static_cast<void *>(&stored), bytes + offset + slot(i) * sizeof stored,
                           sizeof stored);
          result.channel[i] = double(stored) / one;
        }
      });
    return result;
  }

  /// Rounds to nearest and saturates. Ignores a pixel outside the image.
  void store(std::byte *bytes, const long *position, const color &value) const {
    if (const std::ptrdiff_t offset = offset_of(position); offset >= 0)
      with_channel_type(format, [&](auto stored, double one) {
        using limits = std::numeric_limits<decltype(stored)>;
        for (int i = 0; i < 4; ++i) {
          double scaled = value.channel[i] * one;
          if constexpr (limits::is_integer)
            scaled = __builtin_fmin(__builtin_fmax(__builtin_rint(scaled), limits::lowest()),
                                    limits::max());
          stored = decltype(stored)(scaled);
          __builtin_memcpy(bytes + offset + slot(i) * sizeof stored, &stored, sizeof stored);
        }
      });
  }

  /// Samples as OpenCL does: linear filtering weighs the pixels whose centres are nearest.
  color sample(const std::byte *bytes, const image_sampler &how, const double *point) const {
    const bool is_linear = how.filtering == filtering_mode::linear;
    const bool is_normalized = how.coordinate == coordinate_normalization_mode::normalized;
    color result;
    for (int corner = 0; corner < (is_linear ? 1 << Dimensions : 1); ++corner) {
      long position[Dimensions];
      double weight = 1;
      for (int i = 0; i < Dimensions; ++i) {
        const double u = point[i] * double(is_normalized ? extent[i] : 1) - (is_linear ? 0.5 : 0);
        const double below = __builtin_floor(u);
        const int is_above = corner >> i & 1;
        if (is_linear)
          weight *= is_above ? u - below : 1 - (u - below);
        position[i] = address(how.addressing, long(below) + is_above, long(extent[i]));
      }
      const color pixel = load(bytes, position);
      for (int i = 0; i < 4; ++i)
        result.channel[i] += weight * pixel.channel[i];
    }
    return result;
  }

  image_format format;
  range<Dimensions> extent;
  /// The bytes of a pixel, a row, a slice and so on, ending with those of the whole image.
  std::size_t stride[Dimensions + 1] = {};

private:
  int slot(int channel) const {
    return format == image_format::b8g8r8a8_unorm && channel < 3 ? 2 - channel : channel;
  }

  /// Negative outside the image.
  std::ptrdiff_t offset_of(const long *position) const {
    std::size_t offset = 0;
    for (int i = 0; i < Dimensions; ++i) {
      if (std::size_t(position[i]) >= extent[i])
        return -1;
      offset += std::size_t(position[i]) * stride[i];
    }
    return std::ptrdiff_t(offset);
  }

  static long address(addressing_mode mode, long index, long size) {
    if (mode == addressing_mode::clamp || mode == addressing_mode::none || size == 0)
      return index;
    if (mode == addressing_mode::clamp_to_edge)
      return index < 0 ? 0 : index < size ? index : size - 1;
    const long period = mode == addressing_mode::repeat ? size : 2 * size;
    const long wrapped = (index % period + period) % period;
    return wrapped < size ? wrapped : period - 1 - wrapped;
  }
};

} // namespace detail
} // namespace sycl
