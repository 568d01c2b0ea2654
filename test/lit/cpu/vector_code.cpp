// The instructions that make kernels fast, so that a regression shows without a timer.
// RUN: rm -rf %t && mkdir %t
// RUN: %falx -O2 --offload-arch=x86-64-v3,x86-64-v4 --falx-save-images=%t -c %s -o %t/out.o
// DEFINE: %{name} =
// DEFINE: %{level} = v4
// DEFINE: %{check} = llvm-objdump -d --no-show-raw-insn --no-leading-addr --symbolize-operands \
// DEFINE:   %t/vector_code.x86-64-%{level}.so \
// DEFINE:   | sed -n '/^<_ZTS[0-9]*%{name}>/,/^$/p' | FileCheck %s
#include <sycl/sycl.hpp>

using sycl::id, sycl::nd_item, sycl::nd_range;

// REDEFINE: %{name} = triad
// RUN: %{check} --check-prefix=TRIAD --implicit-check-not=gather
// TRIAD:      vfmadd{{.*}}ps {{.*}}%zmm
// TRIAD-NEXT: vmovups %zmm{{[0-9]+}}, ({{.*}}){{$}}
class triad;
void run_triad(sycl::queue &queue, std::size_t n, float *a, float *b, float *c) {
  queue.parallel_for<triad>(n, [=](id<1> i) { a[i] = b[i] + 3 * c[i]; });
}

// The lanes are work-items, not turns of the loop. The uniform load is a broadcast, and two sums
// hide each other's latency.
// REDEFINE: %{name} = product
// RUN: %{check} --check-prefix=PRODUCT --implicit-check-not=gather
// PRODUCT:      vbroadcastss (%r{{.*}}), [[A:%zmm[0-9]+]]
// PRODUCT-COUNT-2: vfmadd231ps {{.*}}), [[A]], %zmm
class product;
void run_product(sycl::queue &queue, std::size_t n, float *a, float *b, float *c) {
  queue.parallel_for<product>(sycl::range(n, n), [=](id<2> i) {
    float sum = 0;
    for (std::size_t k = 0; k < n; ++k)
      sum += a[i[0] * n + k] * b[k * n + i[1]];
    c[i[0] * n + i[1]] = sum;
  });
}

// The rows of the second tile stay in registers for all rows of the work-group.
// REDEFINE: %{name} = tiled
// RUN: %{check} --check-prefix=TILED
// TILED-COUNT-15: vfmadd231ps {{.*}}){1to16}, %zmm{{[0-9]+}}, %zmm
class tiled;
void run_tiled(sycl::handler &group, nd_range<2> all, std::size_t n, float *a, float *b) {
  const sycl::local_accessor<float, 2> left({16, 16}, group), right({16, 16}, group);
  group.parallel_for<tiled>(all, [=](nd_item<2> it) [[sycl::reqd_work_group_size(16, 16)]] {
    const std::size_t y = it.get_local_id(0), x = it.get_local_id(1);
    float sum = 0;
    for (std::size_t base = 0; base < n; base += 16) {
      left[y][x] = a[y * n + base + x];
      right[y][x] = b[(base + y) * n + x];
      sycl::group_barrier(it.get_group());
      for (int k = 0; k < 16; ++k)
        sum += left[y][k] * right[k][x];
      sycl::group_barrier(it.get_group());
    }
    a[it.get_global_linear_id()] = sum;
  });
}

// An int index that a size_t steps is still consecutive.
// REDEFINE: %{name} = strided
// RUN: %{check} --check-prefix=STRIDED --implicit-check-not=gather
// STRIDED: vmulps (%r{{.*}}), %zmm
class strided;
void run_strided(sycl::queue &queue, nd_range<1> all, int n, float *a) {
  queue.parallel_for<strided>(all, [=](nd_item<1> it) {
    for (int i = it.get_global_id(0); i < n; i += it.get_global_range(0))
      a[i] *= 3;
  });
}

// A flat index is cut with one scalar division for each gang, and the row's cells are consecutive.
// REDEFINE: %{name} = flat
// RUN: %{check} --check-prefix=FLAT --implicit-check-not=gather
// FLAT: vmulpd (%r{{.*}}), %zmm
class flat;
void run_flat(sycl::queue &queue, std::size_t n, std::size_t pitch, double *a) {
  queue.parallel_for<flat>(n * n, [=](id<1> i) { a[i[0] / n * pitch + i[0] % n] *= 3; });
}

// A group that is one short row is a partial gang, whose ids are still consecutive.
// REDEFINE: %{name} = short_row
// RUN: %{check} --check-prefix=SHORT --implicit-check-not=gather
// SHORT: vmov{{ups|dqu32}} (%r{{.*}}), %zmm{{[0-9]+}} {%k
class short_row;
void run_short_row(sycl::queue &queue, nd_range<2> all, std::size_t n, float *a) {
  queue.parallel_for<short_row>(all, [=](nd_item<2> it) [[sycl::reqd_work_group_size(1, 4)]] {
    float &own = a[it.get_global_id(0) * n + it.get_global_id(1)];
    own = sycl::group_broadcast(it.get_sub_group(), own, 2);
  });
}

