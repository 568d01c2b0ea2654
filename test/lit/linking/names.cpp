// What two files of one program name alike: private things stay apart, shared things are one, and
// one name for two kernels is an error.
// RUN: %falx -O1 %s %S/Inputs/other_names.cpp -o %t && %t | FileCheck %s
#include "Inputs/names.hpp"
#include "check.hpp"

using sycl::bundle_state;

constexpr sycl::specialization_id<int> setting(1);
namespace {
class hidden;
} // namespace

static void store(sycl::queue &queue, int *out) {
  queue.single_task([=] { *out = 1; }).wait();
}

int main() {
  sycl::queue queue;
  int *out = sycl::malloc_shared<int>(1, queue);

  store(queue, out);
  EXPECT(*out == 1);
  other::store_privately(queue, out);
  EXPECT(*out == 2);

  EXPECT(sycl::get_kernel_id<declared_here>() == other::id_of_declared());
  EXPECT(sycl::get_kernel_id<hidden>() != other::id_of_hidden());

  store_shared(queue, out);
  EXPECT(*out == 3);
  other::call_shared(queue, out);
  EXPECT(*out == 4);

  auto input = sycl::get_kernel_bundle<bundle_state::input>(
      queue.get_context(), {sycl::get_kernel_id<hidden>(), other::id_of_hidden()});
  input.set_specialization_constant<setting>(10);
  const auto built = sycl::build(input);
  queue.submit([&](sycl::handler &cgh) {
    cgh.use_kernel_bundle(built);
    cgh.single_task<hidden>(
        [=](sycl::kernel_handler given) { *out = given.get_specialization_constant<setting>(); });
  });
  queue.wait();
  EXPECT(*out == 10);
  other::read_setting(queue, out, built);
  EXPECT(*out == 2);

  // CHECK: the name 'contested' is given to different kernels, in {{.*}}names.cpp and in {{.*}}names.cpp; rename one
  try {
    queue.single_task<contested>([=] { *out = 5; });
  } catch (const sycl::exception &error) {
    std::puts(error.what());
  }
  sycl::free(out, queue);
}
