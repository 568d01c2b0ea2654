// The extensions that concern work-items and groups, and the enqueue functions.
// RUN: %falx -O2 --offload-arch=gfx942,gfx1100 %s -o %t && %t
#include "check.hpp"

namespace khr = sycl::khr;
namespace oneapi = sycl::ext::oneapi;
namespace enqueue = oneapi::experimental;

static_assert(SYCL_KHR_GROUP_INTERFACE && SYCL_KHR_WORK_ITEM_QUERIES &&
              SYCL_EXT_ONEAPI_FREE_FUNCTION_QUERIES && SYCL_EXT_ONEAPI_LOCAL_MEMORY &&
              SYCL_EXT_ONEAPI_SUB_GROUP_MASK && SYCL_EXT_ONEAPI_ENQUEUE_FUNCTIONS);
static_assert(std::is_same_v<oneapi::maximum<>, sycl::maximum<>>);

bool finds_itself(sycl::nd_item<2> it) {
  return khr::this_nd_item<2>() == it && khr::this_group<2>() == it.get_group() &&
         khr::this_sub_group() == it.get_sub_group() &&
         oneapi::this_work_item::get_nd_item<2>().get_local_id() == it.get_local_id() &&
         oneapi::this_work_item::get_work_group<2>() == it.get_group() &&
         oneapi::this_work_item::get_sub_group() == it.get_sub_group();
}

bool has_group_interface(sycl::nd_item<2> it) {
  const khr::work_group<2> team = it.get_group();
  const khr::sub_group lanes = it.get_sub_group();
  const khr::member_item member = get_member_item(team);
  return team.id() == it.get_group().get_group_id() && team.range() == sycl::range(2, 3) &&
         team.size() == 40 && team.linear_id() == it.get_group_linear_id() &&
         member.id() == it.get_local_id() && member.range() == sycl::range(4, 10) &&
         khr::leader_of(team) == (member.linear_id() == 0) && khr::leader_of(member) &&
         lanes.size() <= lanes.max_size() &&
         lanes.linear_id() * lanes.max_size() + get_member_item(lanes).linear_id() ==
             member.linear_id() &&
         sycl::group<2>(team) == it.get_group();
}

/// Each call has memory of its own, aligned for its type.
bool has_local_memory(sycl::nd_item<2> it) {
  struct alignas(64) wide {
    int value = 6;
  };
  const sycl::group<2> team = it.get_group();
  const int self = int(it.get_local_linear_id()), own = int(it.get_group_linear_id());
  auto &first = *oneapi::group_local_memory_for_overwrite<int[40]>(team);
  auto &second = *oneapi::group_local_memory_for_overwrite<int[40]>(team);
  const char &given = *oneapi::group_local_memory<char>(team, char(own));
  const auto &zeroed = *oneapi::group_local_memory<short[3]>(team);
  const wide &built = *oneapi::group_local_memory_for_overwrite<wide>(team);
  first[self] = self;
  second[self] = own;
  const oneapi::sub_group lanes = it.get_sub_group();
  lanes.barrier();
  const int leader = self - int(lanes.get_local_linear_id()), seen = first[leader];
  sycl::group_barrier(team);
  return seen == leader && first[39 - self] == 39 - self && second[39 - self] == own &&
         given == own && zeroed[2] == 0 && built.value == 6 &&
         reinterpret_cast<std::uintptr_t>(&built) % 64 == 0;
}

void edit_masks() {
  oneapi::sub_group_mask mask(0b1010'0110);
  EXPECT(mask.count() == 4 && mask.find_low() == 1 && mask.find_high() == 7);
  mask.reset_low();
  mask.reset_high();
  mask[0] = mask[2];
  mask.flip(5);
  EXPECT(mask == 0b101 && ((mask << 62) >> 60) == 0b100 && (mask << 64).none());
  mask.insert_bits(sycl::marray<std::int8_t, 2>(-1, 1), 4);
  sycl::marray<std::uint8_t, 2> bytes;
  mask.extract_bits(bytes, 0);
  EXPECT(bytes[0] == 0xf5 && bytes[1] == 0x1f && (mask | ~mask).all());
  EXPECT((mask & ~mask).find_low() == mask.size());
}

int main() {
  constexpr int count = 8 * 30;
  sycl::queue queue{sycl::property::queue::in_order()};
  int *out = sycl::malloc_shared<int>(count + 2, queue);

  enqueue::fill(queue, out, 100, count);
  enqueue::memset(queue, out + count, 0, sizeof(int));
  const enqueue::launch_config shape(sycl::nd_range<2>({8, 30}, {4, 10}));
  enqueue::nd_launch(queue, shape, [=](sycl::nd_item<2> it) {
    out[it.get_global_linear_id()] +=
        finds_itself(it) + 2 * has_group_interface(it) + 4 * has_local_memory(it);
  });
  enqueue::barrier(queue);
  enqueue::submit(queue, [&](sycl::handler &group) {
    enqueue::parallel_for(
        group, sycl::range(count), [=](sycl::id<1> i, auto &sum) { sum += out[i]; },
        sycl::reduction(out + count, sycl::plus<>()));
  });
  enqueue::single_task<class increment>(std::as_const(queue), [=] { ++out[count]; });
  const sycl::event copied = enqueue::submit_with_event(
      queue, [&](sycl::handler &group) { enqueue::copy(group, out + count, out + count + 1, 1); });
  enqueue::partial_barrier(queue, {copied});
  queue.wait();

  for (int i = 0; i < count; ++i)
    EXPECT(out[i] == 107);
  EXPECT(out[count + 1] == 107 * count + 1);
  sycl::free(out, queue);
  edit_masks();
}