// REDEFINE: %{name} = sparse
// RUN: %{check} --check-prefix=SPARSE --implicit-check-not=gather
// SPARSE: vfmadd{{.*}}ss
class sparse;
void run_sparse(sycl::queue &queue, std::size_t n, int *start, int *column, float *a, float *x) {
  queue.parallel_for<sparse>(n, [=](id<1> row) {
    float sum = 0;
    for (int k = start[row]; k < start[row + 1]; ++k)
      sum += a[k] * x[column[k]];
    x[n + row] = sum;
  });
}

// The collective is shuffles, and local memory needs no locked instruction.
// REDEFINE: %{name} = counted
// RUN: %{check} --check-prefix=COUNTED --implicit-check-not=lock
// COUNTED: vextracti64x4
// COUNTED: vpaddd
class counted;
void run_counted(sycl::handler &group, nd_range<1> all, int *data) {
  const sycl::local_accessor<int> bins(64, group);
  group.parallel_for<counted>(all, [=](nd_item<1> it) {
    int &own = data[it.get_global_id(0)];
    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group>(bins[own])++;
    own = sycl::reduce_over_group(it.get_sub_group(), own, sycl::plus<>());
  });
}

// Maths is inlined, except for a function that a kernel calls many times.
// RUN: llvm-nm -Duj %t/vector_code.x86-64-v4.so | FileCheck %s --check-prefix=IMPORTS -DISA=eN16
// RUN: llvm-nm -Duj %t/vector_code.x86-64-v3.so | FileCheck %s --check-prefix=IMPORTS -DISA=dN8
// IMPORTS-NOT: {{.}}
// IMPORTS:     _ZGV[[ISA]]v_sinf
// IMPORTS-NOT: {{.}}
class many_calls;
void run_many_calls(sycl::queue &queue, std::size_t n, float *a) {
  const auto four_times = [](float x) { return sycl::sin(sycl::sin(sycl::sin(sycl::sin(x)))); };
  queue.parallel_for<many_calls>(
      n, [=](id<1> i) { a[i] = four_times(four_times(four_times(four_times(a[i])))); });
}

// REDEFINE: %{name} = maths
// RUN: %{check} --check-prefix=MATHS
// MATHS-COUNT-20: vfmadd{{.*}}ps {{.*}}%zmm
class maths;
void run_maths(sycl::queue &queue, std::size_t n, float *a) {
  queue.parallel_for<maths>(n, [=](id<1> i) { a[i] = sycl::sin(sycl::erf(sycl::log(a[i]))); });
}

// A loop that lanes leave at different times runs under a mask.
// REDEFINE: %{name} = escape
// RUN: %{check} --check-prefix=MASKED
// MASKED: vcmp{{.*}}ps {{.*}}%zmm{{[0-9]+}}, %k
// REDEFINE: %{level} = v3
// RUN: %{check} --check-prefix=AVX2 --implicit-check-not=zmm
// AVX2: vfmadd{{.*}}ps {{.*}}%ymm
// AVX2: vblendvps
class escape;
void run_escape(sycl::queue &queue, std::size_t n, float *a) {
  queue.parallel_for<escape>(n, [=](id<1> i) {
    float x = 0;
    int count = 0;
    for (; count < 256 && x < 4; ++count)
      x = x * x + a[i];
    a[i] = count;
  });
}

// The members of a structure come with one load for each lane, and leave as whole vectors.
// REDEFINE: %{name} = members
// RUN: %{check} --check-prefix=MEMBERS --implicit-check-not=gather
// MEMBERS-DAG: vunpcklps
// MEMBERS-DAG: vmovups %{{[yz]}}mm{{[0-9]+}}, {{.*}}(%r
class members;
void run_members(sycl::queue &queue, std::size_t n, sycl::float4 *out, sycl::float4 *in,
                 int *other) {
  queue.parallel_for<members>(n, [=](id<1> i) { out[i] = in[other[i]] * in[other[i]].x() + 1; });
}

// A sum in memory moves to a register, and then its row is read in pieces.
// REDEFINE: %{name} = row_sums
// RUN: %{check} --check-prefix=ROWS
// ROWS: vunpcklps
class row_sums;
void run_row_sums(sycl::queue &queue, std::size_t n, float *y, float *a, float *x) {
  queue.parallel_for<row_sums>(n, [=](id<1> i) {
    for (std::size_t k = 0; k < n; ++k)
      y[i] += a[i * n + k] * x[k];
  });
}
