// Which variants are built, kept, recalled and refused.
#include "unittests/programs/ProgramTest.h"

namespace falx::test {
namespace {

namespace key = format::key;
using testing::HasSubstr;
using testing::Return;

class SpecializerTest : public ProgramTest {
protected:
  SpecializerTest() {
    Specialize = Specialization::Always;
    GroupSize = 64;
  }

  static std::string image(const std::string &Code, ImageStrings Strings) {
    Strings.insert({{key::Triple, std::string(format::AmdTriple)},
                    {key::Arch, "gfx942"},
                    {key::Kernels, "Step 0 64"},
                    {key::Compiler, "one"}});
    return packImage(Strings, Code);
  }
  static std::string variant(ImageStrings Strings = {}) {
    Strings[key::Assumptions] = "0 0 0 64";
    return image("variant", Strings);
  }

  void allocateAndFree() {
    void *Memory = nullptr;
    EXPECT_FALSE(
        falx_usm_allocate(&context(), context().devices()[0], FALX_USM_DEVICE, 8, 0, &Memory));
    EXPECT_FALSE(falx_usm_free(&context(), Memory));
  }

  MockModule App{{{"Step", FALX_KERNEL_ND_RANGE}},
                 {{image("general", {{key::Inputs, "Step 0 0 0"}}), 0, 1}, kernelIr("ir")}};
};

TEST_F(SpecializerTest, AVariantIsBuiltOnceAndServesTheNextRunFromItsFirstLaunch) {
  EXPECT_CALL(Compiler, Call).WillOnce(Return(variant()));
  EXPECT_EQ(launch(App.record()), "variant");
  EXPECT_EQ(launch(App.record()), "variant");

  Specialize = Specialization::WhenHot;
  restart();
  EXPECT_EQ(launch(App.record()), "variant");
  GroupSize = 128;
  EXPECT_EQ(launch(App.record()), "general");

  Specialize = Specialization::Off;
  restart();
  GroupSize = 64;
  EXPECT_EQ(launch(App.record()), "general");
}

TEST_F(SpecializerTest, WhatARunWasTooShortToBuildIsReadyForTheNextRunsFirstLaunch) {
  Specialize = Specialization::WhenHot;
  restart();
  Groups = 1 << 20;
  EXPECT_EQ(launch(App.record()), "general");
  runtime().programs().stopSpecializing();

  restart();
  EXPECT_CALL(Compiler, Call).WillOnce(Return(variant()));
  allocateAndFree();
  EXPECT_EQ(launch(App.record()), "variant");
}

TEST_F(SpecializerTest, ASmallProgramIsLoadedAtItsFirstAllocation) {
  EXPECT_CALL(Gpu, loadModule).Times(1);
  allocateAndFree();
  testing::Mock::VerifyAndClearExpectations(&Gpu);
  EXPECT_CALL(Gpu, loadModule).Times(0);
  allocateAndFree();
}

TEST_F(SpecializerTest, AFewKernelsThatNeedTheJitAreBuiltAtTheFirstAllocation) {
  const MockModule Other{{{"Linked"}}, {kernelIr("other")}};
  EXPECT_CALL(Compiler, Call).Times(1);
  allocateAndFree();
}

TEST_F(SpecializerTest, ALargeProgramIsLoadedAsItsKernelsAreLaunched) {
  const MockModule Large{
      {{"Large"}}, {{image(std::string(1 << 20, ' '), {{key::Kernels, "Large 0 64"}}), 0, 1}}};
  EXPECT_CALL(Gpu, loadModule).Times(0);
  allocateAndFree();
}

TEST_F(SpecializerTest, AFailedBuildIsNoErrorAndIsNotTriedAgain) {
  EXPECT_CALL(Compiler, Call).WillOnce(Return(Status(FALX_ERRC_BUILD, "crashed")));
  EXPECT_EQ(launch(App.record()), "general");
  EXPECT_EQ(launch(App.record()), "general");
}

TEST_F(SpecializerTest, AVariantFromAnotherCompilerIsDropped) {
  EXPECT_CALL(Compiler, Call).WillOnce(Return(variant({{key::Compiler, "two"}})));
  EXPECT_EQ(launch(App.record()), "general");
}

TEST_F(SpecializerTest, AVariantThatNeedsMoreScratchMemoryIsDropped) {
  EXPECT_CALL(Compiler, Call).WillOnce(Return(variant({{key::Kernels, "Step 0 64 0 16"}})));
  EXPECT_EQ(launch(App.record()), "general");
}

TEST_F(SpecializerTest, AGroupThatTheRegistersDoNotAllowIsCompiledToFit) {
  Specialize = Specialization::Off;
  EXPECT_CALL(Gpu, findKernel)
      .WillOnce(Return(LoadedKernel{KernelId{1}, {}, /*MaxGroupSize=*/32}))
      .WillRepeatedly(testing::DoDefault());
  EXPECT_CALL(Compiler, Call)
      .WillOnce(Return(Status(FALX_ERRC_BUILD, "the JIT is absent")))
      .WillOnce(Return(variant()));
  EXPECT_THAT(launch(App.record()), HasSubstr("runs at most 32"));
  EXPECT_EQ(launch(App.record()), "variant");
  EXPECT_EQ(launch(App.record()), "variant");
}

} // namespace
} // namespace falx::test
