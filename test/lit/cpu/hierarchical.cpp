// A hierarchical kernel's work-items run in gangs, and still share just the work-group's variables.
// RUN: rm -rf %t.images
// RUN: %falx -O2 -g --offload-arch=x86-64-v3,x86-64-v4,gfx942 --falx-save-images=%t.images %s -o %t && %t
// RUN: llvm-objdump -d %t.images/*v4.so | sed -n '/<_ZTS6series>:/,/^$/p' | FileCheck %s
// CHECK: vfmadd{{.*}}ps {{.*}}%zmm
#include "check.hpp"

using sycl::group, sycl::h_item, sycl::range;

constexpr std::size_t groups = 3;

/// Each item has a loop of its own, which LLVM would leave scalar.
class series;
void sums_and_neighbours(sycl::queue &queue, float *out, std::size_t size, int terms) {
  queue.submit([&](sycl::handler &handler) {
    handler.parallel_for_work_group<series>(range(groups), range(size), [=](group<1> team) {
      float shared[100];
      sycl::private_memory<float> own(team);
      team.parallel_for_work_item([&](h_item<1> it) {
        float sum = 0;
        for (int k = 0; k < terms; ++k)
          sum += float(it.get_global_id(0)) * float(k);
        shared[it.get_local_id(0)] = own(it) = sum;
      });
      team.parallel_for_work_item([&](h_item<1> it) {
        out[it.get_global_id(0)] = own(it) + 2 * shared[(it.get_local_id(0) + 1) % size];
      });
    });
  });
  queue.wait();
  const auto sum = [&](std::size_t id) { return float(id * terms * (terms - 1)) / 2; };
  for (std::size_t id = 0; id < groups * size; ++id)
    EXPECT(out[id] == sum(id) + 2 * sum(id - id % size + (id + 1) % size));
}

void variables_of_each_scope(sycl::queue &queue, float *out, std::size_t size) {
  queue.submit([&](sycl::handler &handler) {
    handler.parallel_for_work_group(range(groups, 1), range(2, size), [=](group<2> team) {
      std::size_t chosen = 0;
      team.parallel_for_work_item([&](h_item<2> it) {
        if (it.get_local_id() == sycl::id(1, size / 2))
          chosen = team[0] + 1;
      });
      team.parallel_for_work_item([&](h_item<2> it) {
        const std::size_t self = it.get_global().get_linear_id();
        float table[64];
        for (std::size_t i = 0; i < size % 64 + 1; ++i)
          table[i] = float(self * i);
        out[self] = table[(self + chosen) % (size % 64 + 1)];
      });
    });
  });
  queue.wait();
  for (std::size_t id = 0; id < groups * 2 * size; ++id)
    EXPECT(out[id] == float(id * ((id + id / (2 * size) + 1) % (size % 64 + 1))));
}

/// The loop over one logical item is unrolled. The turns of the loop round it depend on each other.
void steps_of_the_group(sycl::queue &queue, float *out, std::size_t steps) {
  out[0] = 0;
  queue.submit([&](sycl::handler &handler) {
    handler.parallel_for_work_group(range(1), range(1), [=](group<1> team) {
      for (std::size_t step = 0; step < steps; ++step)
        team.parallel_for_work_item(
            range(1), [&](h_item<1>) { out[step + 1] = out[step / 2 + step % 2] + 1; });
    });
  });
  queue.wait();
  for (std::size_t step = 0; step < steps; ++step)
    EXPECT(out[step + 1] == out[step / 2 + step % 2] + 1);
}

/// A physical item adds up the ids of all the logical items that it stands for.
void partial_sums(sycl::queue &queue, float *out, std::size_t size, std::size_t logical) {
  queue.submit([&](sycl::handler &handler) {
    handler.parallel_for_work_group(range(1), range(size), [=](group<1> team) {
      sycl::private_memory<float> sum(team);
      team.parallel_for_work_item([&](h_item<1> it) { sum(it) = 0; });
      team.parallel_for_work_item(
          range(logical), [&](h_item<1> it) { sum(it) += float(it.get_logical_local_id(0)); });
      team.parallel_for_work_item([&](h_item<1> it) { out[it.get_global_id(0)] = sum(it); });
    });
  });
  queue.wait();
  for (std::size_t id = 0; id < logical; ++id)
    out[id % size] -= float(id);
  for (std::size_t id = 0; id < size; ++id)
    EXPECT(out[id] == 0);
}

int main() {
  sycl::queue queue;
  float *out = sycl::malloc_shared<float>(groups * 200, queue);
  for (const std::size_t size : {1, 15, 16, 37, 96}) {
    sums_and_neighbours(queue, out, size, 11);
    variables_of_each_scope(queue, out, size);
    steps_of_the_group(queue, out, size);
    partial_sums(queue, out, size, 70);
  }
  sycl::free(out, queue);
}
