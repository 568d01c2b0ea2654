// A class that passes between the host and a kernel must have one layout, as far as the kernel
// relies on it. Other classes may differ.
// RUN: falx++ -fsyntax-only -Xclang -verify %s
#include <sycl/sycl.hpp>

#ifdef __SYCL_DEVICE_ONLY__
#define ON_HOST(...)
using real = float;
#else
#define ON_HOST(...) __VA_ARGS__
using real = double;
#endif

struct ON_HOST(alignas(16)) vector {
  float x[4];
};

// expected-note@+2 {{on the host it has 'position', a 'vector' of 16 bytes at offset 16}}
// expected-note@+1 {{on the device it has 'position', a 'vector' of 16 bytes at offset 4}}
struct particle {
  float mass;
  vector position;
};

/// Each use has a number of its own, since a class is reported once.
// expected-note@+2 5 {{on the host it has 8 bytes}}
// expected-note@+1 5 {{on the device it has 4 bytes}}
template <int> struct padded {
  int value;
  ON_HOST(int padding;)
};

// expected-note@+2 {{on the host it has 'values', a 'double *'}}
// expected-note@+1 {{on the device it has 'values', a 'float *'}}
struct column {
  real *values;
};
struct table {
  column *first;
};

// expected-note@+2 {{on the host it has 8 bytes}}
// expected-note@+1 {{on the device it has 16 bytes}}
struct grows {
  real *first;
#ifdef __SYCL_DEVICE_ONLY__
  real *second;
#endif
};

sycl::ext::oneapi::experimental::device_global<padded<5>[2]> global;

void refused(sycl::handler &cgh, particle *all, padded<1> *row, sycl::accessor<padded<2>> data,
             table *nested, char *bytes, padded<4> *one, sycl::local_accessor<grows> local) {
  // expected-error@+1 {{uses a 'particle', which is laid out differently on the host and on the device}}
  cgh.single_task([=] { all->mass = all->position.x[0]; });
  cgh.single_task([=] { row[1].value = 1; });                // expected-error {{a 'padded<1>'}}
  cgh.single_task([=] { data[1].value = 1; });               // expected-error {{a 'padded<2>'}}
  cgh.single_task([=] { *nested->first->values = 1; });      // expected-error {{a 'column'}}
  cgh.single_task([=] { ((padded<3> *)bytes)[1].value++; }); // expected-error {{a 'padded<3>'}}
  cgh.single_task([=] { *one = {1}; });                      // expected-error {{a 'padded<4>'}}
  cgh.single_task([] { global[1].value = 1; });              // expected-error {{a 'padded<5>'}}
  // expected-error@+1 {{a 'grows'}}
  cgh.parallel_for(sycl::nd_range<1>(1, 1), [=](auto) { local[1].first = nullptr; });
}

/// The same bytes under other names.
struct renamed {
#ifdef __SYCL_DEVICE_ONLY__
  int both[2];
  int last() const { return both[1]; }
#else
  int first, second;
  int last() const { return second; }
#endif
};

void allowed(sycl::handler &cgh, int *out, padded<6> *handle, renamed *pair, char *bytes,
             sycl::local_accessor<padded<7>> local, sycl::local_accessor<char> scratch) {
  // Private objects.
  cgh.single_task([=] {
    particle own[2] = {};
    alignas(16) char storage[64];
    *out = own[*out].position.x[0] + ((padded<8> *)storage)[*bytes].value;
  });
  // A pointer that is only compared, and a member that lies in the same place.
  cgh.single_task([=] { *out = handle != nullptr; });
  cgh.single_task([=] { *out = handle->value; });
  cgh.single_task([=] { *out = pair[1].last(); });
  // Local memory, of which the host reserves enough.
  cgh.parallel_for(sycl::nd_range<1>(1, 1), [=](auto) {
    local[1].value = *bytes;
    ((padded<9> *)&scratch[0])[1].value = 1;
  });
}
