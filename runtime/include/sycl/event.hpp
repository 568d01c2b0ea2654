// The state of a submitted command.
#pragma once

#include <falx/queue.h>
#include <sycl/device.hpp>

#include <cstdint>

namespace sycl {
namespace detail {

/// A vector of events, or a braced list of them.
template <typename List>
using if_event_list = std::enable_if_t<std::is_same_v<typename List::value_type, event>, int>;

} // namespace detail

class event : public detail::by_reference<event>, public detail::with_info<event> {
public:
  event() { falx_event_create(self.out()); }

  backend get_backend() const noexcept {
    falx_device *const owner = falx_event_device(object());
    return (owner ? detail::impl::make<device>(owner) : device()).get_backend();
  }

  template <typename List = std::vector<event>> List get_wait_list() const {
    List list;
    const auto append = [](void *state, falx_event *each) {
      static_cast<List *>(state)->push_back(
          detail::impl::make<event>(detail::handle<falx_event>::share(each)));
    };
    falx_event_wait_list(object(), append, &list);
    return list;
  }

  void wait() const { detail::check(falx_event_wait(object())); }
  void wait_and_throw() const {
    wait();
    falx_event_throw_asynchronous(object());
  }

  template <typename List = std::vector<event>, detail::if_event_list<List> = 0>
  static void wait(const List &events) {
    for (const event &each : events)
      each.wait();
  }
  template <typename List = std::vector<event>, detail::if_event_list<List> = 0>
  static void wait_and_throw(const List &events) {
    wait(events);
    for (const event &each : events)
      falx_event_throw_asynchronous(each.object());
  }

  template <typename Param> typename Param::return_type get_profiling_info() const {
    std::uint64_t nanoseconds = 0;
    detail::check(falx_event_time(object(), Param::moment, &nanoseconds));
    return nanoseconds;
  }

private:
  friend detail::impl;
  event(detail::internal, detail::handle<falx_event> wrapped) : self(std::move(wrapped)) {}
  falx_event *object() const noexcept { return self.get(); }
  falx_event *&counted() noexcept { return *self.out(); }

  detail::handle<falx_event> self;
};

namespace detail {
template <falx_event_moment Moment> struct profiling_descriptor {
  using return_type = std::uint64_t;
  static constexpr falx_event_moment moment = Moment;
};
} // namespace detail

namespace info {

enum class event_command_status {
  submitted = FALX_EVENT_SUBMITTED,
  running = FALX_EVENT_RUNNING,
  complete = FALX_EVENT_COMPLETE
};

namespace event {
struct command_execution_status {
  using return_type = event_command_status;
  static return_type get(const sycl::event &subject) {
    const falx_event_state state = falx_event_status(detail::impl::of(subject));
    if (state == FALX_EVENT_RECORDED)
      detail::raise(errc::invalid, "command_execution_status: a recorded command has none; ask the "
                                   "event of its graph's replay");
    return return_type(state);
  }
};
} // namespace event

namespace event_profiling {
struct command_submit : detail::profiling_descriptor<FALX_MOMENT_SUBMIT> {};
struct command_start : detail::profiling_descriptor<FALX_MOMENT_START> {};
struct command_end : detail::profiling_descriptor<FALX_MOMENT_END> {};
} // namespace event_profiling

} // namespace info
} // namespace sycl

template <> struct std::hash<sycl::event> : sycl::detail::reference_hash<sycl::event> {};
