// The functions that obtain, join, compile and link kernel bundles.
//
// All are templates, so that only their callers instantiate the vectors that they take.
#pragma once

#include <sycl/kernel_bundle.hpp>

namespace sycl {
namespace detail {

using input_bundle = kernel_bundle<bundle_state::input>;
using object_bundle = kernel_bundle<bundle_state::object>;

template <typename List> auto objects_of(const List &wrappers) {
  std::vector<decltype(impl::of(*wrappers.begin()))> objects;
  for (const auto &each : wrappers)
    objects.push_back(impl::of(each));
  return objects;
}

/// Calls `function` of the C ABI with a request and `answer`. No `ids` means every kernel.
template <bundle_state State, typename Function, typename Answer, typename Devices, typename Ids>
void request_bundle(Function function, Answer *answer, const context &owner, const Devices &devices,
                    const Ids *ids) {
  const auto device_objects = objects_of(devices);
  const auto id_objects = objects_of(ids ? *ids : Ids());
  const falx_bundle_request request{
      sizeof request,        falx_bundle_state(State), impl::of(owner),   device_objects.data(),
      device_objects.size(), id_objects.data(),        id_objects.size(), ids == nullptr};
  check(function(&request, answer));
}

template <bundle_state State, typename Devices, typename Ids = std::vector<kernel_id>>
kernel_bundle<State> create_bundle(const context &owner, const Devices &devices,
                                   const Ids *ids = nullptr) {
  handle<falx_bundle> made;
  request_bundle<State>(falx_bundle_create, made.out(), owner, devices, ids);
  return impl::make<kernel_bundle<State>>(made);
}

template <bundle_state State, typename Devices, typename Ids = std::vector<kernel_id>>
bool bundle_exists(const context &owner, const Devices &devices, const Ids *ids = nullptr) {
  int answer = 0;
  request_bundle<State>(falx_bundle_exists, &answer, owner, devices, ids);
  return answer != 0;
}

/// Without `devices`, for those that all of the bundles have.
template <bundle_state State, typename Bundle, typename Devices = std::vector<device>>
kernel_bundle<State> advance(borrowed<Bundle> bundles, const Devices *devices = nullptr) {
  const auto bundle_objects = objects_of(bundles);
  const auto device_objects = objects_of(devices ? *devices : Devices());
  handle<falx_bundle> made;
  check(falx_bundle_advance(bundle_objects.data(), bundle_objects.size(), device_objects.data(),
                            device_objects.size(), devices == nullptr, falx_bundle_state(State),
                            made.out()));
  return impl::make<kernel_bundle<State>>(made);
}

template <bundle_state State, typename Bundle, typename... Devices>
kernel_bundle<State> advance_one(const Bundle &bundle, const Devices &...devices) {
  return advance<State>(borrowed<Bundle>{&bundle, 1}, &devices...);
}

template <bundle_state State, typename List, typename... Devices>
kernel_bundle<State> advance_all(const List &bundles, const Devices &...devices) {
  return advance<State>(borrowed<typename List::value_type>{bundles.data(), bundles.size()},
                        &devices...);
}

/// The context's devices, in a way that depends on a template parameter.
template <bundle_state, typename List = std::vector<device>>
List all_devices(const context &owner) {
  return owner.get_devices<List>();
}

template <bundle_state State, typename Selector>
using if_image_selector =
    std::enable_if_t<std::is_invocable_v<Selector &, const device_image<State> &>, int>;

} // namespace detail

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &owner, const std::vector<device> &devices) {
  return detail::create_bundle<State>(owner, devices);
}

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &owner, const std::vector<device> &devices,
                                       const std::vector<kernel_id> &ids) {
  return detail::create_bundle<State>(owner, devices, __builtin_addressof(ids));
}

template <bundle_state State, typename Selector, detail::if_image_selector<State, Selector> = 0>
kernel_bundle<State> get_kernel_bundle(const context &owner, const std::vector<device> &devices,
                                       Selector selector) {
  const auto whole = detail::create_bundle<State>(owner, devices);
  std::vector<decltype(detail::impl::of(*whole.begin()))> chosen;
  for (const auto &image : whole)
    if (selector(image))
      chosen.push_back(detail::impl::of(image));
  detail::handle<falx_bundle> part;
  falx_bundle_select(detail::impl::of(whole), chosen.data(), chosen.size(), part.out());
  return detail::impl::make<kernel_bundle<State>>(part);
}

