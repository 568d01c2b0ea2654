// What device code may not do. Each error comes once, at the user's line, with the calls that lead
// there.
// RUN: falx++ -fsyntax-only -Xclang -verify -std=c++20 %s
#include <sycl/sycl.hpp>

#include <algorithm>
#include <optional>
#include <vector>

int counter;
int counters[3];
const int late = std::rand();
constexpr int table[] = {1, 2, 3};

int even(int n);
// expected-error@+1 {{cannot call 'even' recursively, unless the depth is known when it is compiled; rewrite it as a loop}}
int odd(int n) { return n ? even(n - 1) ^ even(n / 2) : 0; }
int even(int n) { return n ? odd(n - 1) : 1; } // expected-note {{'odd' is called here}}

// expected-error@+1 {{cannot throw an exception; write an error code to memory}}
template <typename T> void fail(T code) { throw code; }
template <typename T> void relay(T code) { fail(code); } // expected-note {{'fail' is called here}}

int read_counter() { return counter; } // expected-error {{cannot use 'counter'}}
int zero() { return 0; }
// expected-note@+1 {{'read_counter' is called here}}
constexpr int (*actions[])() = {zero, read_counter};

struct shape {
  virtual int area() const { return 1; }
};
struct square final : shape {
  int area() const override { return 4; }
};
struct wide {
  long double value;
};
struct owner {
  int *data = nullptr;
  ~owner() { delete data; } // expected-error {{cannot allocate or free memory}}
};

void rejected(sycl::queue &queue, int *out, shape *any, wide *big) {
  queue.single_task([=] { *out = even(*out); }); // expected-note {{'even' is called here}}
  queue.single_task([=] { relay(1); });          // expected-note {{'relay' is called here}}
  queue.single_task([=] { relay(2.0); });
  // expected-error@+1 {{cannot allocate or free memory; allocate it on the host}}
  queue.single_task([=] { *out = *new int(1); });
  // expected-error@+1 {{cannot call the virtual function 'shape::area'; use a template}}
  queue.single_task([=] { *out = any->area(); });
  // expected-error@+1 {{cannot use run-time type information}}
  queue.single_task([=] { *out = !dynamic_cast<square *>(any); });
  // expected-error@+1 {{cannot use 'counter', a global variable that is not const; make it constexpr}}
  queue.single_task([=] { *out = counter; });
  // expected-error@+1 {{cannot use 'late', a global variable that is initialized at run time}}
  queue.single_task([=] { *out = late; });
  // expected-error@+1 {{'wide' contains a 'long double'}}
  queue.single_task([=] { *out = big + 1 == nullptr; });
  queue.single_task([=] { owner local{out}; }); // expected-note {{'owner::~owner' is called here}}
  queue.single_task([=] {
    static int calls;
    *out = calls; // expected-error {{cannot use 'calls', a static variable that is not const}}
  });
  queue.single_task([=] {
    long double sum = *out; // expected-error {{devices have no 'long double'; use 'double'}}
  });
  // expected-error@+1 {{cannot have inline assembly in its code for the CPU and the JIT}}
  queue.single_task([] { asm("pause"); });
  // What a table of functions holds is checked too.
  queue.single_task([=] { *out = actions[*out](); }); // expected-note {{'actions' is used here}}

  queue.single_task([=] {
    for (const int each : counters) // expected-error {{cannot use 'counters'}}
      *out += each;
  });

  // Inside a library, the error is at the user's call.
  // expected-note@*:* 2 {{that happens here, in}}
  // expected-error@+1 {{recursively}}
  queue.single_task([=] { std::sort(out, out + 100); });
  // expected-error@+1 {{cannot allocate or free memory}}
  queue.single_task([=] { std::vector<int> local(*out); });
}

constexpr int factorial(int n) { return n ? n * factorial(n - 1) : 1; }

constexpr float operator""_real(long double value) { return value; }

int checked(int index, int size) {
  if (index >= size)
    throw index;
  return index;
}

void allowed(sycl::queue &queue, int *out, square *known) {
  queue.single_task([=] {
    constexpr int folded = factorial(4);
    *out = folded + table[*out] + known->area() + int(2.0L * 3) + sizeof(counter);
    new (out) int(std::optional<int>(1).value());
    *out = std::is_constant_evaluated() ? factorial(*out) : int(0.5_real);
    if (std::is_constant_evaluated())
      *out = factorial(*out);
    if constexpr (sizeof(int) == 1)
      throw 1;
    *out += checked(*out & 3, 4) + factorial(*out);
    asm volatile("" ::: "memory");
  });
}

// expected-error@+1 {{cannot use 'counter'}}
SYCL_EXTERNAL int exported() { return counter; }
