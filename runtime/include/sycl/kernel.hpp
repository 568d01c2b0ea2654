// One kernel of an executable bundle, and its information descriptors.
#pragma once

#include <sycl/context.hpp>
#include <sycl/kernel_id.hpp>
#include <sycl/range.hpp>

#include <cstdint>

namespace sycl {
namespace detail {

struct kernel_in_bundle {
  falx_bundle *bundle;
  const falx_kernel_id *id;

  std::uint64_t query(const device &subject, falx_kernel_query question) const {
    std::uint64_t answer = 0;
    check(falx_bundle_query(bundle, id, impl::of(subject), question, &answer));
    return answer;
  }
};

} // namespace detail

class kernel : public detail::with_info<kernel> {
public:
  kernel() = delete;

  backend get_backend() const noexcept { return get_context().get_backend(); }
  context get_context() const {
    return detail::impl::make<context>(falx_bundle_context(bundle.get()));
  }
  template <typename Bundle = kernel_bundle<bundle_state::executable>>
  Bundle get_kernel_bundle() const {
    return detail::impl::make<Bundle>(bundle);
  }

  using with_info::get_info;
  template <typename Param> typename Param::return_type get_info(const device &subject) const {
    return Param::get(object(), subject);
  }

  /// See ext/oneapi/experimental/kernel_launch_queries.hpp.
  template <typename Param, typename... Args> auto ext_oneapi_get_info(const Args &...args) const {
    return Param::get(object(), args...);
  }

  template <typename Other> bool ext_oneapi_owner_before(const Other &other) const noexcept {
    return detail::is_owner_before(*this, other);
  }
  friend bool operator==(const kernel &a, const kernel &b) {
    return a.id == b.id && falx_bundle_equal(a.bundle.get(), b.bundle.get());
  }
  friend bool operator!=(const kernel &a, const kernel &b) { return !(a == b); }

private:
  friend detail::impl;
  kernel(detail::internal, detail::handle<falx_bundle> owner, const falx_kernel_id *member)
      : bundle(std::move(owner)), id(member) {}
  detail::kernel_in_bundle object() const noexcept { return {bundle.get(), id}; }
  falx_bundle *&counted() noexcept { return *bundle.out(); }

  detail::handle<falx_bundle> bundle;
  const falx_kernel_id *id;
};

namespace detail {

template <typename T, falx_kernel_query Question> struct kernel_fact {
  using return_type = T;
  static T get(kernel_in_bundle code, const device &subject) {
    return T(code.query(subject, Question));
  }
};

} // namespace detail

namespace info::kernel {

struct num_args {
  using return_type = std::uint32_t;
  static return_type get(const sycl::kernel &) {
    detail::raise(errc::invalid, "num_args describes only built-in and interoperability kernels");
  }
};

struct attributes {
  using return_type = std::string;
  static return_type get(const sycl::kernel &subject) {
    return falx_kernel_id_attributes(detail::impl::of(subject).id);
  }
};

} // namespace info::kernel

namespace info::kernel_device_specific {

struct global_work_size {
  using return_type = range<3>;
  template <typename Range = return_type>
  static Range get(detail::kernel_in_bundle, const sycl::device &) {
    detail::raise(errc::invalid,
                  "global_work_size describes only built-in kernels and custom devices");
  }
};

struct compile_work_group_size {
  using return_type = range<3>;
  template <typename Range = return_type>
  static Range get(detail::kernel_in_bundle code, const sycl::device &subject) {
    return Range(code.query(subject, FALX_KERNEL_REQUIRED_GROUP_SIZE_0),
                 code.query(subject, FALX_KERNEL_REQUIRED_GROUP_SIZE_1),
                 code.query(subject, FALX_KERNEL_REQUIRED_GROUP_SIZE_2));
  }
};

struct work_group_size : detail::kernel_fact<std::size_t, FALX_KERNEL_MAX_GROUP_SIZE> {};
struct preferred_work_group_size_multiple
    : detail::kernel_fact<std::size_t, FALX_KERNEL_PREFERRED_MULTIPLE> {};
struct private_mem_size : detail::kernel_fact<std::size_t, FALX_KERNEL_PRIVATE_BYTES> {};
struct max_num_sub_groups : detail::kernel_fact<std::uint32_t, FALX_KERNEL_MAX_SUB_GROUPS> {};
struct compile_num_sub_groups
    : detail::kernel_fact<std::uint32_t, FALX_KERNEL_REQUIRED_SUB_GROUPS> {};
struct max_sub_group_size : detail::kernel_fact<std::uint32_t, FALX_KERNEL_SUB_GROUP_SIZE> {};
struct compile_sub_group_size
    : detail::kernel_fact<std::uint32_t, FALX_KERNEL_REQUIRED_SUB_GROUP_SIZE> {};

} // namespace info::kernel_device_specific
} // namespace sycl

template <> struct std::hash<sycl::kernel> {
  std::size_t operator()(const sycl::kernel &subject) const noexcept {
    return reinterpret_cast<std::uintptr_t>(sycl::detail::impl::of(subject).id);
  }
};
