// sycl_ext_oneapi_graph: building a graph of commands, and replaying it.
#pragma once

#include <sycl/ext/oneapi/experimental/graph_node.hpp>

namespace sycl {
namespace ext::oneapi::experimental {

namespace property::graph {
/// Leaves it to `finalize` to find a cycle.
struct no_cycle_check
    : sycl::detail::basic_property<no_cycle_check, sycl::detail::property_id::no_cycle_check> {};
struct assume_buffer_outlives_graph
    : sycl::detail::basic_property<assume_buffer_outlives_graph,
                                   sycl::detail::property_id::buffer_outlives_graph> {};
struct updatable : sycl::detail::basic_property<updatable, sycl::detail::property_id::updatable> {};
/// A profiling queue times every replay, with or without this.
struct enable_profiling
    : sycl::detail::basic_property<enable_profiling, sycl::detail::property_id::graph_profiling> {};
} // namespace property::graph

template <>
class command_graph<graph_state::executable>
    : public sycl::detail::by_reference<command_graph<graph_state::executable>> {
public:
  command_graph() = delete;

  void update(const command_graph<> &source);

private:
  friend sycl::detail::impl;
  command_graph(sycl::detail::internal, sycl::detail::handle<falx_executable> wrapped)
      : self(std::move(wrapped)) {}
  falx_executable *object() const noexcept { return self.get(); }
  falx_executable *&counted() noexcept { return *self.out(); }

  sycl::detail::handle<falx_executable> self;
};

template <graph_state State>
class command_graph : public sycl::detail::by_reference<command_graph<State>> {
  using impl = sycl::detail::impl;

public:
  command_graph(const context &scope, const device &owner, const property_list &list = {}) {
    const bool buffers = list.has_property<property::graph::assume_buffer_outlives_graph>();
    const bool unchecked = list.has_property<property::graph::no_cycle_check>();
    const std::uint32_t flags =
        (buffers ? FALX_GRAPH_ALLOWS_BUFFERS : 0) | (unchecked ? FALX_GRAPH_NO_CYCLE_CHECK : 0);
    sycl::detail::check(falx_graph_create(impl::of(scope), impl::of(owner), flags, self.out()));
  }
  command_graph(const queue &like, const property_list &list = {})
      : command_graph(like.get_context(), like.get_device(), list) {}
  command_graph(const device &owner, const property_list &list = {})
      : command_graph(owner.get_platform().khr_get_default_context(), owner, list) {}

  void begin_recording(const queue &source, const property_list & = {}) {
    sycl::detail::check(falx_graph_begin_recording(object(), impl::of(source)));
  }
  void begin_recording(const std::vector<queue> &sources, const property_list & = {}) {
    for (const queue &each : sources)
      begin_recording(each);
  }

  void end_recording() { sycl::detail::check(falx_graph_end_recording(object(), nullptr)); }
  void end_recording(const queue &source) {
    sycl::detail::check(falx_graph_end_recording(object(), impl::of(source)));
  }
  void end_recording(const std::vector<queue> &sources) {
    for (const queue &each : sources)
      end_recording(each);
  }

  node add(const property_list &list = {}) {
    return add([](handler &) {}, list);
  }
  template <typename CommandGroup,
            std::enable_if_t<!std::is_convertible_v<CommandGroup, property_list>, int> = 0>
  node add(CommandGroup describe, const property_list &list = {}) {
    // A handler asks its queue which device and context the command is for.
    const queue place(impl::make<context>(falx_graph_context(object())),
                      impl::make<device>(falx_graph_device(object())));
    handler group(sycl::detail::internal{}, impl::of(place));
    {
      const sycl::detail::submission_scope scope;
      describe(group);
    }
    return add_described(group, list);
  }

  void make_edge(const node &source, const node &destination) {
    sycl::detail::check(
        falx_graph_add_edge(object(), source.index_in(object()), destination.index_in(object())));
  }

  std::vector<node> get_nodes() const {
    std::vector<node> all;
    for (std::size_t index = 0, count = falx_graph_size(object()); index < count; ++index)
      all.push_back(node(self, index));
    return all;
  }
  std::vector<node> get_root_nodes() const {
    std::vector<node> roots;
    for (const node &each : get_nodes())
      if (each.get_predecessors().empty())
        roots.push_back(each);
    return roots;
  }

  void print_graph(const std::string &path, bool verbose = false) const {
    sycl::detail::check(falx_graph_print(object(), path.c_str(), verbose));
  }

  bool empty() const { return falx_graph_size(object()) == 0; }

  command_graph<graph_state::executable> finalize(const property_list &list = {}) const {
    const bool updates = list.has_property<property::graph::updatable>();
    sycl::detail::handle<falx_executable> made;
    sycl::detail::check(
        falx_graph_finalize(object(), updates ? FALX_GRAPH_UPDATABLE : 0, made.out()));
    return impl::make<command_graph<graph_state::executable>>(std::move(made));
  }

private:
  friend impl;
  command_graph(sycl::detail::internal, sycl::detail::handle<falx_graph> wrapped)
      : self(std::move(wrapped)) {}
  falx_graph *object() const noexcept { return self.get(); }
  falx_graph *&counted() noexcept { return *self.out(); }

  node add_described(handler &group, const property_list &list) {
    std::vector<std::size_t> after;
    if (list.has_property<property::node::depends_on>())
      for (const node &each : list.get_property<property::node::depends_on>().get_dependencies())
        after.push_back(each.index_in(object()));
    const bool after_leaves = list.has_property<property::node::depends_on_all_leaves>();
    falx_launch_command launch;
    const falx_command command = group.commands.describe(
        launch, group.bundle.get(), group.constants.data(), group.constants.size());
    std::size_t index = 0;
    sycl::detail::check(falx_graph_add(object(), &command, after.data(), after.size(),
                                       after_leaves ? FALX_GRAPH_AFTER_LEAVES : 0, &index));
    return node(self, index);
  }

  sycl::detail::handle<falx_graph> self;
};

inline void command_graph<graph_state::executable>::update(const command_graph<> &source) {
  sycl::detail::check(falx_executable_update(object(), sycl::detail::impl::of(source)));
}

inline void execute_graph(handler &group, const command_graph<graph_state::executable> &graph) {
  group.ext_oneapi_graph(graph);
}
inline void execute_graph(queue q, const command_graph<graph_state::executable> &graph) {
  q.ext_oneapi_graph(graph);
}

} // namespace ext::oneapi::experimental

inline void handler::ext_oneapi_graph(const detail::executable_graph &graph) {
  commands.set_graph(detail::impl::of(graph));
}

inline ext::oneapi::experimental::queue_state queue::ext_oneapi_get_state() const {
  using ext::oneapi::experimental::queue_state;
  detail::handle<falx_graph> found;
  falx_queue_recording(object(), found.out());
  return found.get() ? queue_state::recording : queue_state::executing;
}

inline ext::oneapi::experimental::command_graph<> queue::ext_oneapi_get_graph() const {
  detail::handle<falx_graph> found;
  falx_queue_recording(object(), found.out());
  if (!found.get())
    detail::raise(errc::invalid, "ext_oneapi_get_graph: the queue is not recording; check "
                                 "ext_oneapi_get_state first");
  return detail::impl::make<ext::oneapi::experimental::command_graph<>>(std::move(found));
}

} // namespace sycl

template <sycl::ext::oneapi::experimental::graph_state State>
struct std::hash<sycl::ext::oneapi::experimental::command_graph<State>>
    : sycl::detail::reference_hash<sycl::ext::oneapi::experimental::command_graph<State>> {};
