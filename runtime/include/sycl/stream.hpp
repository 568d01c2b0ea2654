// Text output from kernels.
#pragma once

#include <sycl/detail/log.hpp>
#include <sycl/detail/shape.hpp>
#include <sycl/handler.hpp>
#include <sycl/hierarchical.hpp>

namespace sycl {

enum class stream_manipulator {
  flush = FALX_LOG_FLUSH,
  dec = FALX_LOG_DEC,
  hex = FALX_LOG_HEX,
  oct = FALX_LOG_OCT,
  noshowbase = FALX_LOG_NOSHOWBASE,
  showbase = FALX_LOG_SHOWBASE,
  noshowpos = FALX_LOG_NOSHOWPOS,
  showpos = FALX_LOG_SHOWPOS,
  endl = FALX_LOG_ENDL,
  fixed = FALX_LOG_FIXED,
  scientific = FALX_LOG_SCIENTIFIC,
  hexfloat = FALX_LOG_HEXFLOAT,
  defaultfloat = FALX_LOG_DEFAULTFLOAT
};

inline constexpr stream_manipulator flush = stream_manipulator::flush;
inline constexpr stream_manipulator dec = stream_manipulator::dec;
inline constexpr stream_manipulator hex = stream_manipulator::hex;
inline constexpr stream_manipulator oct = stream_manipulator::oct;
inline constexpr stream_manipulator noshowbase = stream_manipulator::noshowbase;
inline constexpr stream_manipulator showbase = stream_manipulator::showbase;
inline constexpr stream_manipulator noshowpos = stream_manipulator::noshowpos;
inline constexpr stream_manipulator showpos = stream_manipulator::showpos;
inline constexpr stream_manipulator endl = stream_manipulator::endl;
inline constexpr stream_manipulator fixed = stream_manipulator::fixed;
inline constexpr stream_manipulator scientific = stream_manipulator::scientific;
inline constexpr stream_manipulator hexfloat = stream_manipulator::hexfloat;
inline constexpr stream_manipulator defaultfloat = stream_manipulator::defaultfloat;

namespace detail {

struct field_manipulator {
  falx_log_kind kind;
  int value;
};

/// Numbers, pointers and what converts to those without a cast, but no manipulator.
template <typename T>
using if_streamed_scalar =
    std::enable_if_t<std::is_arithmetic_v<T> || is_floating_v<T> ||
                         std::is_convertible_v<const T &, const void *> ||
                         (std::is_enum_v<T> && std::is_convertible_v<T, int>),
                     int>;

} // namespace detail

constexpr detail::field_manipulator setprecision(int precision) {
  return {FALX_LOG_PRECISION, precision};
}
constexpr detail::field_manipulator setw(int width) { return {FALX_LOG_WIDTH, width}; }

/// Holds no memory. The runtime gives the kernel a log that has room for all of its streams.
class stream : public detail::by_reference<stream>, public detail::with_properties<stream> {
  /// A temporary, and so destroyed at the end of the statement that holds a manipulator.
  class statement {
  public:
    statement(const stream &owner) : out(owner) {}
    statement(const statement &) = delete;
    ~statement() {
      if (has_style)
        out.put(FALX_LOG_RESET);
    }

    const stream &apply(falx_log_kind kind, int value = 0) {
      has_style = kind != FALX_LOG_FLUSH && kind != FALX_LOG_ENDL;
      return out.put(kind, std::uint64_t(value));
    }

  private:
    const stream &out;
    bool has_style = false;
  };

public:
  stream(std::size_t total_buffer_size, std::size_t work_item_buffer_size, handler &group,
         const property_list & = {})
      : total(total_buffer_size), per_item(work_item_buffer_size), channel(next_channel()) {
    detail::impl::of(group)->reserve_log(total);
  }

  std::size_t size() const noexcept { return total; }
  std::size_t get_size() const { return total; }
  std::size_t get_work_item_buffer_size() const { return per_item; }
  std::size_t get_max_statement_size() const { return per_item; }

