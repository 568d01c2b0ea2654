// A kernel may take the address of a constant that is static in the host function around it. Clang
// then emits that function for the device too, with the initializers of the variables that it uses.
// RUN: %falx -O1 --offload-arch=gfx942,sm_90 %s -o %t && %t
#include "check.hpp"

static int seed() { return std::getenv("FALX_NO_SUCH_VARIABLE") ? 1 : 0; }
template <typename T> T initialized_at_run_time = seed();

int main() {
  sycl::queue queue;
  static const int table[] = {41, 42};
  int *slot = sycl::malloc_shared<int>(1, queue);
  *slot = 1 + initialized_at_run_time<int>;
  queue.single_task([=] { *slot = (&table[0])[*slot]; }).wait();
  EXPECT(*slot == 42);
  sycl::free(slot, queue);
}