template <bundle_state State> kernel_bundle<State> get_kernel_bundle(const context &owner) {
  return get_kernel_bundle<State>(owner, detail::all_devices<State>(owner));
}

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &owner, const std::vector<kernel_id> &ids) {
  return get_kernel_bundle<State>(owner, detail::all_devices<State>(owner), ids);
}

template <bundle_state State, typename Selector, detail::if_image_selector<State, Selector> = 0>
kernel_bundle<State> get_kernel_bundle(const context &owner, Selector selector) {
  return get_kernel_bundle<State>(owner, detail::all_devices<State>(owner), std::move(selector));
}

template <typename KernelName, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &owner, const std::vector<device> &devices) {
  return get_kernel_bundle<State>(owner, devices, {get_kernel_id<KernelName>()});
}

template <typename KernelName, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &owner) {
  return get_kernel_bundle<KernelName, State>(owner, detail::all_devices<State>(owner));
}

template <bundle_state State>
bool has_kernel_bundle(const context &owner, const std::vector<device> &devices) {
  return detail::bundle_exists<State>(owner, devices);
}

template <bundle_state State>
bool has_kernel_bundle(const context &owner, const std::vector<device> &devices,
                       const std::vector<kernel_id> &ids) {
  return detail::bundle_exists<State>(owner, devices, __builtin_addressof(ids));
}

template <bundle_state State> bool has_kernel_bundle(const context &owner) {
  return has_kernel_bundle<State>(owner, detail::all_devices<State>(owner));
}

template <bundle_state State>
bool has_kernel_bundle(const context &owner, const std::vector<kernel_id> &ids) {
  return has_kernel_bundle<State>(owner, detail::all_devices<State>(owner), ids);
}

template <typename KernelName, bundle_state State>
bool has_kernel_bundle(const context &owner, const std::vector<device> &devices) {
  return has_kernel_bundle<State>(owner, devices, {get_kernel_id<KernelName>()});
}

template <typename KernelName, bundle_state State> bool has_kernel_bundle(const context &owner) {
  return has_kernel_bundle<KernelName, State>(owner, detail::all_devices<State>(owner));
}

/// Joining nothing gives an empty bundle for the default device's default context.
template <bundle_state State>
kernel_bundle<State> join(const std::vector<kernel_bundle<State>> &bundles) {
  if (bundles.empty())
    return get_kernel_bundle<State>(platform().khr_get_default_context(),
                                    [](const device_image<State> &) { return false; });
  const auto objects = detail::objects_of(bundles);
  detail::handle<falx_bundle> joined;
  detail::check(falx_bundle_join(objects.data(), objects.size(), joined.out()));
  return detail::impl::make<kernel_bundle<State>>(joined);
}

template <bundle_state To = bundle_state::object>
kernel_bundle<To> compile(const detail::input_bundle &input, const property_list & = {}) {
  return detail::advance_one<To>(input);
}

template <bundle_state To = bundle_state::object>
kernel_bundle<To> compile(const detail::input_bundle &input, const std::vector<device> &devices,
                          const property_list & = {}) {
  return detail::advance_one<To>(input, devices);
}

template <bundle_state To = bundle_state::executable>
kernel_bundle<To> link(const detail::object_bundle &object, const property_list & = {}) {
  return detail::advance_one<To>(object);
}

template <bundle_state To = bundle_state::executable>
kernel_bundle<To> link(const detail::object_bundle &object, const std::vector<device> &devices,
                       const property_list & = {}) {
  return detail::advance_one<To>(object, devices);
}

template <bundle_state To = bundle_state::executable>
kernel_bundle<To> link(const std::vector<detail::object_bundle> &objects,
                       const property_list & = {}) {
  return detail::advance_all<To>(objects);
}

template <bundle_state To = bundle_state::executable>
kernel_bundle<To> link(const std::vector<detail::object_bundle> &objects,
                       const std::vector<device> &devices, const property_list & = {}) {
  return detail::advance_all<To>(objects, devices);
}

template <bundle_state To = bundle_state::executable>
kernel_bundle<To> build(const detail::input_bundle &input, const property_list & = {}) {
  return detail::advance_one<To>(input);
}

template <bundle_state To = bundle_state::executable>
kernel_bundle<To> build(const detail::input_bundle &input, const std::vector<device> &devices,
                        const property_list & = {}) {
  return detail::advance_one<To>(input, devices);
}

} // namespace sycl
