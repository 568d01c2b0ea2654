// Queues and their shortcuts.
#pragma once

#include <sycl/context.hpp>
#include <sycl/handler.hpp>

#include <initializer_list>
#include <optional>

namespace sycl {

namespace property::queue {
struct in_order : detail::basic_property<in_order, detail::property_id::in_order> {};
struct enable_profiling
    : detail::basic_property<enable_profiling, detail::property_id::enable_profiling> {};
} // namespace property::queue

namespace ext::oneapi::property::queue {
struct priority_low
    : sycl::detail::basic_property<priority_low, sycl::detail::property_id::priority_low> {};
struct priority_high
    : sycl::detail::basic_property<priority_high, sycl::detail::property_id::priority_high> {};
struct priority_normal
    : sycl::detail::basic_property<priority_normal, sycl::detail::property_id::priority_normal> {};
} // namespace ext::oneapi::property::queue

template <> struct is_property_of<property::queue::in_order, queue> : std::true_type {};
template <> struct is_property_of<property::queue::enable_profiling, queue> : std::true_type {};

namespace detail {

/// A queue's flags are its properties' bits.
inline constexpr std::uint32_t queue_flags =
    FALX_QUEUE_IN_ORDER | FALX_QUEUE_PROFILING | FALX_QUEUE_PRIORITY_LOW | FALX_QUEUE_PRIORITY_HIGH;
static_assert(property::queue::in_order::bit == FALX_QUEUE_IN_ORDER &&
              property::queue::enable_profiling::bit == FALX_QUEUE_PROFILING &&
              ext::oneapi::property::queue::priority_low::bit == FALX_QUEUE_PRIORITY_LOW &&
              ext::oneapi::property::queue::priority_high::bit == FALX_QUEUE_PRIORITY_HIGH);

/// A view of the events that a shortcut waits for: none, one, a vector or a braced list.
struct event_view : borrowed<event> {
  event_view() = default;
  event_view(const event &only) : borrowed<event>{&only, 1} {}
  event_view(std::initializer_list<event> list) : borrowed<event>{list.begin(), list.size()} {}
  template <typename Allocator>
  event_view(const std::vector<event, Allocator> &list)
      : borrowed<event>{list.data(), list.size()} {}
};

/// Marks the thread as inside a command group function.
class submission_scope {
public:
  submission_scope() {
    if (inside())
      raise(errc::invalid, "submit: called inside a command group; submit this command before or "
                           "after that group");
    inside() = true;
  }
  submission_scope(const submission_scope &) = delete;
  ~submission_scope() { inside() = false; }

private:
  static bool &inside() {
    static FALX_DEVICE_OR(, thread_local) bool flag = false;
    return flag;
  }
};

} // namespace detail

class queue : public detail::by_reference<queue>,
              public detail::with_info<queue>,
              public detail::with_properties<queue> {
  using events = detail::event_view;

  /// Asked first, since asking whether a generic async handler is a selector is a compile error.
  template <typename T>
  using if_context = std::enable_if_t<std::is_convertible_v<const T &, context>, int>;

public:
  explicit queue(const property_list &list = {}) : queue(device(), list) {}
  explicit queue(const async_handler &on_error, const property_list &list = {})
      : queue(device(), on_error, list) {}

  template <typename Selector, detail::if_selector<Selector> = 0>
  explicit queue(const Selector &selector, const property_list &list = {})
      : queue(device(selector), list) {}
  template <typename Selector, detail::if_selector<Selector> = 0>
  explicit queue(const Selector &selector, const async_handler &on_error,
                 const property_list &list = {})
      : queue(device(selector), on_error, list) {}

  explicit queue(const device &owner, const property_list &list = {}) {
    create(owner.get_platform().khr_get_default_context(), owner, {}, list);
  }
  explicit queue(const device &owner, const async_handler &on_error, const property_list &list = {})
      : queue(owner.get_platform().khr_get_default_context(), owner, on_error, list) {}

  template <typename Context, typename Selector, if_context<Context> = 0,
            detail::if_selector<Selector> = 0>
  explicit queue(const Context &scope, const Selector &selector, const property_list &list = {})
      : queue(scope, device(selector), list) {}
  template <typename Context, typename Selector, if_context<Context> = 0,
            detail::if_selector<Selector> = 0>
  explicit queue(const Context &scope, const Selector &selector, const async_handler &on_error,
                 const property_list &list = {})
      : queue(scope, device(selector), on_error, list) {}

  explicit queue(const context &scope, const device &owner, const property_list &list = {}) {
    create(scope, owner, {}, list);
  }
  explicit queue(const context &scope, const device &owner, const async_handler &on_error,
                 const property_list &list = {}) {
    create(scope, owner, detail::to_runtime(on_error), list);
  }

  context get_context() const { return detail::impl::make<context>(falx_queue_context(object())); }
  device get_device() const { return detail::impl::make<device>(falx_queue_device(object())); }
  backend get_backend() const noexcept { return get_device().get_backend(); }
  bool is_in_order() const { return (falx_queue_flags(object()) & FALX_QUEUE_IN_ORDER) != 0; }

  template <typename CommandGroup> event submit(CommandGroup &&describe) {
    handler group(detail::internal{}, object());
    {
      const detail::submission_scope scope;
      describe(group);
    }
    return group.submit();
  }

  /// The specification lets an implementation ignore the secondary queue.
  template <typename CommandGroup> event submit(CommandGroup &&describe, const queue &) {
    return submit(describe);
  }

  void wait() const { detail::check(falx_queue_wait(object())); }
  void throw_asynchronous() const { falx_queue_throw_asynchronous(object()); }
  void wait_and_throw() const {
    wait();
    throw_asynchronous();
  }

  bool khr_empty() const { return falx_queue_is_empty(object()) != 0; }
  bool ext_oneapi_empty() const { return khr_empty(); }
  /// Commands go to the device as soon as they can, so there is never anything to flush.
  void khr_flush() const {}
  void ext_oneapi_prod() const {}

  // Kernels

  template <typename Name = detail::unnamed, typename Function>
  event single_task(const Function &function) {
    return single_task<Name>(events(), function);
  }
  template <typename Name = detail::unnamed, typename Function>
  event single_task(events after, const Function &function) {
    shortcut command(*this, after);
    command.group.single_task<Name>(function);
    return command.group.submit();
  }

  template <typename Name = detail::unnamed, typename... Values, typename Function>
  event single_task(detail::kernel_properties<Values...> list, const Function &function) {
    return single_task<Name>(events(), list, function);
  }
  template <typename Name = detail::unnamed, typename... Values, typename Function>
  event single_task(events after, detail::kernel_properties<Values...> list,
                    const Function &function) {
    return single_task<detail::name_with<Name, decltype(list)>>(after, function);
  }

  /// `shape` is a count, a range or an nd_range. Events may come before the reductions and kernel.
  template <typename Name = detail::unnamed, typename Shape, typename First, typename... Rest>
  event parallel_for(const Shape &shape, const First &first, const Rest &...rest) {
    if constexpr (std::is_convertible_v<const First &, events>) {
      shortcut command(*this, first);
      command.group.parallel_for<Name>(shape, rest...);
      return command.group.submit();
    } else {
      shortcut command(*this, {});
      command.group.parallel_for<Name>(shape, first, rest...);
      return command.group.submit();
    }
  }
  template <typename Name = detail::unnamed, typename Shape, typename... Rest>
  event parallel_for(const Shape &shape, std::initializer_list<event> after, const Rest &...rest) {
    return parallel_for<Name>(shape, events(after), rest...);
  }
  template <typename Name = detail::unnamed, int D, typename First, typename... Rest>
  event parallel_for(const std::size_t (&size)[D], const First &first, const Rest &...rest) {
    return parallel_for<Name>(detail::to_range(size), first, rest...);
  }
  template <typename Name = detail::unnamed, int D, typename... Rest>
  event parallel_for(const std::size_t (&size)[D], std::initializer_list<event> after,
                     const Rest &...rest) {
    return parallel_for<Name>(detail::to_range(size), events(after), rest...);
  }
  /// For callers that give the dimensions after the name.
  template <typename Name, int D, typename... Rest>
  event parallel_for(const detail::undeduced_t<range<D>> &size, const Rest &...rest) {
    return parallel_for<Name>(size, rest...);
  }
  template <typename Name, int D, typename... Rest>
  event parallel_for(const detail::undeduced_t<nd_range<D>> &shape, const Rest &...rest) {
    return parallel_for<Name>(shape, rest...);
  }

  // Unified shared memory

  event memcpy(void *dest, const void *src, std::size_t bytes, events after = {}) {
    return run(after, [&](handler &group) { group.memcpy(dest, src, bytes); });
  }
  template <typename T> event copy(const T *src, T *dest, std::size_t count, events after = {}) {
    return memcpy(dest, src, detail::checked_product(count, sizeof(T)), after);
  }
  event memset(void *dest, int value, std::size_t bytes, events after = {}) {
    return run(after, [&](handler &group) { group.memset(dest, value, bytes); });
  }
  template <typename T>
  event fill(void *dest, const T &pattern, std::size_t count, events after = {}) {
    return run(after, [&](handler &group) { group.fill(dest, pattern, count); });
  }
  event prefetch(const void *memory, std::size_t bytes, events after = {}) {
    return run(after, [&](handler &group) { group.prefetch(memory, bytes); });
  }
  event mem_advise(const void *memory, std::size_t bytes, int advice, events after = {}) {
    return run(after, [&](handler &group) { group.mem_advise(memory, bytes, advice); });
  }

  // Rows of unified shared memory. Templates cost a program nothing until it calls them.

  template <typename Handler = handler>
  event ext_oneapi_memcpy2d(void *dest, std::size_t dest_pitch, const void *src,
                            std::size_t src_pitch, std::size_t width, std::size_t height,
                            events after = {}) {
    return run(after, [&](Handler &group) {
      group.ext_oneapi_memcpy2d(dest, dest_pitch, src, src_pitch, width, height);
    });
  }
  template <typename T>
  event ext_oneapi_copy2d(const T *src, std::size_t src_pitch, T *dest, std::size_t dest_pitch,
                          std::size_t width, std::size_t height, events after = {}) {
    return run(after, [&](handler &group) {
      group.ext_oneapi_copy2d(src, src_pitch, dest, dest_pitch, width, height);
    });
  }
  template <typename Byte = unsigned char>
  event ext_oneapi_memset2d(void *dest, std::size_t pitch, int value, std::size_t width,
                            std::size_t height, events after = {}) {
    return ext_oneapi_fill2d(dest, pitch, static_cast<Byte>(value), width, height, after);
  }
  template <typename T>
  event ext_oneapi_fill2d(void *dest, std::size_t pitch, const T &pattern, std::size_t width,
                          std::size_t height, events after = {}) {
    return run(after, [&](handler &group) {
      group.ext_oneapi_fill2d(dest, pitch, pattern, width, height);
    });
  }

  // Placeholder accessors

  template <typename Src, typename Dest> event copy(const Src &src, Dest &&dest) {
    return run({}, [&](handler &group) { group.copy(src, dest); });
  }
  template <typename T, int D, access_mode Mode, target Target, access::placeholder Placeholder>
  event fill(const accessor<T, D, Mode, Target, Placeholder> &dest,
             const detail::undeduced_t<T> &value) {
    return run({}, [&](handler &group) { group.fill(dest, value); });
  }
  template <typename Accessor, detail::if_accessor<Accessor> = 0>
  event update_host(const Accessor &acc) {
    return run({}, [&](handler &group) { group.update_host(acc); });
  }

  // Device globals. The copy above also takes a whole one.

  template <typename T, typename P>
  event memcpy(detail::device_global<T, P> &dest, const void *src, std::size_t bytes = sizeof(T),
               std::size_t offset = 0, events after = {}) {
    return run(after, [&](handler &group) { group.memcpy(dest, src, bytes, offset); });
  }
  template <typename T, typename P>
  event memcpy(void *dest, const detail::device_global<T, P> &src, std::size_t bytes = sizeof(T),
               std::size_t offset = 0, events after = {}) {
    return run(after, [&](handler &group) { group.memcpy(dest, src, bytes, offset); });
  }
  template <typename T, typename P>
  event copy(const std::remove_all_extents_t<T> *src, detail::device_global<T, P> &dest,
             std::size_t count, std::size_t first = 0, events after = {}) {
    return run(after, [&](handler &group) { group.copy(src, dest, count, first); });
  }
  template <typename T, typename P>
  event copy(const detail::device_global<T, P> &src,
             std::remove_const_t<std::remove_all_extents_t<T>> *dest, std::size_t count,
             std::size_t first = 0, events after = {}) {
    return run(after, [&](handler &group) { group.copy(src, dest, count, first); });
  }

  // Barriers

  event ext_oneapi_submit_barrier() {
    return run({}, [](handler &group) { group.ext_oneapi_barrier(); });
  }
  template <typename List = std::vector<event>, detail::if_event_list<List> = 0>
  event ext_oneapi_submit_barrier(const List &earlier) {
    return run({}, [&](handler &group) { group.ext_oneapi_barrier(earlier); });
  }

  // The events of an in-order queue

  template <typename Event = event> std::optional<Event> ext_oneapi_get_last_event() const {
    detail::handle<falx_event> last;
    detail::check(falx_queue_last_event(object(), last.out()));
    if (!last.get())
      return {};
    return detail::impl::make<Event>(std::move(last));
  }
  void ext_oneapi_set_external_event(const event &external) {
    detail::check(falx_queue_set_external_event(object(), detail::impl::of(external)));
  }

  // Graphs, with which the first two are defined

  ext::oneapi::experimental::queue_state ext_oneapi_get_state() const;
  ext::oneapi::experimental::command_graph<> ext_oneapi_get_graph() const;
  template <typename Graph = detail::executable_graph>
  event ext_oneapi_graph(const Graph &graph, events after = {}) {
    return run(after, [&](handler &group) { group.ext_oneapi_graph(graph); });
  }

private:
  friend detail::impl;
  friend detail::with_properties<queue>;

  /// A handler for a shortcut. Kernels use it directly, which saves a lambda for each.
  struct shortcut {
    shortcut(const queue &owner, events after) : group(detail::internal{}, owner.object()) {
      for (const event &each : after)
        group.depends_on(each);
    }
    detail::submission_scope scope;
    handler group;
  };

  template <typename Describe> event run(events after, const Describe &describe) {
    shortcut command(*this, after);
    describe(command.group);
    return command.group.submit();
  }

  queue(detail::internal, detail::handle<falx_queue> wrapped) : self(std::move(wrapped)) {}
  falx_queue *object() const noexcept { return self.get(); }
  falx_queue *&counted() noexcept { return *self.out(); }
  property_list properties() const {
    return detail::impl::make<property_list>(falx_queue_flags(object()) & detail::queue_flags);
  }

  void create(const context &scope, const device &owner, falx_async_handler on_error,
              const property_list &list) {
    const std::uint32_t flags = detail::impl::of(list)->present & detail::queue_flags;
    detail::check(falx_queue_create(detail::impl::of(scope), detail::impl::of(owner), flags,
                                    on_error, self.out()));
  }

  detail::handle<falx_queue> self;
#ifdef FALX_WIDE_QUEUE
  [[maybe_unused]] void *padding = nullptr;
#endif
};

namespace info::queue {
struct context {
  using return_type = sycl::context;
  static return_type get(const sycl::queue &subject) { return subject.get_context(); }
};
struct device {
  using return_type = sycl::device;
  static return_type get(const sycl::queue &subject) { return subject.get_device(); }
};
} // namespace info::queue

} // namespace sycl

template <> struct std::hash<sycl::queue> : sycl::detail::reference_hash<sycl::queue> {};
