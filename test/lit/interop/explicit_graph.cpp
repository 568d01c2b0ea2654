// Graphs that are built node by node.
// RUN: %falx %s -o %t && %t %t.dot && FileCheck %s < %t.dot
#include "check.hpp"

#include <unordered_set>

namespace graphs = sycl::ext::oneapi::experimental;
using graphs::node;
using graphs::node_type;
using graphs::property::node::depends_on;
using nodes = std::vector<node>;

template <typename Action> static bool is_invalid(Action action) {
  return test::throws(sycl::errc::invalid, action);
}

/// Appends a decimal digit, so that the value spells out the order.
struct append {
  int *value;
  int digit;
  void operator()() const { *value = *value * 10 + digit; }
};

static auto kernel(int *value, int digit) {
  return [=](sycl::handler &cgh) { cgh.single_task(append{value, digit}); };
}

static int run(sycl::queue &queue, const graphs::command_graph<> &graph, int *value) {
  *value = 0;
  queue.ext_oneapi_graph(graph.finalize()).wait();
  return *value;
}

static void edges_decide_the_order(sycl::queue &queue, int *value, const char *path) {
  graphs::command_graph inner{queue}, graph{queue};
  inner.add(kernel(value, 4), {depends_on(inner.add(kernel(value, 3)))});
  const auto ready = inner.finalize();

  // They are added in the reverse of the order in which they run.
  node last = graph.add([&](sycl::handler &cgh) { cgh.host_task(append{value, 5}); });
  node nested = graph.add([&](sycl::handler &cgh) { cgh.ext_oneapi_graph(ready); });
  node middle = graph.add(kernel(value, 2)), first = graph.add(kernel(value, 1));
  graph.make_edge(nested, last);
  graph.make_edge(middle, nested);
  graph.make_edge(first, middle);
  graph.make_edge(first, middle);
  EXPECT(run(queue, graph, value) == 12345);

  const node joint = graph.add({graphs::property::node::depends_on_all_leaves()});
  graph.add(kernel(value, 6), sycl::property_list{depends_on(joint, first)});
  EXPECT(run(queue, graph, value) == 123456);

  EXPECT(graph.get_nodes().size() == 6 && graph.get_root_nodes() == nodes{first});
  EXPECT(middle.get_predecessors() == nodes{first} && middle.get_successors() == nodes{nested});
  EXPECT(joint.get_predecessors() == nodes{last});
  EXPECT(last.get_type() == node_type::host_task && nested.get_type() == node_type::subgraph &&
         first.get_type() == node_type::kernel && joint.get_type() == node_type::empty);
  EXPECT(std::unordered_set<node>{first, middle, graph.get_nodes()[3]}.size() == 2);

  // CHECK: c1 [label="host task"
  // CHECK: c2 -> c1;
  // CHECK: c2 [label="sub-graph"
  // CHECK: c3 [label="append\n1 work-items"
  graph.print_graph(path, /*verbose=*/true);
  EXPECT(is_invalid([&] { graph.print_graph("graph.txt"); }));
  EXPECT(is_invalid([&] { graph.print_graph(std::string(path) + "/absent/graph.dot"); }));
}

static void accessors_make_edges(sycl::queue &queue) {
  sycl::buffer<int> data(8), sum(1);
  graphs::command_graph graph{queue, {graphs::property::graph::assume_buffer_outlives_graph{}}};
  const node fill = graph.add(
      [&](sycl::handler &cgh) { cgh.fill(sycl::accessor(data, cgh, sycl::write_only), 3); });
  const node reduce = graph.add([&](sycl::handler &cgh) {
    const sycl::accessor all(data, cgh, sycl::read_only);
    cgh.parallel_for(sycl::range(8),
                     sycl::reduction(sum, cgh, sycl::plus<>(),
                                     sycl::property::reduction::initialize_to_identity()),
                     [=](sycl::id<1> i, auto &total) { total += all[i]; });
  });
  EXPECT(fill.get_type() == node_type::memfill && reduce.get_predecessors() == nodes{fill});
  queue.ext_oneapi_graph(graph.finalize());
  EXPECT(sycl::host_accessor(sum)[0] == 24);
}

static void recording_and_adding_mix(sycl::queue &queue, int *value) {
  graphs::command_graph graph{queue};
  const node early = graph.add(kernel(value, 1));
  graph.begin_recording(queue);
  const sycl::event recorded = queue.single_task(append{value, 2});
  const node found = node::get_node_from_event(recorded);
  EXPECT(is_invalid([&] { graph.add(); }) && is_invalid([&] { graph.make_edge(early, found); }));
  graph.end_recording();
  graph.make_edge(early, found);
  graph.add([&](sycl::handler &cgh) {
    cgh.depends_on(recorded);
    cgh.single_task(append{value, 3});
  });
  EXPECT(run(queue, graph, value) == 123);
}

static void misuse_is_refused(sycl::queue &queue) {
  graphs::command_graph graph{queue}, unchecked{queue, {graphs::property::graph::no_cycle_check{}}};
  const node a = graph.add(), b = graph.add({depends_on(a)}), c = graph.add({depends_on(b)});
  const node x = unchecked.add(), y = unchecked.add({depends_on(x)});
  EXPECT(is_invalid([&] { graph.make_edge(c, a); }) && a.get_predecessors().empty());
  EXPECT(is_invalid([&] { graph.make_edge(a, a); }));
  EXPECT(is_invalid([&] { graph.make_edge(a, y); }));
  EXPECT(is_invalid([&] { graph.add({depends_on(x)}); }));
  EXPECT(is_invalid([&] { graph.add([](sycl::handler &cgh) { cgh.ext_oneapi_barrier(); }); }));
  const sycl::event outside = queue.ext_oneapi_submit_barrier();
  EXPECT(is_invalid([&] { graph.add([&](sycl::handler &cgh) { cgh.depends_on(outside); }); }));
  EXPECT(is_invalid([&] { node::get_node_from_event(outside); }));
  EXPECT(graph.get_nodes().size() == 3);
  unchecked.make_edge(y, x);
  EXPECT(is_invalid([&] { unchecked.finalize(); }));
}

int main(int, char **argv) {
  sycl::queue queue;
  int *value = sycl::malloc_host<int>(1, queue);
  edges_decide_the_order(queue, value, argv[1]);
  accessors_make_edges(queue);
  recording_and_adding_mix(queue, value);
  misuse_is_refused(queue);
  sycl::free(value, queue);
}
