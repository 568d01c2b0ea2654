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
  KernelVariants Variants{parseInputs("0 0 0  3 0 0  4 8 4  4 12 4  5 0 8"), false,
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

TEST_F(KernelVariantsTest, WhatChangedInAnEarlierRunStaysChanged) {
  Variants.addRemembered(parseAssumptions("0 0 0 64  3 0 0 1  4 8 4 40"), First);
  EXPECT_EQ(launch({.Step = 5}), &First);
  EXPECT_EQ(specialize(Second, {.Width = 41}), "group size 0 = 64, 32-bit ids");
}

TEST_F(KernelVariantsTest, ARunBuildsABoundedNumber) {
  for (std::uint32_t Size = 1; Size <= KernelVariants::MostKept; ++Size)
    specialize(First, {}, Size);
  for (int Round = 0; Round < 600; ++Round)
    EXPECT_EQ(launch({}, 100), &General);
  EXPECT_EQ(Requests, KernelVariants::MostKept);
}

TEST(InputsTest, TextThatIsDamagedOrTooNewGivesNothing) {
  for (const char *Text : {"0 0", "0 3 0", "4 0 9", "4 x 4", "0 0 0 99 0 0"})
    EXPECT_THAT(parseInputs(Text), testing::IsEmpty()) << Text;
  EXPECT_THAT(parseAssumptions("0 0 0 64 4 8 4"), testing::IsEmpty());
}

} // namespace
} // namespace falx::test
