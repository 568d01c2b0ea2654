// Kernel bundles and their device images.
#pragma once

#include <sycl/handler.hpp>
#include <sycl/kernel.hpp>
#include <sycl/kernel_handler.hpp>

namespace sycl {

/// Holds one kernel. A bundle's list of kernel identifiers serves as its list of these.
template <bundle_state State>
class [[gnu::may_alias]] device_image : public detail::by_reference<device_image<State>> {
public:
  device_image() = delete;

  bool has_kernel(const kernel_id &id) const noexcept { return detail::impl::of(id) == self; }
  bool has_kernel(const kernel_id &id, const device &subject) const noexcept {
    return has_kernel(id) && falx_kernel_is_compatible(self, detail::impl::of(subject));
  }

private:
  friend detail::impl;
  const falx_kernel_id *object() const noexcept { return self; }

  const falx_kernel_id *self;
};

template <bundle_state State> class kernel_bundle {
  template <bundle_state Needed> using only_in = std::enable_if_t<Needed == State, int>;

public:
  using device_image_iterator = const device_image<State> *;

  kernel_bundle() = delete;

  bool empty() const noexcept { return kernels().count == 0; }
  backend get_backend() const noexcept { return get_context().get_backend(); }
  context get_context() const noexcept {
    return detail::impl::make<context>(falx_bundle_context(object()));
  }

  template <typename List = std::vector<device>> List get_devices() const noexcept {
    List list;
    detail::append_devices(list, devices(), info::device_type::all);
    return list;
  }

  bool has_kernel(const kernel_id &id) const noexcept {
    return falx_bundle_has_kernel(object(), detail::impl::of(id));
  }
  bool has_kernel(const kernel_id &id, const device &subject) const noexcept {
    return has_kernel(id) &&
           falx_kernel_is_compatible(detail::impl::of(id), detail::impl::of(subject));
  }
  template <typename KernelName> bool has_kernel() const noexcept {
    return has_kernel(get_kernel_id<KernelName>());
  }
  template <typename KernelName> bool has_kernel(const device &subject) const noexcept {
    return has_kernel(get_kernel_id<KernelName>(), subject);
  }

  template <typename List = std::vector<kernel_id>> List get_kernel_ids() const {
    List ids;
    for (const falx_kernel_id *each : kernels())
      ids.push_back(detail::impl::make<kernel_id>(each));
    return ids;
  }

  template <bundle_state Needed = bundle_state::executable, only_in<Needed> = 0>
  kernel get_kernel(const kernel_id &id) const {
    if (!has_kernel(id))
      detail::raise(errc::invalid, "get_kernel: the bundle does not hold that kernel; pass its "
                                   "identifier to get_kernel_bundle");
    return detail::impl::make<kernel>(self, detail::impl::of(id));
  }
  template <typename KernelName, bundle_state Needed = bundle_state::executable,
            only_in<Needed> = 0>
  kernel get_kernel() const {
    return get_kernel(get_kernel_id<KernelName>());
  }

  bool contains_specialization_constants() const noexcept {
    return falx_bundle_uses_constant(object(), nullptr);
  }
  bool native_specialization_constant() const noexcept {
    return contains_specialization_constants();
  }
  template <auto &SpecName> bool has_specialization_constant() const noexcept {
    return falx_bundle_uses_constant(object(), detail::constant<SpecName>::name());
  }

  template <auto &SpecName, bundle_state Needed = bundle_state::input, only_in<Needed> = 0>
  void set_specialization_constant(detail::constant_type<SpecName> value) {
    const falx_constant given = detail::constant<SpecName>::describe(value);
    falx_bundle_set_constant(object(), &given);
  }

  template <auto &SpecName> detail::constant_type<SpecName> get_specialization_constant() const {
    auto value = detail::constant<SpecName>::fallback();
    falx_bundle_get_constant(object(), detail::constant<SpecName>::name(),
                             __builtin_addressof(value), sizeof value);
    return value;
  }

  device_image_iterator begin() const {
    static_assert(sizeof(device_image<State>) == sizeof(const falx_kernel_id *));
    return reinterpret_cast<device_image_iterator>(kernels().first);
  }
  device_image_iterator end() const { return begin() + kernels().count; }

  template <typename Other> bool ext_oneapi_owner_before(const Other &other) const noexcept {
    return detail::is_owner_before(*this, other);
  }
  friend bool operator==(const kernel_bundle &a, const kernel_bundle &b) {
    return falx_bundle_equal(a.object(), b.object());
  }
  friend bool operator!=(const kernel_bundle &a, const kernel_bundle &b) { return !(a == b); }

private:
  friend detail::impl;
  kernel_bundle(detail::internal, detail::handle<falx_bundle> made) : self(std::move(made)) {}
  falx_bundle *object() const noexcept { return self.get(); }
  falx_bundle *&counted() noexcept { return *self.out(); }

  detail::borrowed<falx_device *> devices() const {
    detail::borrowed<falx_device *> list;
    list.first = falx_bundle_devices(object(), &list.count);
    return list;
  }
  detail::borrowed<const falx_kernel_id *> kernels() const {
    detail::borrowed<const falx_kernel_id *> list;
    list.first = falx_bundle_kernels(object(), &list.count);
    return list;
  }

  detail::handle<falx_bundle> self;
};

namespace detail {

inline void refuse_mixed_constants(bool mixed) {
  if (mixed)
    raise(errc::invalid, "a command group cannot have both a kernel bundle and specialization "
                         "constants of its own; set them in the bundle");
}

} // namespace detail

inline void handler::use_kernel_bundle(const kernel_bundle<bundle_state::executable> &executable) {
  detail::refuse_mixed_constants(constants.was_set());
  falx_bundle *const given = detail::impl::of(executable);
  if (falx_bundle_context(given) != falx_queue_context(commands.queue))
    detail::raise(errc::invalid, "use_kernel_bundle: the bundle belongs to another context; get it "
                                 "for the queue's context");
  bundle = bundle.share(given);
}

template <auto &SpecName>
void handler::set_specialization_constant(detail::constant_type<SpecName> value) {
  detail::refuse_mixed_constants(bundle.get() != nullptr);
  constants.set(detail::constant<SpecName>::describe(value));
}

template <auto &SpecName> detail::constant_type<SpecName> handler::get_specialization_constant() {
  detail::refuse_mixed_constants(bundle.get() != nullptr);
  auto value = detail::constant<SpecName>::fallback();
  constants.get(detail::constant<SpecName>::name(), __builtin_addressof(value));
  return value;
}

} // namespace sycl

template <sycl::bundle_state State>
struct std::hash<sycl::device_image<State>>
    : sycl::detail::reference_hash<sycl::device_image<State>> {};

template <sycl::bundle_state State> struct std::hash<sycl::kernel_bundle<State>> {
  std::size_t operator()(const sycl::kernel_bundle<State> &bundle) const noexcept {
    std::size_t sum = std::hash<sycl::context>{}(bundle.get_context());
    for (const auto &image : bundle)
      sum += std::hash<sycl::device_image<State>>{}(image);
    return sum;
  }
};
