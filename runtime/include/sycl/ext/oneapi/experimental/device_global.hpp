// Variables that kernels share, with one copy for each device and context.
#pragma once

#include <falx/memory.h>
#include <sycl/detail/forward.hpp>
#include <sycl/exception.hpp>
#include <sycl/ext/oneapi/experimental/properties.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl::detail {
template <typename T> inline constexpr bool is_device_global = false;
template <typename T, typename Properties>
inline constexpr bool is_device_global<ext::oneapi::experimental::device_global<T, Properties>> =
    true;
} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

struct device_image_scope_key {
  using value_t = property_value<device_image_scope_key>;
};
inline constexpr device_image_scope_key::value_t device_image_scope;

struct host_access_key {
  template <host_access_enum Access>
  using value_t = property_value<host_access_key, std::integral_constant<host_access_enum, Access>>;
};
template <host_access_enum Access> inline constexpr host_access_key::value_t<Access> host_access;
inline constexpr auto host_access_read = host_access<host_access_enum::read>;
inline constexpr auto host_access_write = host_access<host_access_enum::write>;
inline constexpr auto host_access_read_write = host_access<host_access_enum::read_write>;
inline constexpr auto host_access_none = host_access<host_access_enum::none>;

/// The plugin knows this class by name. A kernel's uses of a variable go to the device's copy, and
/// the host's object only holds the initial value. falx_global_record describes the layout.
template <typename T, typename PropertyListT = empty_properties_t> class device_global {
  static_assert(std::is_trivially_destructible_v<T>,
                "a device_global holds only a trivially destructible type");

  template <typename Self> using subscript = decltype(std::declval<Self &>()[std::ptrdiff_t()]);
  template <access::decorated IsDecorated, typename Element>
  using pointer = multi_ptr<Element, access::address_space::global_space, IsDecorated>;

public:
  using element_type = std::remove_extent_t<T>;

  constexpr device_global() : value() {}

// The arguments are no longer constants in here, and a flat list may fill an array of arrays.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnarrowing"
#pragma GCC diagnostic ignored "-Wmissing-braces"
  template <typename First, typename... Rest,
            std::enable_if_t<!sycl::detail::is_device_global<First>, int> = 0>
  constexpr explicit device_global(const First &first, const Rest &...rest)
      : value{first, rest...} {}
#pragma GCC diagnostic pop

  /// These copy the initial value.
  constexpr device_global(const device_global &other) : value() { copy(other.value, value); }
  template <typename U, typename Properties, std::enable_if_t<std::is_convertible_v<U, T>, int> = 0>
  constexpr device_global(const device_global<U, Properties> &other) : value(other.value) {}

  device_global(const device_global &&) = delete;
  device_global &operator=(const device_global &) = delete;

#ifndef __clang__
  /// Keeps GCC from dropping a variable that only the integration header refers to.
  ~device_global() { __asm__ volatile("" : : "r"(this)); }
#endif

  T &get() noexcept { return value; }
  const T &get() const noexcept { return value; }
  operator T &() noexcept { return value; }
  operator const T &() const noexcept { return value; }

  device_global &operator=(const T &given) noexcept {
    static_assert(!std::is_const_v<T>, "a kernel cannot assign to a device_global of a const type");
    copy(given, value);
    return *this;
  }

  template <typename Self = T> subscript<Self> operator[](std::ptrdiff_t index) noexcept {
    return get()[index];
  }
  template <typename Self = const T>
  subscript<Self> operator[](std::ptrdiff_t index) const noexcept {
    return get()[index];
  }
  T &operator->() noexcept { return value; }
  const T &operator->() const noexcept { return value; }

  template <access::decorated IsDecorated> pointer<IsDecorated, T> get_multi_ptr() noexcept {
    return pointer<IsDecorated, T>(__builtin_addressof(value));
  }
  template <access::decorated IsDecorated>
  pointer<IsDecorated, const T> get_multi_ptr() const noexcept {
    return pointer<IsDecorated, const T>(__builtin_addressof(value));
  }

  template <typename Key> static constexpr bool has_property() {
    return PropertyListT::template has_property<Key>();
  }
  template <typename Key> static constexpr auto get_property() {
    return PropertyListT::template get_property<Key>();
  }

private:
  template <typename, typename> friend class device_global;
  friend handler;

  template <typename U> static constexpr void copy(const U &from, U &to) { to = from; }
  template <typename U, std::size_t N> static constexpr void copy(const U (&from)[N], U (&to)[N]) {
    for (std::size_t i = 0; i < N; ++i)
      copy(from[i], to[i]);
  }

  /// Where `count` units from unit `first` on lie in the copy that `queue` uses.
  template <host_access_enum Needed>
  void *locate(falx_queue *queue, std::size_t first, std::size_t count, std::size_t unit) const {
    if constexpr (has_property<host_access_key>())
      static_assert(get_property<host_access_key>().value == Needed ||
                        get_property<host_access_key>().value == host_access_enum::read_write,
                    "the device_global's host_access property forbids this copy");
    if (first > sizeof(T) / unit || count > sizeof(T) / unit - first)
      sycl::detail::raise(errc::invalid, "copy: the offset and size reach past the end of the "
                                         "device_global; reduce them to fit its type");
    const falx_global_record record = {nullptr, __builtin_addressof(value), sizeof(T), alignof(T)};
    void *memory = nullptr;
    sycl::detail::check(falx_global_locate(queue, &record, &memory));
    return static_cast<char *>(memory) + first * unit;
  }

  // Being mutable keeps a const variable writable, and its reads from being folded.
  mutable std::remove_const_t<T> value;
  [[maybe_unused]] mutable std::uint64_t runtime_state = 0;
};

template <> struct is_property_key<device_image_scope_key> : std::true_type {};
template <> struct is_property_key<host_access_key> : std::true_type {};
template <typename T, typename Properties>
struct is_property_key_of<device_image_scope_key, device_global<T, Properties>> : std::true_type {};
template <typename T, typename Properties>
struct is_property_key_of<host_access_key, device_global<T, Properties>> : std::true_type {};

} // namespace sycl::ext::oneapi::experimental
