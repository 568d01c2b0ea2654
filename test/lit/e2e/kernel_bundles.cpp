// Kernel identifiers, the three bundle states, kernel queries and the specified exceptions.
// RUN: %falx -O2 --offload-arch=gfx942,gfx1100 %s -o %t && %t
#include "check.hpp"

#include <cstring>
#include <unordered_set>

using sycl::bundle_state;
using sycl::errc;
using test::throws;

class one;
class two;
class shaped;
class impossible;
class undefined;

static void store_one(sycl::handler &cgh, int *out) {
  cgh.single_task<one>([=] { *out = 1; });
}
static void store_two(sycl::handler &cgh, int *out) {
  cgh.single_task<two>([=] { *out = 2; });
}
static void submit_impossible(sycl::handler &cgh) {
  cgh.parallel_for<impossible>(sycl::nd_range<1>(1 << 20, 1 << 20),
                               [](sycl::nd_item<1>) [[sycl::reqd_work_group_size(1 << 20)]] {});
}

static void identifiers(const sycl::device &device) {
  const auto ids = sycl::get_kernel_ids();
  EXPECT(ids.size() == 4);
  EXPECT(std::unordered_set<sycl::kernel_id>(ids.begin(), ids.end())
             .count(sycl::get_kernel_id<one>()));
  EXPECT(sycl::get_kernel_id<one>() != sycl::get_kernel_id<two>());
  EXPECT(std::strcmp(sycl::get_kernel_id<one>().get_name(), "one") == 0);
  EXPECT(throws(errc::runtime, [] { sycl::get_kernel_id<undefined>(); }));
  EXPECT(sycl::is_compatible<one>(device));
  EXPECT(!sycl::is_compatible({sycl::get_kernel_id<one>(), sycl::get_kernel_id<impossible>()},
                              device));
}

static void obtaining(const sycl::context &context, const sycl::device &device) {
  const auto all = sycl::get_kernel_bundle<bundle_state::executable>(context, {device, device});
  EXPECT(all.get_devices().size() == 1 && all.get_context() == context);
  EXPECT(all.get_kernel_ids().size() == 3 && !all.has_kernel<impossible>());
  EXPECT(all == sycl::get_kernel_bundle<bundle_state::executable>(context));

  const auto chosen = sycl::get_kernel_bundle<bundle_state::input>(
      context, [](const auto &image) { return image.has_kernel(sycl::get_kernel_id<two>()); });
  EXPECT(chosen.has_kernel<two>(device) && chosen.end() - chosen.begin() == 1);
  EXPECT(!chosen.contains_specialization_constants());

  EXPECT(sycl::has_kernel_bundle<one, bundle_state::object>(context));
  EXPECT(!sycl::has_kernel_bundle<impossible, bundle_state::executable>(context));
  EXPECT(throws(errc::invalid,
                [&] { sycl::get_kernel_bundle<impossible, bundle_state::input>(context); }));
  const std::vector<sycl::device> none;
  EXPECT(
      throws(errc::invalid, [&] { sycl::get_kernel_bundle<bundle_state::input>(context, none); }));
  EXPECT(
      throws(errc::invalid, [&] { sycl::has_kernel_bundle<bundle_state::input>(context, none); }));
  EXPECT(throws(errc::invalid, [&] { sycl::build(chosen, none); }));
}

static void launching(sycl::queue &queue, int *out) {
  const sycl::context context = queue.get_context();
  const auto first = sycl::get_kernel_bundle<one, bundle_state::input>(context);
  const auto second = sycl::get_kernel_bundle<two, bundle_state::object>(context);
  const auto run = [&](const auto &bundle, void (*kernel)(sycl::handler &, int *)) {
    queue.submit([&](sycl::handler &cgh) {
      cgh.use_kernel_bundle(bundle);
      kernel(cgh, out);
    });
    queue.wait();
    return *out;
  };

  const auto linked = sycl::link({sycl::compile(first), second});
  EXPECT(run(linked, store_one) == 1 && run(linked, store_two) == 2);
  EXPECT(run(sycl::build(first), store_one) == 1);
  EXPECT(throws(errc::kernel_not_supported, [&] { run(sycl::build(first), store_two); }));
  EXPECT(throws(errc::kernel_not_supported, [&] { queue.submit(submit_impossible); }));
  EXPECT(sycl::join<bundle_state::executable>({linked, sycl::build(first)}) == linked);
  EXPECT(sycl::join<bundle_state::input>({}).empty());

  const auto foreign =
      sycl::get_kernel_bundle<one, bundle_state::executable>(sycl::context(queue.get_device()));
  EXPECT(throws(errc::invalid, [&] { run(foreign, store_one); }));
  EXPECT(throws(errc::invalid, [&] { sycl::join<bundle_state::executable>({linked, foreign}); }));
}

static void queries(sycl::queue &queue) {
  namespace fact = sycl::info::kernel_device_specific;
  queue.parallel_for<shaped>(sycl::nd_range<2>({2, 8}, {2, 8}),
                             [](sycl::nd_item<2>) [[sycl::reqd_work_group_size(2, 8)]] {});
  const sycl::device device = queue.get_device();
  const auto bundle =
      sycl::get_kernel_bundle<shaped, bundle_state::executable>(queue.get_context());
  const sycl::kernel kernel = bundle.get_kernel<shaped>();
  EXPECT(kernel.get_kernel_bundle() == bundle && kernel == bundle.get_kernel<shaped>());
  EXPECT(kernel.get_info<sycl::info::kernel::attributes>() == "reqd_work_group_size(2,8)");
  EXPECT(kernel.get_info<fact::compile_work_group_size>(device) == sycl::range<3>(2, 8, 1));
  EXPECT(kernel.get_info<fact::compile_sub_group_size>(device) == 0);
  const std::size_t most = kernel.get_info<fact::work_group_size>(device);
  EXPECT(most >= 16 && most >= kernel.get_info<fact::preferred_work_group_size_multiple>(device));
  EXPECT(kernel.get_info<fact::max_num_sub_groups>(device) *
             kernel.get_info<fact::max_sub_group_size>(device) >=
         most);
  EXPECT(throws(errc::invalid, [&] { kernel.get_info<sycl::info::kernel::num_args>(); }));
  EXPECT(throws(errc::invalid, [&] { kernel.get_info<fact::global_work_size>(device); }));
  EXPECT(throws(errc::invalid, [&] { bundle.get_kernel<one>(); }));
  EXPECT(throws(errc::invalid,
                [&] { queue.submit([&](sycl::handler &cgh) { cgh.single_task(kernel); }); }));
  queue.wait();
}

int main() {
  const sycl::device device;
  sycl::queue queue(sycl::context(device), device);
  int *out = sycl::malloc_shared<int>(1, queue);
  identifiers(device);
  obtaining(queue.get_context(), device);
  launching(queue, out);
  queries(queue);
  sycl::free(out, queue);
}
