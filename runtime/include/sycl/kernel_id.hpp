// Identifies a kernel of the application, or one built into a device.
#pragma once

#include <falx/program.h>
#include <sycl/detail/kernel_entry.hpp>
#include <sycl/device.hpp>

namespace sycl {

class kernel_id : public detail::by_reference<kernel_id> {
public:
  kernel_id() = delete;

  const char *get_name() const noexcept { return falx_kernel_id_name(self); }

private:
  friend detail::impl;
  kernel_id(detail::internal, const falx_kernel_id *wrapped) : self(wrapped) {}
  kernel_id(detail::internal, const std::string &built_in)
      : self(falx_kernel_id_built_in(built_in.c_str())) {}
  const falx_kernel_id *object() const noexcept { return self; }

  const falx_kernel_id *self;
};

template <typename KernelName> kernel_id get_kernel_id() {
  const falx_kernel_id *found = nullptr;
  detail::check(falx_kernel_id_find(detail::stable_name<KernelName>(), &found));
  return detail::impl::make<kernel_id>(found);
}

inline std::vector<kernel_id> get_kernel_ids();

/// Defines that as a friend, so that it is no template and yet only a caller instantiates it.
template <typename List> struct detail_kernel_lister {
  friend List get_kernel_ids() {
    List ids;
    falx_kernel_ids(
        [](void *list, const falx_kernel_id *each) {
          static_cast<List *>(list)->push_back(detail::impl::make<kernel_id>(each));
        },
        &ids);
    return ids;
  }
};
static_assert(sizeof(detail_kernel_lister<std::vector<kernel_id>>) != 0);

template <typename List = std::vector<kernel_id>>
bool is_compatible(const List &ids, const device &candidate) {
  for (const kernel_id &each : ids)
    if (!falx_kernel_is_compatible(detail::impl::of(each), detail::impl::of(candidate)))
      return false;
  return true;
}

template <typename KernelName> bool is_compatible(const device &candidate) {
  return falx_kernel_is_compatible(detail::impl::of(get_kernel_id<KernelName>()),
                                   detail::impl::of(candidate));
}

} // namespace sycl

template <> struct std::hash<sycl::kernel_id> : sycl::detail::reference_hash<sycl::kernel_id> {};
