// The checks of falx-info --self-test, which compiles this file and runs each in a process of its
// own. usage: self-test                  lists the checks
//        self-test DEVICE CHECK     runs one, on that entry of sycl::device::get_devices()
// It prints one line, and exits with 0 for a pass, 77 if the check does not apply, and otherwise 1.
#include <sycl/sycl.hpp>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <stdexcept>
#include <string>
#include <unistd.h>
#include <vector>

namespace {

namespace experimental = sycl::ext::oneapi::experimental;
using kind = sycl::usm::alloc;
using ints = std::vector<int>;
using std::to_string;

constexpr int count = 1024, group_size = 64;
const sycl::nd_range<1> groups(count, group_size);

struct not_applicable : std::runtime_error {
  using runtime_error::runtime_error;
};

void expect(bool holds, const std::string &otherwise) {
  if (!holds)
    throw std::runtime_error(otherwise);
}

/// Zeroed USM.
template <typename T> class array {
public:
  array(sycl::queue &q, std::size_t size, kind where = kind::device)
      : q(q), size(size), data(sycl::malloc<T>(size, q, where)) {
    expect(data != nullptr, "cannot allocate " + to_string(size * sizeof(T)) + " bytes");
    q.memset(data, 0, size * sizeof(T)).wait_and_throw();
  }
  array(const array &) = delete;
  ~array() { sycl::free(data, q); }

  std::vector<T> read() const {
    std::vector<T> values(size);
    q.copy(data, values.data(), size).wait_and_throw();
    return values;
  }

  sycl::queue &q;
  const std::size_t size;
  T *const data;
};

template <typename Formula> void expect_each(const ints &got, const std::string &what, Formula f) {
  for (int i = 0; i < int(got.size()); ++i)
    if (got[i] != f(i))
      throw std::runtime_error(what + ": element " + to_string(i) + " is " + to_string(got[i]) +
                               ", and should be " + to_string(f(i)));
}

std::vector<std::pair<kind, std::string>> memory_kinds(const sycl::queue &q) {
  std::vector<std::pair<kind, std::string>> all = {{kind::device, "device USM"},
                                                   {kind::host, "host USM"}};
  if (q.get_device().has(sycl::aspect::usm_shared_allocations))
    all.emplace_back(kind::shared, "shared USM");
  return all;
}

sycl::event add_ids(sycl::queue &q, int *data) {
  return q.parallel_for(count, [=](sycl::id<1> i) { data[i] += int(i); });
}

std::string memory(sycl::queue &q) {
  for (const auto &[where, name] : memory_kinds(q)) {
    const array<int> first(q, count, where), second(q, count, where);
    q.fill(first.data, std::array{3, 5}, count / 2);
    add_ids(q, first.data);
    q.copy(first.data, second.data, count);
    expect_each(second.read(), name, [](int i) { return 3 + i % 2 * 2 + i; });
  }
  ints values(count, 7);
  {
    sycl::buffer data(values);
    q.submit([&](sycl::handler &h) {
      h.parallel_for(count, [all = sycl::accessor(data, h)](sycl::id<1> i) { all[i] += int(i); });
    });
  }
  expect_each(values, "a buffer", [](int i) { return 7 + i; });
  return "";
}

template <typename T>
using atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;

std::string atomics(sycl::queue &q) {
  const sycl::device device = q.get_device();
  std::string tried;
  for (const auto &[where, name] : memory_kinds(q)) {
    // Where a device lacks these, its atomics may not reach such memory at all.
    if ((where == kind::host && !device.has(sycl::aspect::usm_atomic_host_allocations)) ||
        (where == kind::shared && !device.has(sycl::aspect::usm_atomic_shared_allocations)))
      continue;
    const array<int> whole(q, 3, where);
    const array<float> real(q, 1, where);
    q.parallel_for(count, [whole = whole.data, real = real.data](sycl::id<1> i) {
      atomic<int>(whole[0]) += 2;
      atomic<int>(whole[1]).fetch_max(int(i));
      atomic<int>(whole[2]) |= 1 << i % 8;
      atomic<float>(real[0]) += 0.5f;
    });
    expect_each(whole.read(), name, [](int i) { return std::array{2 * count, count - 1, 255}[i]; });
    expect(real.read()[0] == 0.5f * count, name + ": a sum of floats is wrong");
    tried += (tried.empty() ? "on " : ", ") + name;
  }
  return tried;
}

std::string barriers(sycl::queue &q) {
  const array<int> out(q, count);
  q.submit([&](sycl::handler &h) {
    const sycl::local_accessor<int> tile(group_size, h);
    h.parallel_for(groups, [=, out = out.data](sycl::nd_item<1> item) {
      const std::size_t own = item.get_local_id(0);
      tile[own] = int(item.get_global_id(0));
      sycl::group_barrier(item.get_group());
      out[item.get_global_id(0)] = tile[group_size - 1 - own];
    });
  });
  expect_each(out.read(), "a reversed group", [](int i) { return i ^ (group_size - 1); });
  return "";
}

std::string collectives(sycl::queue &q) {
  const array<int> scans(q, count), sums(q, count), swaps(q, count);
  q.parallel_for(
      groups, [scans = scans.data, sums = sums.data, swaps = swaps.data](sycl::nd_item<1> item) {
        const int i = int(item.get_global_id(0));
        scans[i] = sycl::inclusive_scan_over_group(item.get_group(), 2, sycl::plus<>());
        sums[i] = sycl::reduce_over_group(item.get_group(), i % group_size, sycl::plus<>());
        swaps[i] = sycl::permute_group_by_xor(item.get_sub_group(), i, 1);
      });
  expect_each(scans.read(), "a scan", [](int i) { return 2 * (i % group_size + 1); });
  expect_each(sums.read(), "a sum", [](int) { return group_size * (group_size - 1) / 2; });
  expect_each(swaps.read(), "a shuffle", [](int i) { return i ^ 1; });
  return "";
}

template <typename T, typename Sum> void check_product(sycl::queue &q, const std::string &what) {
  using namespace experimental::matrix;
  constexpr int side = 16, size = side * side;
  // Neither is symmetric, so a matrix that is transposed or scrambled gives another product.
  constexpr auto left = [](int i) { return i % 7 - i / side % 3; };
  constexpr auto right = [](int i) { return i % 5 - i / side % 4; };
  const array<T> in(q, 2 * size);
  const array<Sum> out(q, size);
  q.parallel_for(size, [=, in = in.data](sycl::id<1> i) {
    in[i] = T(left(int(i))), in[size + i] = T(right(int(i)));
  });
  q.parallel_for(sycl::nd_range<1>(group_size, group_size),
                 [in = in.data, out = out.data](sycl::nd_item<1> item) {
                   const sycl::sub_group team = item.get_sub_group();
                   if (team.get_group_linear_id() != 0)
                     return;
                   joint_matrix<sycl::sub_group, T, use::a, side, side, layout::row_major> a;
                   joint_matrix<sycl::sub_group, T, use::b, side, side, layout::row_major> b;
                   joint_matrix<sycl::sub_group, Sum, use::accumulator, side, side> c;
                   joint_matrix_load(team, a, sycl::global_ptr<T>(in), side);
                   joint_matrix_load(team, b, sycl::global_ptr<T>(in + size), side);
                   joint_matrix_fill(team, c, 1);
                   joint_matrix_mad(team, c, a, b, c);
                   joint_matrix_store(team, c, sycl::global_ptr<Sum>(out), side, layout::row_major);
                 });
  const std::vector<Sum> got = out.read();
  expect_each(ints(got.begin(), got.end()), what, [=](int i) {
    int sum = 1;
    for (int k = 0; k < side; ++k)
      sum += left(i / side * side + k) * right(k * side + i % side);
    return sum;
  });
}

std::string matrices(sycl::queue &q) {
  check_product<sycl::half, float>(q, "a product of half");
  check_product<sycl::ext::oneapi::bfloat16, float>(q, "a product of bfloat16");
  check_product<std::int8_t, int>(q, "a product of int8_t");
  check_product<double, double>(q, "a product of double");
  return "";
}

template <typename T> void check_maths(sycl::queue &q) {
  constexpr const char *names[] = {"exp", "log", "sin", "sqrt"};
  const array<T> out(q, 4 * count);
  q.parallel_for(count, [out = out.data](sycl::id<1> i) {
    const T x = T(i + 1) / 64;
    T *const own = out + 4 * i;
    own[0] = sycl::exp(x), own[1] = sycl::log(x), own[2] = sycl::sin(x), own[3] = sycl::sqrt(x);
  });
  const std::vector<T> got = out.read();
  for (int i = 0; i < 4 * count; ++i) {
    const int item = i / 4;
    const long double x = (item + 1) / 64.0L;
    const long double exact = std::array{expl(x), logl(x), sinl(x), sqrtl(x)}[i % 4];
    // SYCL allows each of these 4 ulp at most.
    expect(fabsl(got[i] - exact) <= 4 * std::numeric_limits<T>::epsilon() * fabsl(exact),
           names[i % 4] + ("(" + to_string(x) + ") is " + to_string(got[i])));
  }
}

std::string maths(sycl::queue &q) {
  check_maths<float>(q);
  check_maths<double>(q);
  return "";
}

std::string reductions(sycl::queue &q) {
  constexpr int items = 20'011;
  const array<int> sum(q, 1);
  for (int round = 1; round <= 2; ++round) {
    q.parallel_for(sycl::range(items), sycl::reduction(sum.data, sycl::plus<>()),
                   [](sycl::id<1> i, auto &total) { total += int(i); });
    expect_each(sum.read(), "a sum", [=](int) { return round * (items * (items - 1) / 2); });
  }
  return "";
}

std::string printing(sycl::queue &q) {
  std::FILE *const captured = std::tmpfile();
  expect(captured != nullptr, "cannot make a temporary file");
  const int original = ::dup(STDOUT_FILENO);
  ::dup2(::fileno(captured), STDOUT_FILENO);
  q.parallel_for(count, [](sycl::id<1> i) {
    if (i % 128 == 0)
      experimental::printf("%d %s\n", 42, "lines");
  });
  q.wait();
  ::dup2(original, STDOUT_FILENO);
  std::rewind(captured);
  int lines = 0;
  for (char line[32]; std::fgets(line, sizeof line, captured);)
    lines += line == std::string("42 lines\n");
  expect(lines == count / 128, to_string(lines) + " of 8 lines were printed");
  return "";
}

std::string profiling(sycl::queue &plain) {
  namespace moment = sycl::info::event_profiling;
  sycl::queue q(plain.get_device(), sycl::property::queue::enable_profiling());
  const array<int> out(q, count);
  const sycl::event kernel = add_ids(q, out.data);
  const auto start = kernel.get_profiling_info<moment::command_start>();
  expect(kernel.get_profiling_info<moment::command_submit>() <= start &&
             start < kernel.get_profiling_info<moment::command_end>(),
         "a kernel's times are out of order");
  expect_each(out.read(), "a timed kernel", [](int i) { return i; });
  return "";
}

std::string graphs(sycl::queue &q) {
  const array<int> sums(q, count), copied(q, count);
  experimental::command_graph graph(q);
  graph.begin_recording(q);
  add_ids(q, sums.data);
  q.copy(sums.data, copied.data, count);
  graph.end_recording();
  const auto replayable = graph.finalize();
  for (int round = 0; round < 3; ++round)
    q.ext_oneapi_graph(replayable);
  expect_each(copied.read(), "three replays", [](int i) { return 3 * i; });
  return "";
}

constexpr sycl::specialization_id<int> factor(1);

/// Only the JIT can fold a specialization constant's value into a kernel.
std::string jit(sycl::queue &q) {
  const array<int> out(q, count);
  q.submit([&](sycl::handler &h) {
    h.set_specialization_constant<factor>(9);
    h.parallel_for(count, [out = out.data](sycl::id<1> i, sycl::kernel_handler kernel) {
      out[i] = int(i) * kernel.get_specialization_constant<factor>();
    });
  });
  expect_each(out.read(), "a specialized kernel", [](int i) { return 9 * i; });
  return "";
}

std::string peers(sycl::queue &q) {
  const std::vector<sycl::device> devices = q.get_context().get_devices();
  if (devices.size() == 1)
    throw not_applicable("the platform has one device");
  for (const sycl::device &peer : devices) {
    sycl::queue other(q.get_context(), peer);
    const array<int> from(other, count), to(q, count);
    q.copy(from.data, to.data, count, add_ids(other, from.data));
    expect_each(to.read(), "a copy from " + peer.get_info<sycl::info::device::name>(),
                [](int i) { return i; });
  }
  return "";
}

/// The least time of a few runs, after one that warms up.
template <typename Action> double best_seconds(sycl::queue &q, Action submit) {
  std::chrono::duration<double> best = std::chrono::hours(1);
  for (int run = 0; run < 6; ++run) {
    const auto start = std::chrono::steady_clock::now();
    submit();
    q.wait_and_throw();
    if (run != 0)
      best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  return best.count();
}

std::string rounded(double value, const char *unit) {
  char text[64];
  std::snprintf(text, sizeof text, "%.1f %s", value, unit);
  return text;
}

std::string bandwidth(sycl::queue &q) {
  const std::size_t memory_bytes = q.get_device().get_info<sycl::info::device::global_mem_size>();
  const std::size_t bytes = std::min<std::size_t>(memory_bytes / 32, 256 << 20);
  const array<int> from(q, bytes / sizeof(int)), to(q, from.size);
  const double seconds = best_seconds(q, [&] {
    q.parallel_for(from.size, [from = from.data, to = to.data](auto i) { to[i] = from[i] + 1; });
  });
  expect_each(to.read(), "a streaming kernel", [](int) { return 1; });
  return rounded(2 * bytes / seconds / 1e9, "GB/s");
}

std::string launches(sycl::queue &q) {
  constexpr int batch = 500;
  const array<int> total(q, 1);
  int submitted = 0;
  const double seconds = best_seconds(q, [&] {
    for (int each = 0; each < batch; ++each, ++submitted)
      q.single_task([total = total.data] { ++*total; });
  });
  expect_each(total.read(), "a count of launches", [=](int) { return submitted; });
  return rounded(seconds / batch * 1e6, "us a kernel");
}

/// Each returns what it has to say after a pass.
constexpr std::pair<const char *, std::string (*)(sycl::queue &)> checks[] = {
    {"memory", memory},     {"atomics", atomics},
    {"barriers", barriers}, {"collectives", collectives},
    {"maths", maths},       {"reductions", reductions},
    {"printing", printing}, {"profiling", profiling},
    {"graphs", graphs},     {"jit", jit},
    {"peers", peers},       {"bandwidth", bandwidth},
    {"launches", launches}, {"matrices", matrices}};

} // namespace

int main(int argc, char **argv) try {
  for (const auto &[name, check] : checks) {
    if (argc != 3) {
      std::puts(name);
    } else if (name == std::string(argv[2])) {
      sycl::queue q(sycl::device::get_devices().at(std::stoi(argv[1])),
                    sycl::property::queue::in_order());
      const std::string remark = check(q);
      q.wait_and_throw();
      std::puts(remark.c_str());
      return 0;
    }
  }
  return argc == 3;
} catch (const not_applicable &reason) {
  std::puts(reason.what());
  return 77;
} catch (const std::exception &failure) {
  std::puts(failure.what());
  return 1;
}
