// A set of devices that share allocations.
#pragma once

#include <sycl/device.hpp>
#include <sycl/property_list.hpp>

namespace sycl {
namespace detail {

inline borrowed<falx_device *> devices_of(const falx_context *owner) {
  borrowed<falx_device *> list;
  list.first = falx_context_devices(owner, &list.count);
  return list;
}

/// A vector of devices, or a braced list of them.
template <typename List>
using if_device_list = std::enable_if_t<std::is_same_v<typename List::value_type, device>, int>;

} // namespace detail

class context : public detail::by_reference<context>,
                public detail::with_info<context>,
                public detail::with_properties<context> {
public:
  explicit context(const property_list & = {}) : context(device()) {}
  explicit context(const async_handler &handler, const property_list & = {})
      : context(device(), handler) {}

  explicit context(const device &member, const property_list & = {})
      : context(member, async_handler()) {}
  explicit context(const device &member, const async_handler &handler, const property_list & = {}) {
    falx_device *const only = detail::impl::of(member);
    create({&only, 1}, handler);
  }

  explicit context(const platform &owner, const property_list & = {})
      : context(owner, async_handler()) {}
  explicit context(const platform &owner, const async_handler &handler,
                   const property_list & = {}) {
    create(detail::devices_of(detail::impl::of(owner)), handler);
  }

  template <typename List = std::vector<device>, detail::if_device_list<List> = 0>
  explicit context(const List &members, const property_list & = {})
      : context(members, async_handler()) {}
  template <typename List = std::vector<device>, detail::if_device_list<List> = 0>
  explicit context(const List &members, const async_handler &handler, const property_list & = {}) {
    std::vector<decltype(detail::impl::of(*members.begin()))> objects;
    for (const device &member : members)
      objects.push_back(detail::impl::of(member));
    create({objects.data(), objects.size()}, handler);
  }

  platform get_platform() const {
    return detail::impl::make<device>(*detail::devices_of(object()).first).get_platform();
  }
  backend get_backend() const noexcept { return get_platform().get_backend(); }

  template <typename List = std::vector<device>> List get_devices() const {
    List list;
    detail::append_devices(list, detail::devices_of(object()), info::device_type::all);
    return list;
  }

  // Defined with memory pools.
  ext::oneapi::experimental::memory_pool ext_oneapi_get_default_memory_pool(usm::alloc kind) const;
  ext::oneapi::experimental::memory_pool ext_oneapi_get_default_memory_pool(const device &owner,
                                                                            usm::alloc kind) const;

private:
  friend detail::impl;
  friend detail::with_properties<context>;
  context(detail::internal, falx_context *borrowed)
      : self(detail::handle<falx_context>::share(borrowed)) {}
  falx_context *object() const noexcept { return self.get(); }
  falx_context *&counted() noexcept { return *self.out(); }
  property_list properties() const { return {}; }

  void create(detail::borrowed<falx_device *> members, const async_handler &handler) {
    detail::check(
        falx_context_create(members.first, members.count, detail::to_runtime(handler), self.out()));
  }

  detail::handle<falx_context> self;
};

inline context platform::khr_get_default_context() const {
  return detail::impl::make<context>(falx_platform_default_context(self));
}
inline context platform::ext_oneapi_get_default_context() const {
  return khr_get_default_context();
}

template <typename... Args, std::enable_if_t<(sizeof...(Args) > 0), int>>
exception::exception(const context &origin, const Args &...args) : exception(args...) {
  source = source.share(detail::impl::of(origin));
}

inline context exception::get_context() const {
  if (!has_context())
    detail::raise(errc::invalid, "get_context: this exception has no context; check has_context");
  return detail::impl::make<context>(source.get());
}

} // namespace sycl

template <> struct std::hash<sycl::context> : sycl::detail::reference_hash<sycl::context> {};
