// Platforms, devices and their selection.
#pragma once

#include <sycl/aspect.hpp>
#include <sycl/exception.hpp>

#include <cstdint>
#include <vector>

namespace sycl {
namespace info {

enum class device_type { cpu, gpu, accelerator, custom, automatic, host, all };

enum class partition_property {
  no_partition,
  partition_equally,
  partition_by_counts,
  partition_by_affinity_domain
};

enum class partition_affinity_domain {
  not_applicable,
  numa,
  L4_cache,
  L3_cache,
  L2_cache,
  L1_cache,
  next_partitionable
};

} // namespace info

namespace ext::oneapi {
enum class peer_access { access_supported, atomics_supported };
namespace experimental {
enum class architecture : std::uint32_t;
enum class arch_category : std::uint32_t;
} // namespace experimental
} // namespace ext::oneapi

namespace detail {

template <typename Selector>
using if_selector = std::enable_if_t<
    std::is_convertible_v<
        decltype(std::declval<const Selector &>()(std::declval<const device &>())), int>,
    int>;

/// An information descriptor has a `return_type` and a static `get` that takes the object.
template <typename Derived> struct with_info {
  template <typename Param> typename Param::return_type get_info() const {
    return Param::get(static_cast<const Derived &>(*this));
  }
  template <typename Param> typename Param::return_type get_backend_info() const {
    return get_info<Param>();
  }
};

/// A list that the runtime owns.
template <typename T> struct borrowed {
  T const *first = nullptr;
  std::size_t count = 0;

  T const *begin() const { return first; }
  T const *end() const { return first + count; }
};

inline borrowed<falx_platform *> all_platforms() {
  borrowed<falx_platform *> list;
  check(falx_platforms(&list.first, &list.count));
  return list;
}

inline borrowed<falx_device *> devices_of(const falx_platform *owner) {
  borrowed<falx_device *> list;
  list.first = falx_platform_devices(owner, &list.count);
  return list;
}

/// The words of `list`, without the empty ones.
template <typename Words> Words split(const char *list, char separator) {
  Words words;
  for (const char *start = list; start && *start;) {
    const char *stop = start;
    while (*stop && *stop != separator)
      ++stop;
    if (stop != start)
      words.emplace_back(start, stop);
    start = *stop ? stop + 1 : stop;
  }
  return words;
}

} // namespace detail

class device : public detail::by_reference<device>, public detail::with_info<device> {
public:
  device();
  template <typename Selector, detail::if_selector<Selector> = 0>
  explicit device(const Selector &selector);

  backend get_backend() const noexcept {
    return backend(falx_platform_describe(falx_device_platform(self))->backend);
  }
  platform get_platform() const;

  bool has(aspect feature) const { return falx_device_has(self, falx_aspect(feature)) != 0; }
  bool is_cpu() const { return has(aspect::cpu); }
  bool is_gpu() const { return has(aspect::gpu); }
  bool is_accelerator() const { return has(aspect::accelerator); }

  template <typename Words = std::vector<std::string>>
  bool has_extension(const std::string &extension) const {
    for (const auto &each : detail::split<Words>(falx_device_describe(self)->extensions, ' '))
      if (each == extension)
        return true;
    return false;
  }

  template <info::partition_property, typename Amount = std::vector<std::size_t>>
  std::vector<device> create_sub_devices(const Amount &) const {
    detail::raise(errc::feature_not_supported,
                  "create_sub_devices: Falx devices cannot be partitioned; use the whole device");
  }

  template <typename List = std::vector<device>>
  static List get_devices(info::device_type type = info::device_type::all);

  bool ext_oneapi_can_access_peer(
      const device &peer,
      ext::oneapi::peer_access kind = ext::oneapi::peer_access::access_supported) const {
    return falx_device_reaches_peer(self, peer.self,
                                    kind == ext::oneapi::peer_access::atomics_supported) != 0;
  }
  void ext_oneapi_enable_peer_access(const device &peer) const {
    detail::check(falx_device_set_peer_access(self, peer.self, 1));
  }
  void ext_oneapi_disable_peer_access(const device &peer) const {
    detail::check(falx_device_set_peer_access(self, peer.self, 0));
  }

  // Defined in ext/oneapi/experimental/device_architecture.hpp.
  inline bool ext_oneapi_architecture_is(ext::oneapi::experimental::architecture wanted) const;
  inline bool ext_oneapi_architecture_is(ext::oneapi::experimental::arch_category wanted) const;

private:
  friend detail::impl;
  device(detail::internal, falx_device *wrapped) : self(wrapped) {}
  falx_device *object() const noexcept { return self; }

