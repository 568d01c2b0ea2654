// When a kernel is hot, what its variants assume, and which launches they serve.
#include "runtime/programs/specialization/KernelVariants.h"

#include <gmock/gmock.h>

namespace falx::test {
namespace {

class KernelVariantsTest : public testing::Test {
protected:
  struct Argument {
    std::uintptr_t Pointer = 256;
    std::uint32_t Width = 40, Step = 0;
  };

  const LoadedKernel *launch(Argument Given, std::uint32_t GroupSize = 64,
                             std::uint64_t Groups = 1) {
    Launch Work{&General, FALX_KERNEL_ND_RANGE, {}, std::as_bytes(std::span(&Given, 1))};
    Work.Shape.GroupSize[0] = GroupSize;
    Work.Shape.Extent[0] = Groups;
    return &Variants.choose(Work);
  }

  /// Launches until the kernel is hot, and returns what the variant assumes.
  std::string specialize(const LoadedKernel &Code, Argument Given, std::uint32_t GroupSize = 64) {
    for (const unsigned Before = Requests; Requests == Before;)
      if (launch(Given, GroupSize) != &General)
        return "it has a variant already";
    const Assumptions Assumed = Variants.steadyInputs();
    Variants.add(Assumed, Code);
    return describe(Assumed);
  }

  LoadedKernel General, First, Second;
  unsigned Requests = 0;
  BlockMap Blocks;
  KernelVariants Variants{parseInputs("0 0 0  3 0 0  4 8 4  4 12 4  5 0 8"),
                          {Blocks},
                          false,
                          [this](KernelVariants &) { ++Requests; }};
};

TEST_F(KernelVariantsTest, ManySmallLaunchesAskForOneBuild) {
  for (int Round = 0; Round < 60; ++Round)
    launch({});
  EXPECT_EQ(Requests, 0u);
  for (int Round = 0; Round < 600; ++Round)
    EXPECT_EQ(launch({}), &General);
  EXPECT_EQ(Requests, 1u);
}

TEST_F(KernelVariantsTest, TwoLargeLaunchesAreEnoughAndOneIsNot) {
  launch({}, 64, 1 << 20);
  EXPECT_EQ(Requests, 0u);
  launch({}, 64, 1 << 20);
  EXPECT_EQ(Requests, 1u);
}

TEST_F(KernelVariantsTest, AVariantServesOnlyLaunchesThatMeetEveryAssumption) {
  launch({.Step = 1});
  EXPECT_EQ(specialize(First, {}),
            "group size 0 = 64, 32-bit ids, bytes 8 to 11 = 40, aligned pointer at 0");
  EXPECT_EQ(launch({.Pointer = 4096, .Step = 9}), &First);
  EXPECT_EQ(launch({}, 64, 1 << 24), &First);
  EXPECT_EQ(launch({}, 64, (1 << 24) + 1), &General);
  EXPECT_EQ(launch({}, 128), &General);
  EXPECT_EQ(launch({.Width = 40 + (1u << 31)}), &General);
  EXPECT_EQ(launch({.Pointer = 264}), &General);
}

TEST_F(KernelVariantsTest, AValueThatChangesIsNotAssumedAgain) {
  specialize(First, {});
  EXPECT_EQ(specialize(Second, {.Pointer = 260, .Width = 41}, 128),
            "group size 0 = 128, 32-bit ids, bytes 12 to 15 = 0");
  EXPECT_EQ(launch({}), &First);
  EXPECT_EQ(launch({.Width = 42}, 128), &Second);
}

TEST_F(KernelVariantsTest, AValueThatDiffersFromAnEarlierRunsIsStillAssumed) {
  Variants.addRemembered(parseAssumptions("0 0 0 64  3 0 0 1  4 8 4 40"), First);
  EXPECT_EQ(launch({.Step = 5}), &First);
  EXPECT_EQ(specialize(Second, {.Width = 41}), "group size 0 = 64, 32-bit ids, bytes 8 to 11 = 41, "
                                               "bytes 12 to 15 = 0, aligned pointer at 0");
}

TEST_F(KernelVariantsTest, ARunBuildsABoundedNumber) {
  for (std::uint32_t Size = 1; Size <= KernelVariants::MostKept; ++Size)
    specialize(First, {}, Size);
  for (int Round = 0; Round < 600; ++Round)
    EXPECT_EQ(launch({}, 100), &General);
  EXPECT_EQ(Requests, KernelVariants::MostKept);
}

/// Blocks from 1000 to 1100, 2000 to 2100 and 2100 to 2200. The first is the host's.
class PointerInputsTest : public testing::Test {
protected:
  PointerInputsTest() {
    Blocks.add(reinterpret_cast<void *>(1000), 100, FALX_USM_HOST);
    Blocks.add(reinterpret_cast<void *>(2000), 100, FALX_USM_DEVICE);
    Blocks.add(reinterpret_cast<void *>(2100), 100, FALX_USM_DEVICE);
  }

