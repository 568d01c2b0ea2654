// Which code a launch runs, and how often that is built and loaded.
#include "unittests/programs/ProgramTest.h"

#include <latch>
#include <thread>

namespace falx::test {
namespace {

namespace key = format::key;
using testing::_;
using testing::AllOf;
using testing::HasSubstr;
using testing::Return;
using LoaderTest = ProgramTest;

const std::vector<MockKernel> Step = {{"Step"}};

MockImage corrupted(MockImage Sound) {
  Sound.Bytes.back() ^= 1;
  return Sound;
}

MockImage truncated(MockImage Sound) {
  Sound.Bytes.pop_back();
  return Sound;
}

MockImage fromTheFuture(MockImage Sound) {
  const ImageView View = *ImageView::parse(Sound.Bytes);
  Sound.Bytes = packImage({{key::Version, "999"},
                           {key::Triple, std::string(View.Triple)},
                           {key::Arch, std::string(View.Arch)},
                           {key::Kernels, std::string(View.Kernels)}},
                          View.Payload);
  return Sound;
}

TEST_F(LoaderTest, TheBestImageRunsInAnyOrderOfTargets) {
  std::vector<std::string> Targets = {"gfx90a", "gfx942", "gfx942:xnack+", "gfx942:xnack-"};
  do {
    std::vector<MockImage> Images = {kernelIr("ir")};
    for (const std::string &Each : Targets)
      Images.push_back(native(Each));
    EXPECT_EQ(launch(MockModule(Step, Images).record()), "Step for gfx942:xnack-");
  } while (std::ranges::next_permutation(Targets).found);
}

TEST_F(LoaderTest, TheJitServesADeviceThatNoImageFits) {
  MockModule App(Step, {native("gfx90a"), native("gfx942:xnack+"), kernelIr("ir")});
  EXPECT_CALL(Compiler, Call(testing::Field(&format::JitRequest::Arch, Gpu.Target.Arch)));
  EXPECT_EQ(launch(App.record()), "gfx942 from ir");
}

TEST_F(LoaderTest, AnOldDriverGetsAnOlderCodeObjectFromTheJit) {
  Gpu.Target.NewestCodeObject = 4;
  MockModule App(Step, {native("gfx942"), kernelIr("ir")});
  EXPECT_CALL(Compiler, Call(testing::Field(&format::JitRequest::CodeObject, 4)));
  EXPECT_EQ(launch(App.record()), "gfx942 from ir");
}

TEST_F(LoaderTest, KernelIrFromALaterLlvmNeverReachesTheJit) {
  MockModule App(Step, {kernelIr("ir", {{key::Llvm, "99"}})});
  EXPECT_THAT(launch(App.record()), AllOf(HasSubstr("LLVM 99"), HasSubstr("a newer Falx")));
}

TEST_F(LoaderTest, AFailedBuildNamesBothSidesAndIsTriedAgain) {
  MockModule App(Step, {native("gfx90a"), native("gfx1100"), kernelIr("ir")});
  EXPECT_CALL(Compiler, Call)
      .WillOnce(Return(Status(FALX_ERRC_BUILD, "the JIT is absent")))
      .WillOnce(pretendToCompile);
  EXPECT_EQ(launch(App.record()), "cannot prepare kernel 'Step' for gfx942:sramecc+:xnack- "
                                  "(mock.cpp was compiled for gfx90a, gfx1100): the JIT is absent");
  EXPECT_EQ(launch(App.record()), "gfx942 from ir");
}

TEST_F(LoaderTest, CodeIsBuiltOnceAndLoadedOnceForEachDevice) {
  MockModule App(Step, {kernelIr("ir")});
  EXPECT_CALL(Compiler, Call);
  EXPECT_CALL(Gpu, loadModule(0, _));
  EXPECT_CALL(Gpu, loadModule(1, _));
  for (const unsigned Device : {0, 1, 0, 1})
    EXPECT_EQ(launch(App.record(), {}, nullptr, Device), "gfx942 from ir");
}

TEST_F(LoaderTest, SixteenThreadsCauseOneBuild) {
  MockModule App(Step, {kernelIr("ir")});
  std::latch Asking(16);
  EXPECT_CALL(Compiler, Call).WillOnce([&](const format::JitRequest &Request) {
    Asking.wait();
    return pretendToCompile(Request);
  });
  EXPECT_CALL(Gpu, loadModule);
  EXPECT_CALL(Gpu, launch).Times(16);

  std::vector<std::jthread> Threads;
  while (Threads.size() != 16)
    Threads.emplace_back([&] {
      Asking.count_down();
      EXPECT_EQ(launch(App.record()), "gfx942 from ir");
    });
}

TEST_F(LoaderTest, ABuildHoldsUpNoOtherLaunchOrBuild) {
  MockModule Slow({{"Slow"}}, {kernelIr("slow")});
  std::latch Building(1), OthersDone(1);
  EXPECT_CALL(Compiler, Call)
      .WillOnce([&](const format::JitRequest &Request) {
        Building.count_down();
        OthersDone.wait();
        return pretendToCompile(Request);
      })
      .WillOnce(pretendToCompile);
  const std::jthread Waiting([&] { EXPECT_EQ(launch(Slow.record()), "gfx942 from slow"); });

  Building.wait();
  EXPECT_EQ(launch(MockModule(Step, {native("gfx942")}).record()), "Step for gfx942");
  EXPECT_EQ(launch(MockModule(Step, {kernelIr("quick")}).record()), "gfx942 from quick");
  OthersDone.count_down();
}

TEST_F(LoaderTest, OneLaunchLeavesTheOther499KernelsAlone) {
  std::vector<MockKernel> Kernels;
  std::vector<MockImage> Images;
  for (std::uint32_t Index = 0; Index != 500; ++Index) {
    Kernels.push_back({"Kernel" + std::to_string(Index)});
    Images.push_back(native("gfx942", Kernels.back().Symbol, 0, Index));
  }
  MockModule App(Kernels, Images);
  // Reading the bytes of any other image would crash.
  for (const falx_image_record &Each : std::span(App.record().module->images, 500))
    if (Each.first_kernel != 123)
      const_cast<falx_image_record &>(Each).data = nullptr;

  EXPECT_CALL(Gpu, loadModule);
  EXPECT_CALL(Gpu, findKernel);
  EXPECT_EQ(launch(App.record(123)), "Kernel123 for gfx942");
}

TEST_F(LoaderTest, TheJitIsAskedForTheLaunchedKernelAlone) {
  MockModule App({{"First"}, {"Second"}}, {kernelIr("ir", {}, 2)});
  EXPECT_CALL(Compiler, Call).WillOnce([](const format::JitRequest &Request) {
    EXPECT_EQ(std::vector(Request.Kernels.begin(), Request.Kernels.end()),
              std::vector<std::string_view>{"Second"});
    return pretendToCompile(Request);
  });
  EXPECT_EQ(launch(App.record(1)), "gfx942 from ir");
}

TEST_F(LoaderTest, TheJitReplacesABadImageWhichNeverReachesTheDriver) {
  EXPECT_CALL(Compiler, Call);
  EXPECT_CALL(Gpu, loadModule(_, "gfx942 from ir"));
  for (const auto Spoil : {corrupted, truncated, fromTheFuture})
    EXPECT_EQ(launch(MockModule(Step, {Spoil(native("gfx942")), kernelIr("ir")}).record()),
              "gfx942 from ir");
}

TEST_F(LoaderTest, BadKernelIrReachesNeitherTheJitNorTheDriver) {
  EXPECT_CALL(Gpu, loadModule).Times(0);
  const auto Launch = [&](auto Spoil) {
    return launch(MockModule(Step, {Spoil(native("gfx942")), Spoil(kernelIr("ir"))}).record());
  };
  EXPECT_THAT(Launch(corrupted), HasSubstr("damaged (its checksum is wrong); rebuild"));
  EXPECT_THAT(Launch(truncated), HasSubstr("bytes and should have"));
  EXPECT_THAT(Launch(fromTheFuture), AllOf(HasSubstr("version 999"), HasSubstr("a newer Falx")));
}

TEST_F(LoaderTest, DamageToOneCopyOfAnImageDoesNotCondemnAnother) {
  EXPECT_THAT(launch(MockModule(Step, {corrupted(native("gfx942"))}).record()),
              HasSubstr("cannot prepare"));
  EXPECT_EQ(launch(MockModule(Step, {native("gfx942")}).record()), "Step for gfx942");
}

TEST_F(LoaderTest, TheDiskCacheServesTheNextRunOfTheSameCompiler) {
  MockModule App(Step, {kernelIr("ir")});
  EXPECT_CALL(Compiler, Call).Times(2);
  EXPECT_CALL(Gpu, loadModule).Times(4);
  for (const char *Version : {"first", "first", "second", "first"}) {
    CompilerIdentity = Version;
    EXPECT_EQ(launch(App.record()), "gfx942 from ir");
    restart();
  }
}

TEST_F(LoaderTest, ABadCacheFileIsBuiltAgainAndNeverReachesTheDriver) {
  MockModule App(Step, {kernelIr("ir")});
  EXPECT_CALL(Compiler, Call).Times(4);
  EXPECT_CALL(Gpu, loadModule(_, "gfx942 from ir")).Times(4);
  launch(App.record());
  for (const auto Spoil : {corrupted, truncated, fromTheFuture}) {
    restart();
    const fs::path File = CacheFolder.files().at(0);
    const std::string Sound = readFile(File);
    std::ofstream(File) << Sound.substr(0, 32) << Spoil({Sound.substr(32)}).Bytes;
    EXPECT_EQ(launch(App.record()), "gfx942 from ir");
    EXPECT_EQ(readFile(File), Sound);
  }
}

TEST_F(LoaderTest, EachValueOfAConstantThatIsReadIsBuiltOnce) {
  MockModule App(Step, {native("gfx942", "Step", format::UsesConstants),
                        kernelIr("ir", {{key::Constants, "n\n"}})});
  EXPECT_CALL(Compiler, Call).Times(2);
  EXPECT_EQ(launch(App.record(), {{"unread", "1"}}), "Step for gfx942");
  EXPECT_EQ(launch(App.record(), {{"n", "1"}}), "gfx942 from ir with n=1");
  EXPECT_EQ(launch(App.record(), {{"n", "2"}}), "gfx942 from ir with n=2");
  EXPECT_EQ(launch(App.record(), {{"n", "1"}, {"unread", "2"}}), "gfx942 from ir with n=1");
}

TEST_F(LoaderTest, AKernelThatReadsNoConstantKeepsItsImage) {
  MockModule App(Step, {native("gfx942"), kernelIr("ir", {{key::Constants, "n\n"}})});
  EXPECT_EQ(launch(App.record(), {{"n", "1"}}), "Step for gfx942");
}

} // namespace
} // namespace falx::test