  falx_device *self;
};

inline int cpu_selector_v(const device &candidate) { return candidate.is_cpu() ? 1 : -1; }
/// A discrete GPU is preferred to an integrated one, which a driver may well list first.
inline int gpu_selector_v(const device &candidate) {
  if (!candidate.is_gpu())
    return -1;
  return falx_device_describe(detail::impl::of(candidate))->shares_host_memory ? 1 : 2;
}
inline int accelerator_selector_v(const device &candidate) {
  return candidate.is_accelerator() ? 1 : -1;
}
inline int default_selector_v(const device &candidate) {
  return candidate.is_cpu() ? 1 : candidate.is_gpu() ? 1 + gpu_selector_v(candidate) : 2;
}

namespace detail {

/// Finds the first device with the highest score that is not negative.
class device_contest {
public:
  template <typename Selector>
  void enter(borrowed<falx_device *> candidates, const Selector &selector) {
    for (falx_device *candidate : candidates) {
      const int score = selector(impl::make<device>(candidate));
      if (score > best_score) {
        best_score = score;
        best = candidate;
      }
    }
  }

  falx_device *winner() const {
    if (!best)
      raise(errc::runtime, "no available device satisfies the device selector; run falx-info to "
                           "list the devices and see why others are missing");
    return best;
  }

private:
  falx_device *best = nullptr;
  int best_score = -1;
};

template <typename Selector> falx_device *select_device(const Selector &selector) {
  device_contest contest;
  for (falx_platform *each : all_platforms())
    contest.enter(devices_of(each), selector);
  return contest.winner();
}

inline bool is_of_type(const device &candidate, info::device_type type) {
  return type == info::device_type::all || (type == info::device_type::cpu && candidate.is_cpu()) ||
         (type == info::device_type::gpu && candidate.is_gpu()) ||
         (type == info::device_type::accelerator && candidate.is_accelerator());
}

template <typename List>
void append_devices(List &list, borrowed<falx_device *> candidates, info::device_type type) {
  for (falx_device *each : candidates)
    if (is_of_type(impl::make<device>(each), type))
      list.push_back(impl::make<device>(each));
}

} // namespace detail

inline device::device() : self(detail::select_device(default_selector_v)) {}

template <typename Selector, detail::if_selector<Selector>>
device::device(const Selector &selector) : self(detail::select_device(selector)) {}

// Functions that return a vector are templates so that only their callers instantiate it.
template <typename List> List device::get_devices(info::device_type type) {
  if (type == info::device_type::automatic)
    return List(1);
  List list;
  for (falx_platform *each : detail::all_platforms())
    detail::append_devices(list, detail::devices_of(each), type);
  return list;
}

class platform : public detail::by_reference<platform>, public detail::with_info<platform> {
public:
  platform() : platform(default_selector_v) {}
  template <typename Selector, detail::if_selector<Selector> = 0>
  explicit platform(const Selector &selector)
      : self(falx_device_platform(detail::select_device(selector))) {}

  backend get_backend() const noexcept { return backend(falx_platform_describe(self)->backend); }

  template <typename List = std::vector<device>>
  List get_devices(info::device_type type = info::device_type::all) const {
    if (type == info::device_type::automatic) {
      detail::device_contest contest;
      contest.enter(detail::devices_of(self), default_selector_v);
      return List(1, detail::impl::make<device>(contest.winner()));
    }
    List list;
    detail::append_devices(list, detail::devices_of(self), type);
    return list;
  }

  bool has(aspect feature) const {
    for (falx_device *each : detail::devices_of(self))
      if (!falx_device_has(each, falx_aspect(feature)))
        return false;
    return true;
  }

  template <typename Device = device> bool has_extension(const std::string &extension) const {
    for (falx_device *each : detail::devices_of(self))
      if (!detail::impl::make<Device>(each).has_extension(extension))
        return false;
    return true;
  }

  // Defined in context.hpp.
  context khr_get_default_context() const;
  context ext_oneapi_get_default_context() const;

  template <typename List = std::vector<platform>> static List get_platforms() {
    List list;
    for (falx_platform *each : detail::all_platforms())
      list.push_back(detail::impl::make<platform>(each));
    return list;
  }

private:
  friend detail::impl;
  platform(detail::internal, falx_platform *wrapped) : self(wrapped) {}
  falx_platform *object() const noexcept { return self; }

  falx_platform *self;
};

inline platform device::get_platform() const {
  return detail::impl::make<platform>(falx_device_platform(self));
}

} // namespace sycl

template <> struct std::hash<sycl::device> : sycl::detail::reference_hash<sycl::device> {};
template <> struct std::hash<sycl::platform> : sycl::detail::reference_hash<sycl::platform> {};
