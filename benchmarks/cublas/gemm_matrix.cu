// The product of ../gemm_matrix.cpp, by cuBLAS.
#include <cublas_v2.h>
#include <cuda_fp16.h>

#include "../gemm_matrix.hpp"
#include "../twins/gpu.hpp"

static void check(cublasStatus_t status) {
  bench::check(cublasGetStatusString(status), status == CUBLAS_STATUS_SUCCESS, true);
}

int main(int argc, char **argv) {
  const std::size_t n = gemm::side(argc, argv);
  const __half *a = gpu::upload(gemm::operand<__half>(n, 0));
  const __half *b = gpu::upload(gemm::operand<__half>(n, 1));
  float *c = gpu::allocate<float>(n * n);
  cublasHandle_t library = nullptr;
  check(cublasCreate(&library));
  // cuBLAS is column-major, so it makes C's transpose from those of B and A.
  const float one = 1, zero = 0;
  const double seconds = gpu::best_seconds([&] {
    check(cublasGemmEx(library, CUBLAS_OP_T, CUBLAS_OP_N, n, n, n, &one, b, CUDA_R_16F, n, a,
                       CUDA_R_16F, n, &zero, c, CUDA_R_32F, n, CUBLAS_COMPUTE_32F,
                       CUBLAS_GEMM_DEFAULT));
  });
  gemm::finish(gpu::download(c, n * n), n, seconds);
  check(cublasDestroy(library));
}
