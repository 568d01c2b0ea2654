// sycl_ext_oneapi_graph: the nodes of a graph that is being built.
#pragma once

#include <falx/graph.h>
#include <sycl/queue.hpp>

namespace sycl::ext::oneapi::experimental {

enum class node_type {
  empty = FALX_NODE_EMPTY,
  subgraph = FALX_NODE_SUBGRAPH,
  kernel = FALX_NODE_KERNEL,
  memcpy = FALX_NODE_MEMCPY,
  memset = FALX_NODE_MEMSET,
  memfill = FALX_NODE_FILL,
  prefetch = FALX_NODE_PREFETCH,
  memadvise = FALX_NODE_ADVISE,
  ext_oneapi_barrier = FALX_NODE_BARRIER,
  host_task = FALX_NODE_HOST_TASK,
  native_command = FALX_NODE_NATIVE_COMMAND
};

/// It keeps its graph alive. Members that give a vector are templates, so that a program which
/// calls none does not compile that vector.
class node {
public:
  node() = delete;

  static node get_node_from_event(const event &recorded) {
    node found({}, 0);
    sycl::detail::check(
        falx_event_node(sycl::detail::impl::of(recorded), found.graph.out(), &found.index));
    return found;
  }

  node_type get_type() const { return node_type(falx_graph_node_type(graph.get(), index)); }
  template <typename Nodes = std::vector<node>> Nodes get_predecessors() const {
    return neighbours<Nodes>(FALX_NODE_PREDECESSORS);
  }
  template <typename Nodes = std::vector<node>> Nodes get_successors() const {
    return neighbours<Nodes>(FALX_NODE_SUCCESSORS);
  }

  friend bool operator==(const node &a, const node &b) {
    return a.graph.get() == b.graph.get() && a.index == b.index;
  }
  friend bool operator!=(const node &a, const node &b) { return !(a == b); }

private:
  template <graph_state> friend class command_graph;
  friend std::hash<node>;

  node(sycl::detail::handle<falx_graph> owner, std::size_t place)
      : graph(std::move(owner)), index(place) {}

  std::size_t index_in(const falx_graph *wanted) const {
    if (graph.get() != wanted)
      sycl::detail::raise(errc::invalid, "command_graph: a node belongs to another graph; to run "
                                         "that graph within this one, add it as a sub-graph");
    return index;
  }

  template <typename Nodes> Nodes neighbours(falx_node_side side) const {
    struct search {
      const node &start;
      Nodes found;
    } state{*this, {}};
    const auto collect = [](void *given, std::size_t each) {
      auto &own = *static_cast<search *>(given);
      own.found.push_back(node(own.start.graph, each));
    };
    falx_graph_node_neighbours(graph.get(), index, side, collect, &state);
    return std::move(state.found);
  }

  sycl::detail::handle<falx_graph> graph;
  std::size_t index;
};

namespace property::node {

class depends_on
    : public sycl::detail::basic_property<depends_on, sycl::detail::property_id::node_depends_on> {
  using values = sycl::detail::property_values;

public:
  template <typename... Nodes, typename List = std::vector<experimental::node>,
            std::enable_if_t<(std::is_same_v<Nodes, experimental::node> && ...), int> = 0>
  depends_on(const Nodes &...nodes) {
    falx_box_create(sycl::detail::give(List{nodes...}), box.out());
  }

  template <typename List = std::vector<experimental::node>> List get_dependencies() const {
    return *static_cast<const List *>(falx_box_state(box.get()));
  }

  // A list's layout is fixed, and has room for one counted handle. No object takes both this and
  // context_bound, which is the other property that has one.
  void store(values &list) const {
    list.bound_context =
        decltype(list.bound_context)::share(reinterpret_cast<falx_context *>(box.get()));
  }
  static depends_on load(const values &list) {
    return depends_on(reinterpret_cast<falx_box *>(list.bound_context.get()));
  }

private:
  explicit depends_on(falx_box *shared) : box(decltype(box)::share(shared)) {}

  /// Holds a vector of the nodes.
  sycl::detail::handle<falx_box> box;
};

struct depends_on_all_leaves
    : sycl::detail::basic_property<depends_on_all_leaves,
                                   sycl::detail::property_id::node_depends_on_leaves> {};

} // namespace property::node
} // namespace sycl::ext::oneapi::experimental

template <> struct std::hash<sycl::ext::oneapi::experimental::node> {
  std::size_t operator()(const sycl::ext::oneapi::experimental::node &subject) const noexcept {
    return std::hash<falx_graph *>{}(subject.graph.get()) + subject.index;
  }
};
