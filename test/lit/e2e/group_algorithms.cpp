// Group functions and algorithms, over work-groups and over whole and partial sub-groups.
// RUN: %falx -O2 --offload-arch=gfx942,gfx1100 %s -o %t && %t
#include "check.hpp"

#include <algorithm>

/// x -> scale * x + shift. Composing these is associative and not commutative.
struct affine {
  unsigned scale;
  unsigned short shift;
  bool operator==(affine other) const { return scale == other.scale && shift == other.shift; }
};
constexpr auto compose = [](affine a, affine b) {
  return affine{a.scale * b.scale, static_cast<unsigned short>(b.scale * a.shift + b.shift)};
};

template <typename T> bool same(const T &a, const T &b) { return a == b; }
template <typename T, int N> bool same(const sycl::vec<T, N> &a, const sycl::vec<T, N> &b) {
  return sycl::all(a == b);
}
template <typename T, std::size_t N>
bool same(const sycl::marray<T, N> &a, const sycl::marray<T, N> &b) {
  return sycl::all(a == b);
}

/// Keeps the line of a check that failed.
#define CHECK(...) (failed = (__VA_ARGS__) ? failed : __LINE__)

/// Compares the reduction and the scans of `value(id)` with a loop that starts from `neutral`.
template <typename Group, typename Operation, typename T, typename Value>
bool folds(Group g, Operation operation, T neutral, Value value) {
  const int self = int(g.get_local_linear_id());
  T total = neutral, before = neutral;
  for (int i = 0; i < int(g.get_local_linear_range()); ++i) {
    before = i == self ? total : before;
    total = operation(total, T(value(i)));
  }
  const T x = T(value(self));
  bool holds = same(sycl::reduce_over_group(g, x, operation), total);
  holds &= same(sycl::inclusive_scan_over_group(g, x, operation), T(operation(before, x)));
  if constexpr (std::is_same_v<T, affine>)
    holds &= same(sycl::exclusive_scan_over_group(g, x, neutral, operation), before);
  else
    holds &= same(sycl::exclusive_scan_over_group(g, x, operation), before);
  return holds;
}

constexpr auto wobble = [](int i) { return i * 37 % 23 - 9; };
constexpr auto step = [](int i) { return affine{2u * i + 3, static_cast<unsigned short>(i)}; };

template <typename Group> void check_values(Group g, int &failed) {
  const int self = int(g.get_local_linear_id()), size = int(g.get_local_linear_range());
  CHECK(folds(g, sycl::plus<>(), 0, wobble));
  CHECK(folds(g, sycl::maximum<float>(), -INFINITY, wobble));
  CHECK(folds(g, sycl::minimum<>(), std::int8_t(127), wobble));
  CHECK(folds(g, sycl::plus<double>(), 0.0, wobble));
  CHECK(folds(g, sycl::multiplies<>(), 1ul, [](int i) { return 2 * i + 1; }));
  CHECK(folds(g, compose, affine{1, 0}, step));

  CHECK(sycl::group_broadcast(g, self + 5) == 5);
  CHECK(sycl::group_broadcast(g, step(self), size - 1) == step(size - 1));
  CHECK(sycl::any_of_group(g, self == size - 1));
  CHECK(sycl::all_of_group(g, self, [=](int i) { return i < size; }));
  CHECK(!sycl::all_of_group(g, self != size / 2));
  CHECK(sycl::none_of_group(g, self == size));
}

template <typename Group> void check_more_types(Group g, int &failed) {
  const int self = int(g.get_local_linear_id()), size = int(g.get_local_linear_range());
  CHECK(folds(g, sycl::maximum<>(), 0u, wobble));
  CHECK(folds(g, sycl::minimum<long>(), std::numeric_limits<long>::max(), wobble));
  CHECK(folds(g, sycl::bit_xor<>(), std::uint16_t(0), wobble));
  CHECK(folds(g, sycl::bit_and<>(), -1l, [](int i) { return ~(1l << i % 60); }));
  CHECK(folds(g, sycl::logical_or<>(), false, [](int i) { return i == 3; }));
  CHECK(folds(g, sycl::logical_and<int>(), 1, [](int i) { return i != 3; }));
  CHECK(folds(g, sycl::plus<>(), sycl::half(0), [](int i) { return i % 2; }));
  CHECK(folds(g, sycl::plus<sycl::int2>(), sycl::int2(0), [](int i) { return sycl::int2(i, 1); }));
  CHECK(folds(g, sycl::maximum<>(), sycl::marray<std::uint8_t, 3>(0),
              [](int i) { return sycl::marray<std::uint8_t, 3>(i, wobble(i), 7); }));
  CHECK(sycl::reduce_over_group(g, std::uint8_t(200), 7, sycl::plus<>()) == 7 + 200 * size);
  CHECK(sycl::inclusive_scan_over_group(g, 1, sycl::plus<>(), 0.5) == self + 1.5);
  CHECK(sycl::exclusive_scan_over_group(g, 1, 10, sycl::plus<>()) == self + 10);
  CHECK(sycl::group_broadcast(g, self, typename Group::id_type(g.get_local_range() - 1)) ==
        size - 1);
}

