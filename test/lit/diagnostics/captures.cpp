// What a kernel may and may not capture.
// RUN: falx++ -fsyntax-only -Xclang -verify %s
#include <sycl/sycl.hpp>

#include <optional>
#include <vector>

struct declared {
  declared() = default;
  declared(const declared &other) : value(other.value) {}
  int value = 0;
};
template <> struct sycl::is_device_copyable<declared> : std::true_type {};

struct bundle {
  declared first;
  std::pair<int, declared> second;
};

struct wide {
  long double values[2];
};

struct holder {
  // expected-error@+1 {{cannot capture 'name': 'std::string' is not device-copyable}}
  std::string name;
  void operator()() const {}
};

struct vouched {
  std::shared_ptr<int> unused;
  void operator()() const {}
};
template <> struct sycl::is_device_copyable<vouched> : std::true_type {};

void allowed(sycl::queue &queue, declared one, bundle both, std::tuple<int, float> pair) {
  queue.single_task([one, both, pair] { (void)one, (void)both, (void)pair; });
  queue.single_task(vouched());
}

void rejected(sycl::queue &queue, int *out, std::vector<int> values, wide big, void (*call)()) {
  // expected-error@+1 {{cannot capture 'values': 'std::vector<int>' is not device-copyable; pass its data through an accessor}}
  queue.single_task([=] { *out = values[0]; });
  // expected-error@+1 {{cannot capture 'out' by reference; capture it by value}}
  queue.single_task([&] { *out = 1; });
  // expected-error@+1 {{cannot capture 'big': 'wide' contains a 'long double', which devices do not have; use 'double'}}
  queue.single_task([=] { *out = big.values[0]; });
  // expected-error@+1 {{cannot capture 'call', which points to host code}}
  queue.single_task([=] { call(); });

  const auto inner = [&] { *out = 2; }; // expected-error {{cannot capture 'out' by reference}}
  queue.single_task([=] { inner(); });  // expected-note {{in this kernel}}
  // expected-error@+1 {{cannot capture 'out' by reference}}
  const std::array wrapped{[&] { *out = 3; }};
  queue.single_task([=] { wrapped[0](); }); // expected-note {{in this kernel}}
  queue.single_task(holder());
}

void maybe(sycl::handler &cgh, std::optional<sycl::accessor<int>> data) {
  // expected-error@+1 {{cannot capture an accessor inside a union, an optional or a variant}}
  cgh.single_task([=] { (*data)[0] = 1; });
}

struct solver {
  int *out;
  void run(sycl::queue &queue) {
    queue.single_task([=] { *out = 1; }); // expected-error {{cannot capture 'this' implicitly}}
    queue.single_task([*this] { *out = 1; });
    queue.single_task([this] { *out = 1; });
  }
};
