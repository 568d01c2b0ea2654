// Ranges that one call of HIP cannot hold.
#include "unittests/hip/HipTest.h"

#include <cstring>

namespace falx::test {
namespace {

using Span = std::pair<std::uint64_t, std::uint64_t>;
using Box = std::array<Span, 3>;

struct IgnoreItem {
  template <typename Item> void operator()(Item) const {}
};

/// Records the work-items that each call covers, and runs none.
class HipLaunch : public Test {
protected:
  /// The calls must tile the range, and keep most threads of full waves busy.
  void expectTiling(std::array<std::uint64_t, 3> Extent) {
    Queue.wait();
    std::uint64_t Covered = 0;
    for (const Box &Each : Boxes) {
      std::uint64_t Items = 1;
      for (unsigned Axis = 0; Axis < 3; ++Axis) {
        ASSERT_LT(Each[Axis].first, Extent[Axis]);
        Items *= std::min(Each[Axis].second, Extent[Axis]) - Each[Axis].first;
      }
      Covered += Items;
      EXPECT_EQ(std::ranges::count_if(Boxes, std::bind_front(overlap, Each)), 1);
    }
    EXPECT_EQ(Covered, Extent[0] * Extent[1] * Extent[2]);
    EXPECT_LE(Lanes, 2 * Covered) << PrintToString(Extent);
    Boxes.clear();
    Lanes = 0;
  }

  static bool overlap(const Box &First, const Box &Second) {
    return std::ranges::equal(First, Second, [](Span Left, Span Right) {
      return Left.first < Right.second && Right.first < Left.second;
    });
  }

  fake_hip::Settings recording() {
    fake_hip::Settings Machine;
    Machine.Run = [this](const fake_hip::Dispatch &Work) {
      format::Grid Shape;
      std::memcpy(&Shape, Work.Parameters.data(), sizeof Shape);
      const bool IsRange = MockModule::find(Work.Kernel)->Kind == FALX_KERNEL_RANGE;
      Box &Made = Boxes.emplace_back();
      std::uint64_t Blocks = 1, Threads = 1;
      for (unsigned Axis = 0; Axis < 3; ++Axis) {
        const std::uint64_t First = Shape.First[Axis] * (IsRange ? 1 : Work.Threads[Axis]);
        Made[Axis] = {First, First + std::uint64_t{Work.Blocks[Axis]} * Work.Threads[Axis]};
        Blocks *= Work.Blocks[Axis];
        Threads *= Work.Threads[Axis];
      }
      Lanes += Blocks * ((Threads + 63) / 64 * 64);
    };
    return Machine;
  }

  std::vector<Box> Boxes;
  std::uint64_t Lanes = 0;
  const HipRuntime Own{recording()};
  sycl::queue Queue{InOrder};
};

TEST_F(HipLaunch, EachIdOfARangeIsInOneCall) {
  for (const auto [X, Y, Z] : std::vector<std::array<std::size_t, 3>>{{0, 1, 1},
                                                                      {1'000'003, 1, 1},
                                                                      {(1ULL << 33) + 17, 1, 1},
                                                                      {1, 40'000'003, 1},
                                                                      {257, 1'000'003, 1},
                                                                      {1, 1, 40'000'003},
                                                                      {70'001, 70'001, 3}}) {
    Queue.parallel_for<class Range>(sycl::range(Z, Y, X), IgnoreItem());
    expectTiling({X, Y, Z});
  }
}

TEST_F(HipLaunch, EachGroupOfAnNdRangeIsInOneCall) {
  for (const auto [X, Y, Z] : std::vector<std::array<std::size_t, 3>>{
           {(1ULL << 33) + 32, 2, 1}, {32, 400'002, 1}, {64, 140'000, 70'000}}) {
    Queue.parallel_for<class Groups>(sycl::nd_range<3>({Z, Y, X}, {1, 2, 32}), IgnoreItem());
    expectTiling({X, Y, Z});
  }
}

/// Launches groups of 256 of a kernel that is recorded as use_root_sync would have it.
void launchWithRootSync(sycl::queue &Queue, std::size_t Groups) {
  ModuleOf<class Synced, sycl::detail::nd_range_body<IgnoreItem, 1>>.record().required_aspects =
      std::uint64_t{1} << FALX_ASPECT_ROOT_SYNC;
  Queue.parallel_for<Synced>(sycl::nd_range<1>(Groups * 256, 256), IgnoreItem()).wait();
}

TEST_F(HipLaunch, RootSyncIsCooperativeAndHoldsOnlyResidentGroups) {
  constexpr std::size_t Resident = 304 * 8;
  fake_hip::takeCalls();
  launchWithRootSync(Queue, Resident);
  EXPECT_EQ(fake_hip::takeCalls()["hipModuleLaunchCooperativeKernel"], 1U);
  expectTiling({Resident * 256, 1, 1});
  EXPECT_THROW(launchWithRootSync(Queue, Resident + 1), sycl::exception);
}

TEST(HipWithoutCooperativeLaunch, RootSyncHasOneGroup) {
  fake_hip::Settings Machine;
  Machine.Gpus = {{.HasCooperativeLaunch = false}};
  const HipRuntime Own(Machine);
  sycl::queue Queue;
  launchWithRootSync(Queue, 1);
  EXPECT_THROW(launchWithRootSync(Queue, 2), sycl::exception);
}

} // namespace
} // namespace falx::test