void check_shuffles(sycl::sub_group g, int &failed) {
  const int lane = int(g.get_local_linear_id()), size = int(g.get_local_linear_range());
  const double left = sycl::shift_group_left(g, lane * 0.5, 2);
  const char right = sycl::shift_group_right(g, char(lane));
  const affine partner = sycl::permute_group_by_xor(g, step(lane), 5);
  CHECK(lane + 2 >= size || left == (lane + 2) * 0.5);
  CHECK(lane == 0 || right == lane - 1);
  CHECK((lane ^ 5) >= size || partner == step(lane ^ 5));
  CHECK(same(sycl::select_from_group(g, sycl::long2(lane, 1), size - 1 - lane),
             sycl::long2(size - 1 - lane, 1)));

  const auto mask = sycl::ext::oneapi::group_ballot(g, lane % 3 == 0);
  CHECK(int(mask.size()) == size && int(mask.count()) == (size + 2) / 3);
  CHECK(mask[lane] == (lane % 3 == 0) && int(mask.find_high()) == (size - 1) / 3 * 3);
  CHECK(sycl::ext::oneapi::group_ballot(g).all());
}

/// `data` has room for `count` elements, which only this group uses.
template <typename Group> void check_ranges(Group g, int *data, int count, int &failed) {
  const int self = int(g.get_local_linear_id()), size = int(g.get_local_linear_range());
  // Each work-item writes what another reads, so the algorithms must synchronise.
  for (int i = size - 1 - self; i < count; i += size)
    data[i] = i + 1;
  const int total = count * (count + 1) / 2;
  const sycl::raw_generic_ptr<const int> first(data);
  CHECK(sycl::joint_reduce(g, first, first + count, sycl::plus<>()) == total);
  CHECK(sycl::joint_reduce(g, data, data + count, 3.0, sycl::maximum<>()) == std::max(count, 3));
  CHECK(sycl::joint_reduce(g, data, data + count, 1, [](int a, int b) { return a + b; }) ==
        total + 1);
  CHECK(sycl::joint_any_of(g, data, data + count, [=](int x) { return x == count; }) ==
        (count > 0));
  CHECK(sycl::joint_all_of(g, data, data + count, [](int x) { return x > 0; }));
  CHECK(sycl::joint_none_of(g, data, data + count, [](int x) { return x == 2; }) == (count < 2));

  CHECK(sycl::joint_inclusive_scan(g, data, data + count, data, sycl::plus<>()) == data + count);
  for (int i = 0; i < count; ++i)
    CHECK(data[i] == (i + 1) * (i + 2) / 2);
  sycl::joint_exclusive_scan(g, data, data + count, data, 2, sycl::maximum<>());
  for (int i = 0; i < count; ++i)
    CHECK(data[i] == std::max(i * (i + 1) / 2, 2));
  sycl::group_barrier(g, sycl::memory_scope::device);
}

constexpr int groups = 2, longest = 150, most_items = 192;

template <typename Kernel> void run(sycl::queue &queue, int *failures, Kernel kernel) {
  for (const sycl::range<2> size : {sycl::range(1, 1), {1, 7}, {3, 25}, {2, 64}}) {
    queue.fill(failures, -1, groups * most_items);
    queue.parallel_for(sycl::nd_range(size * sycl::range(groups, 1), size), kernel).wait();
    for (std::size_t i = 0; i < groups * size.size(); ++i) {
      if (failures[i] != 0)
        std::fprintf(stderr, "line %d, work-item %zu of %zu\n", failures[i], i, size.size());
      EXPECT(failures[i] == 0);
    }
  }
}

template <int Width> void with_width(sycl::queue &queue, int *failures) {
  const auto offered = queue.get_device().get_info<sycl::info::device::sub_group_sizes>();
  if (std::count(offered.begin(), offered.end(), Width) == 0)
    return;
  run(queue, failures, [=](sycl::nd_item<2> it) [[sycl::reqd_sub_group_size(Width)]] {
    int failed = 0;
    CHECK(it.get_sub_group().get_max_local_range()[0] == Width);
    check_values(it.get_group(), failed);
    check_values(it.get_sub_group(), failed);
    check_shuffles(it.get_sub_group(), failed);
    failures[it.get_global_linear_id()] = failed;
  });
}

int main() {
  static_assert(sycl::is_group_v<sycl::group<2>> && sycl::is_group_v<sycl::sub_group> &&
                !sycl::is_group_v<sycl::nd_item<2>>);
  sycl::queue queue{sycl::property::queue::in_order()};
  int *failures = sycl::malloc_shared<int>(groups * most_items, queue);
  int *data = sycl::malloc_device<int>(groups * most_items * longest, queue);

  with_width<32>(queue, failures);
  with_width<64>(queue, failures);
  run(queue, failures, [=](sycl::nd_item<2> it) {
    int failed = 0;
    check_more_types(it.get_group(), failed);
    check_more_types(it.get_sub_group(), failed);
    check_shuffles(it.get_sub_group(), failed);
    failures[it.get_global_linear_id()] = failed;
  });
  for (const int count : {0, 3, longest})
    run(queue, failures, [=](sycl::nd_item<2> it) {
      int failed = 0;
      int *own = data + it.get_group_linear_id() * most_items * longest;
      check_ranges(it.get_group(), own, count, failed);
      check_ranges(it.get_sub_group(), own + it.get_sub_group().get_group_linear_id() * longest,
                   count, failed);
      failures[it.get_global_linear_id()] = failed;
    });

  sycl::free(failures, queue);
  sycl::free(data, queue);
}
