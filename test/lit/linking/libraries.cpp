// Two libraries hold different kernels and device globals under the same names, and come and go in
// any order.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %falx -O1 -shared -fPIC -DVALUE=1 %S/Inputs/plugin.cpp -o one.so
// RUN: %falx -O1 -shared -fPIC -DVALUE=2 %S/Inputs/plugin.cpp -o two.so
// RUN: %falx -O1 %s -o main && ./main
#include "check.hpp"

#include <dlfcn.h>

#include <optional>

class plugin {
public:
  explicit plugin(const char *path) : path(path), library(dlopen(path, RTLD_NOW)) {
    EXPECT(library);
  }
  ~plugin() {
    dlclose(library);
    EXPECT(!dlopen(path, RTLD_NOW | RTLD_NOLOAD));
  }

  void submit(sycl::queue &queue, sycl::buffer<int> &data, bool with_bundle = false) const {
    using function = void(sycl::queue &, sycl::buffer<int> &, bool);
    reinterpret_cast<function *>(dlsym(library, "append_digit"))(queue, data, with_bundle);
  }

private:
  const char *path;
  void *library;
};

int main() {
  sycl::queue queue;
  int zero = 0;
  sycl::buffer<int> digits(&zero, 1);
  const auto take = [&] { return std::exchange(sycl::host_accessor(digits)[0], 0); };
  EXPECT(sycl::get_kernel_ids().empty());

  // The second is likely to land on the addresses of the first.
  for (const char *path : {"./one.so", "./two.so", "./one.so"})
    plugin(path).submit(queue, digits);
  EXPECT(take() == 121);

  std::optional<plugin> one("./one.so"), two("./two.so");
  two->submit(queue, digits);
  one->submit(queue, digits);
  two->submit(queue, digits, true);
  one->submit(queue, digits, true);
  const sycl::kernel_id id = sycl::get_kernel_ids().at(0);
  one.reset();
  two->submit(queue, digits, true);
  EXPECT(take() == 21212);

  // This kernel cannot start until its library has gone.
  {
    const sycl::host_accessor blocker(digits);
    two->submit(queue, digits);
    two.reset();
  }
  EXPECT(take() == 2);

  EXPECT(sycl::get_kernel_ids().empty() && std::string(id.get_name()) == "append");
  EXPECT(test::throws(sycl::errc::build, [&] {
    sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context(), {id});
  }));
}
