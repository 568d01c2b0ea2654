// The builtins of NVIDIA's for which Clang has code of its own. Only an NVIDIA GPU runs them.
// RUN: rm -rf %t && %falx -O2 --offload-arch=sm_90 --falx-save-images=%t %s -o %t.exe
// RUN: FileCheck %s < %t/nvidia-builtins.sm_90.ptx
// RUN: %if ptxas %{ ptxas -arch=sm_90 %t/nvidia-builtins.sm_90.ptx -o %t/cubin %}
// RUN: %t.exe
#include "check.hpp"

constexpr int warp = 32, tile = 16;

struct Shared {
  int sum = 0, least = 5, swapped = -1, winners = 0;
  unsigned wrapped = 0, greatest = 0;
  double total = 0;
  int odd_lanes = 0, all_same = 0, copied = 0;
  float fused = 0;
  alignas(16) int source[4] = {1, 2, 3, 4};
  alignas(32) sycl::half a[tile * tile], b[tile * tile];
  alignas(32) float product[tile * tile];
};

#ifdef __NVPTX__
void update(Shared &data, int lane) {
  __nvvm_atom_add_gen_i(&data.sum, lane);        // CHECK-DAG: atom{{(.global)?}}.add.u32
  __nvvm_atom_cta_min_gen_i(&data.least, -lane); // CHECK-DAG: min.s32
  __nvvm_atom_max_gen_ui(&data.greatest, -lane); // CHECK-DAG: max.u32
  __nvvm_atom_sys_inc_gen_ui(&data.wrapped, 9);  // CHECK-DAG: atom.relaxed.sys.inc.u32
  __nvvm_atom_sys_add_gen_d(&data.total, 0.5);   // CHECK-DAG: atom.relaxed.sys.add.f64
  // CHECK-DAG: atom.relaxed.gpu{{(.global)?}}.cas.b32
  if (__nvvm_atom_cas_gen_i(&data.swapped, -1, lane) == -1)
    __nvvm_atom_sub_gen_i(&data.winners, -1);
}

void vote(Shared &data, int lane) {
  data.odd_lanes = __nvvm_bar0_popc(lane % 2 * 2);    // CHECK-DAG: bar.red.popc.u32
  __nvvm_match_all_sync_i32p(~0U, 7, &data.all_same); // CHECK-DAG: match.all.sync.b32
  const __fp16 two = float(data.source[1]);
  const float six = __nvvm_fma_rn_relu_f16(two, two, two); // CHECK-DAG: fma.rn.relu.f16
  data.fused = __nvvm_fabs_f(-six) * __nvvm_ex2_approx_f(0);
}

void copy(Shared &data, int *local) {
  // CHECK-DAG: cp.async.cg.shared.global {{.*}}, 16, 8;
  __nvvm_cp_async_cg_shared_global_16(local, data.source, 8);
  __nvvm_cp_async_wait_all();
  data.copied = local[0] + local[1] + local[2] + local[3];
}

constexpr int by_columns() { return 1; }

void multiply(Shared &data) {
  int a[8], b[8];
  float sum[8] = {};
  // CHECK-DAG: wmma.load.a.sync.aligned.row.m16n16k16{{(.global)?}}.f16
  __hmma_m16n16k16_ld_a(a, reinterpret_cast<const int *>(data.a), tile, 0);
  // CHECK-DAG: wmma.load.b.sync.aligned.col.m16n16k16{{(.global)?}}.f16
  __hmma_m16n16k16_ld_b(b, reinterpret_cast<const int *>(data.b), tile, by_columns());
  // CHECK-DAG: wmma.mma.sync.aligned.row.col.m16n16k16.f32.f32
  __hmma_m16n16k16_mma_f32f32(sum, a, b, sum, /*rows, then columns*/ 1, 0);
  __hmma_m16n16k16_st_c_f32(data.product, sum, tile, 0);
}
#endif

int main() {
  sycl::queue queue;
  auto *data = new (sycl::malloc_shared<Shared>(1, queue)) Shared;
  for (int i = 0; i < tile * tile; ++i) {
    data->a[i] = i % 7;
    data->b[i] = i % 5;
  }
  queue
      .submit([&](sycl::handler &cgh) {
        sycl::local_accessor<int> local(4, cgh);
        cgh.parallel_for(sycl::nd_range<1>(warp, warp),
                         [data, local]([[maybe_unused]] sycl::nd_item<1> item) {
#ifdef __NVPTX__
                           const int lane = item.get_local_id(0);
                           update(*data, lane);
                           vote(*data, lane);
                           multiply(*data);
                           if (lane == 0)
                             copy(*data, &local[0]);
#else
                           local[0] = data->sum;
#endif
                         });
      })
      .wait();
  if (queue.get_backend() == sycl::backend::ext_oneapi_cuda) {
    EXPECT(data->sum == 496 && data->least == -31 && data->greatest == ~0U);
    EXPECT(data->wrapped == warp % 10 && data->total == 16 && data->winners == 1);
    EXPECT(data->odd_lanes == 16 && data->all_same == 1 && data->fused == 6 && data->copied == 3);
    for (int i = 0; i < tile * tile; ++i) {
      float expected = 0;
      for (int k = 0; k < tile; ++k)
        expected += data->a[i / tile * tile + k] * data->b[i % tile * tile + k];
      EXPECT(data->product[i] == expected);
    }
  }
  sycl::free(data, queue);
}