  using Three = std::array<std::uint64_t, 3>;
  Three values(format::Input::Kinds Kind, Three Pointers) const {
    const Launch Work{nullptr, FALX_KERNEL_RANGE, {}, std::as_bytes(std::span(Pointers))};
    const InputContext Context{Blocks, 1, {0, 8, 16}};
    const InputValues Values(Work, Context);
    return {Values.of({Kind, 0, 8}), Values.of({Kind, 8, 8}), Values.of({Kind, 16, 8})};
  }
  Three allocations(Three Pointers) const { return values(format::Input::Allocation, Pointers); }

  BlockMap Blocks;
};

TEST_F(PointerInputsTest, PointersShareANumberOnlyIfTheyShareABlock) {
  EXPECT_EQ(allocations({1000, 2000, 2150}), (Three{1, 2, 3}));
  EXPECT_EQ(allocations({2150, 2000, 1000}), (Three{1, 2, 3}));
  EXPECT_EQ(allocations({2000, 1000, 2099}), (Three{1, 2, 1}));
  EXPECT_EQ(allocations({0, 0, 1000}), (Three{1, 2, 3}));
}

TEST_F(PointerInputsTest, ThePointerPastABlocksEndBelongsToIt) {
  EXPECT_EQ(allocations({1000, 1100, 2200}), (Three{1, 1, 3}));
  // This one may be the end of one block or the start of the next.
  EXPECT_EQ(allocations({2000, 2100, 2150}), (Three{1, 0, 3}));
}

TEST_F(PointerInputsTest, ForeignAndFreedMemoryIsUnknown) {
  Blocks.remove(reinterpret_cast<void *>(2000));
  EXPECT_EQ(allocations({999, 2050, 2100}), (Three{0, 0, 3}));
}

TEST_F(PointerInputsTest, OnlyDeviceMemoryIsOnTheDevice) {
  EXPECT_EQ(values(format::Input::IsOnDevice, {1000, 2000, 5000}), (Three{0, 1, 0}));
}

TEST(InputsTest, FullnessCountsSmallGroupsAsLargerOnes) {
  const BlockMap Blocks;
  const InputContext TenUnits{Blocks, 10};
  const auto Fullness = [&](std::uint64_t Groups, std::uint32_t Size) {
    Launch Work{nullptr, FALX_KERNEL_ND_RANGE, {}, {}};
    Work.Shape.Extent[1] = Groups;
    Work.Shape.GroupSize[0] = Size;
    return InputValues(Work, TenUnits).of({format::Input::Fullness});
  };
  EXPECT_EQ(Fullness(159, 256), 0u);
  EXPECT_EQ(Fullness(160, 256), 1u);
  EXPECT_EQ(Fullness(1280, 1), 2u);
  EXPECT_EQ(Fullness(1 << 20, 256), format::MostFullness);
}

TEST(InputsTest, TextThatIsDamagedOrTooNewGivesNothing) {
  for (const char *Text : {"0 0", "0 3 0", "4 0 9", "4 x 4", "0 0 0 99 0 0"})
    EXPECT_THAT(parseInputs(Text), testing::IsEmpty()) << Text;
  EXPECT_THAT(parseAssumptions("0 0 0 64 4 8 4"), testing::IsEmpty());
}

} // namespace
} // namespace falx::test