  friend const stream &operator<<(statement &&out, stream_manipulator manipulator) {
    return out.apply(falx_log_kind(manipulator));
  }
  friend const stream &operator<<(statement &&out, detail::field_manipulator manipulator) {
    return out.apply(manipulator.kind, manipulator.value);
  }

  template <typename T, detail::if_streamed_scalar<T> = 0>
  friend const stream &operator<<(const stream &out, const T &value) {
    if constexpr (detail::is_text<std::decay_t<const T &>>)
      return out.put_text(value);
    else if constexpr (std::is_integral_v<T> && sizeof(T) == 1 && !std::is_same_v<T, bool>)
      return out.put(FALX_LOG_CHARACTER, std::uint64_t(value));
    else if constexpr (std::is_convertible_v<const T &, const void *>)
      return out.put_scalar(static_cast<const void *>(value));
    else
      return out.put_scalar(value);
  }

  /// A vec, a swizzle or an marray.
  template <typename T, std::enable_if_t<!std::is_void_v<detail::shape_t<T>>, int> = 0>
  friend const stream &operator<<(const stream &out, const T &value) {
    return out.put_list(detail::shape_t<T>(value), int(T::size()));
  }

  template <int D> friend const stream &operator<<(const stream &out, const id<D> &value) {
    return out.put_list(value, D);
  }
  template <int D> friend const stream &operator<<(const stream &out, const range<D> &value) {
    return out.put_list(value, D);
  }
  template <int D, bool WithOffset>
  friend const stream &operator<<(const stream &out, const item<D, WithOffset> &value) {
    return out << "item(id: " << value.get_id() << ", range: " << value.get_range() << ")";
  }
  template <int D> friend const stream &operator<<(const stream &out, const nd_range<D> &value) {
    return out << "nd_range(global: " << value.get_global_range()
               << ", local: " << value.get_local_range() << ", offset: " << value.get_offset()
               << ")";
  }
  template <int D> friend const stream &operator<<(const stream &out, const nd_item<D> &value) {
    return out << "nd_item(global: " << value.get_global_id() << ", local: " << value.get_local_id()
               << ")";
  }
  template <int D> friend const stream &operator<<(const stream &out, const group<D> &value) {
    return out << "group(id: " << value.get_group_id() << ", groups: " << value.get_group_range()
               << ", size: " << value.get_local_range() << ")";
  }
  template <int D> friend const stream &operator<<(const stream &out, const h_item<D> &value) {
    return out << "h_item(global: " << value.get_global_id()
               << ", logical: " << value.get_logical_local_id()
               << ", physical: " << value.get_physical_local_id() << ")";
  }

private:
  friend detail::impl;
  friend detail::with_properties<stream>;

  std::uint32_t object() const noexcept { return channel; }
  property_list properties() const { return {}; }

  /// Odd, and so never printf's.
  static std::uint32_t next_channel() {
    static std::uint32_t last = 1;
    return __atomic_add_fetch(&last, 2, __ATOMIC_RELAXED);
  }

  [[noreturn]] static void refuse() {
    detail::raise(errc::feature_not_supported,
                  "a sycl::stream prints only from a kernel; use std::cout on the host");
  }

  const stream &put([[maybe_unused]] falx_log_kind kind,
                    [[maybe_unused]] std::uint64_t value = 0) const {
    FALX_DEVICE_OR(__falx_log_value(kind, channel, value), refuse());
    return *this;
  }
  const stream &put_text([[maybe_unused]] const char *text) const {
    FALX_DEVICE_OR(__falx_log_text(FALX_LOG_TEXT, channel, text), refuse());
    return *this;
  }
  template <typename T> const stream &put_scalar([[maybe_unused]] T value) const {
    FALX_DEVICE_OR(detail::log_scalar(channel, value), refuse());
    return *this;
  }
  template <typename List> const stream &put_list(const List &values, int count) const {
    for (int i = 0; i < count; ++i)
      put_text(i == 0 ? "{" : ", ").put_scalar(values[i]);
    return put(FALX_LOG_CHARACTER, '}');
  }

  std::size_t total, per_item;
  std::uint32_t channel;
};

} // namespace sycl

template <> struct std::hash<sycl::stream> : sycl::detail::reference_hash<sycl::stream> {};
