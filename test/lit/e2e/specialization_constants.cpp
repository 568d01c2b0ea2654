// Values set in a command group or a bundle reach the kernel, and no others do.
// RUN: %falx -O2 --offload-arch=gfx942,gfx1100 %s -o %t && %t
#include "check.hpp"

using sycl::bundle_state;

struct weights {
  constexpr weights(double scale, long shift) : scale(scale), shift(shift) {}
  double scale;
  long shift;
};

constexpr sycl::specialization_id<int> count(3);
constexpr sycl::specialization_id<int> unread;
struct scope {
  static constexpr sycl::specialization_id<weights> affine{2.0, 1};
};

class sum;
class twice;

static void submit_sum(sycl::handler &cgh, double *out) {
  cgh.parallel_for<sum>(1, [=](sycl::item<1>, sycl::kernel_handler constants) {
    const weights given = constants.get_specialization_constant<scope::affine>();
    *out = given.scale * constants.get_specialization_constant<count>() + double(given.shift);
  });
}

static void submit_twice(sycl::handler &cgh, double *out) {
  cgh.single_task<twice>([=](sycl::kernel_handler constants) {
    *out = 2 * constants.get_specialization_constant<count>();
  });
}

int main() {
  sycl::queue queue;
  double *out = sycl::malloc_shared<double>(1, queue);
  const auto run = [&](auto prepare, decltype(submit_sum) *kernel = submit_sum) {
    queue.submit([&](sycl::handler &cgh) {
      prepare(cgh);
      kernel(cgh, out);
    });
    queue.wait();
    return *out;
  };

  EXPECT(run([](sycl::handler &cgh) {
           EXPECT(cgh.get_specialization_constant<count>() == 3);
           cgh.set_specialization_constant<count>(4);
           cgh.set_specialization_constant<scope::affine>({0.5, 100});
           cgh.set_specialization_constant<count>(10);
           EXPECT(cgh.get_specialization_constant<count>() == 10);
         }) == 105);
  EXPECT(run([](sycl::handler &) {}) == 7);
  EXPECT(run([](sycl::handler &cgh) {
           cgh.set_specialization_constant<unread>(1);
           cgh.set_specialization_constant<count>(4);
           cgh.set_specialization_constant<count>(3);
         }) == 7);

  auto input = sycl::get_kernel_bundle<sum, bundle_state::input>(queue.get_context());
  EXPECT(input.native_specialization_constant() && input.has_specialization_constant<count>());
  EXPECT(!input.has_specialization_constant<unread>());
  input.set_specialization_constant<count>(20);
  const auto built = sycl::build(input);
  input.set_specialization_constant<count>(30);
  EXPECT(built.get_specialization_constant<count>() == 20);
  EXPECT(built.get_specialization_constant<scope::affine>().shift == 1);

  // Each kernel of a joined bundle keeps the value that it was built with.
  const auto joined = sycl::join<bundle_state::executable>(
      {built, sycl::get_kernel_bundle<twice, bundle_state::executable>(queue.get_context())});
  const auto bind = [&](sycl::handler &cgh) { cgh.use_kernel_bundle(joined); };
  EXPECT(run(bind) == 41 && run(bind, submit_twice) == 6);

  const auto set = [](sycl::handler &cgh) { cgh.set_specialization_constant<count>(3); };
  const auto get = [](sycl::handler &cgh) { cgh.get_specialization_constant<count>(); };
  const auto clash = [&](auto first, auto second) {
    return test::throws(sycl::errc::invalid, [&] {
      run([&](sycl::handler &cgh) {
        first(cgh);
        second(cgh);
      });
    });
  };
  EXPECT(clash(bind, set) && clash(bind, get) && clash(set, bind));
  sycl::free(out, queue);
}
