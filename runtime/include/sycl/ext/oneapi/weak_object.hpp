// sycl_ext_oneapi_weak_object: references that do not keep an object alive, and an order for them.
#pragma once

#include <sycl/kernel.hpp>

#include <memory>
#include <optional>

namespace sycl {
namespace ext::oneapi {
template <typename SyclObject> class weak_object;
} // namespace ext::oneapi

namespace detail {

/// Whether T holds a reference to a counted object. Objects of the other classes never expire.
template <typename T, typename = void> inline constexpr bool is_counted = false;
template <typename T>
inline constexpr bool is_counted<T, decltype(void(impl::reference_in(std::declval<T &>())))> = true;

/// Stands for an object for as long as this lives, even if the object does not.
struct owner_identity {
  constexpr owner_identity() = default;

  template <typename T> explicit owner_identity(const T &subject) noexcept {
    if constexpr (is_counted<T>)
      if (void *const counted = impl::reference_in(const_cast<T &>(subject)))
        falx_watch_create(counted, watch.out());
    if constexpr (std::is_same_v<T, kernel>)
      number = reinterpret_cast<std::uintptr_t>(impl::of(subject).id);
    else if constexpr (std::is_pointer_v<decltype(impl::of(subject))>)
      number = reinterpret_cast<std::uintptr_t>(impl::of(subject));
    else
      number = impl::of(subject);
  }
  template <typename T>
  explicit owner_identity(const ext::oneapi::weak_object<T> &weak) noexcept
      : owner_identity(impl::of(weak)) {}

  /// Addresses alone would not do, since a new object may take that of an expired one.
  bool operator<(const owner_identity &other) const noexcept {
    const auto mine = reinterpret_cast<std::uintptr_t>(watch.get()),
               theirs = reinterpret_cast<std::uintptr_t>(other.watch.get());
    return mine != theirs ? mine < theirs : number < other.number;
  }

  handle<falx_watch> watch;
  std::uint64_t number = 0;
};

template <typename A, typename B> bool is_owner_before(const A &a, const B &b) noexcept {
  return owner_identity(a) < owner_identity(b);
}

} // namespace detail

namespace ext::oneapi {

template <typename SyclObject> class weak_object {
public:
  using object_type = SyclObject;

  constexpr weak_object() noexcept = default;
  weak_object(const SyclObject &subject) noexcept : identity(subject) {
    auto copy = std::make_shared<SyclObject>(subject);
    if constexpr (sycl::detail::is_counted<SyclObject>)
      if (void *const counted = std::exchange(sycl::detail::impl::reference_in(*copy), nullptr))
        falx_release(counted);
    shell = std::move(copy);
  }
  weak_object(const weak_object &) noexcept = default;
  weak_object(weak_object &&other) noexcept { swap(other); }
  weak_object &operator=(weak_object other) noexcept {
    swap(other);
    return *this;
  }

  void reset() noexcept { *this = weak_object(); }
  void swap(weak_object &other) noexcept {
    std::swap(identity, other.identity);
    shell.swap(other.shell);
  }

  bool expired() const noexcept {
    return !shell || (identity.watch.get() && falx_watch_has_expired(identity.watch.get()) != 0);
  }

  std::optional<SyclObject> try_lock() const noexcept {
    if (!shell)
      return std::nullopt;
    std::optional<SyclObject> locked(*shell);
    if constexpr (sycl::detail::is_counted<SyclObject>)
      if (identity.watch.get()) {
        void *counted = nullptr;
        falx_watch_lock(identity.watch.get(), &counted);
        if (!counted)
          return std::nullopt;
        auto &reference = sycl::detail::impl::reference_in(*locked);
        reference = static_cast<std::remove_reference_t<decltype(reference)>>(counted);
      }
    return locked;
  }

  SyclObject lock() const {
    std::optional<SyclObject> locked = try_lock();
    if (!locked)
      sycl::detail::raise(errc::invalid, "weak_object::lock: it is empty or has expired; use "
                                         "try_lock where that can happen");
    return std::move(*locked);
  }

  bool owner_before(const weak_object &other) const noexcept { return identity < other.identity; }
  bool owner_before(const SyclObject &other) const noexcept {
    return identity < sycl::detail::owner_identity(other);
  }

private:
  friend sycl::detail::impl;
  sycl::detail::owner_identity object() const noexcept { return identity; }

  sycl::detail::owner_identity identity;
  /// A copy of the object that has given up its reference. Null if this is empty.
  std::shared_ptr<const SyclObject> shell;
};

/// Takes objects and weak objects alike, so a map with it can look up one by the other.
template <typename SyclObject> struct owner_less {
  using is_transparent = void;
  template <typename A, typename B> bool operator()(const A &a, const B &b) const noexcept {
    return sycl::detail::is_owner_before(a, b);
  }
};

} // namespace ext::oneapi
} // namespace sycl
