// The library's way into its public classes.
#pragma once

namespace sycl::detail {

/// Selects the constructors that only the library calls.
struct internal {};

/// Each public class befriends this.
struct impl {
  /// The runtime's object behind `wrapper`, borrowed.
  template <typename T> static auto of(const T &wrapper) noexcept { return wrapper.object(); }

  /// The pointer through which `wrapper` holds its reference to a counted object, if it has one.
  template <typename T>
  static auto reference_in(T &wrapper) noexcept -> decltype(wrapper.counted()) {
    return wrapper.counted();
  }

  template <typename T, typename... Args> static constexpr T make(Args &&...args) {
    return T(internal{}, static_cast<Args &&>(args)...);
  }
};

} // namespace sycl::detail
