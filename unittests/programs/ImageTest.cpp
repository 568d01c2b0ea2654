// Reading an image, and ranking it for a device.
#include "runtime/programs/images/Targets.h"
#include "runtime/support/Text.h"
#include "unittests/support/FakeImage.h"

#include <gmock/gmock.h>

namespace falx::test {
namespace {

namespace key = format::key;
using testing::HasSubstr;

std::string soundImage(ImageStrings More = {}) {
  More.insert({{key::Triple, std::string(format::AmdTriple)},
               {key::Arch, "gfx90a:xnack-"},
               {key::Kernels, "first 1 64 128 16 4\nsecond 0 32 0 0 1\n"}});
  return packImage(More, std::string_view("co\0de", 5));
}

/// Why the image is refused, or nothing.
std::string refusal(std::string Bytes) {
  const Result<SharedImage> Read = Image::verify(std::move(Bytes));
  return Read.failed() ? Read.status().message() : "";
}

TEST(ImageReader, GivesTheStringsAndThePayload) {
  const Result<SharedImage> Read = Image::verify(soundImage());
  ASSERT_FALSE(Read.failed());
  const ImageView &View = (*Read)->view();
  EXPECT_EQ(View.Triple, format::AmdTriple);
  EXPECT_EQ(View.Arch, "gfx90a:xnack-");
  EXPECT_EQ(View.Payload, std::string_view("co\0de", 5));
}

TEST(ImageReader, SkipsKeysThatItDoesNotKnow) {
  EXPECT_EQ(refusal(soundImage({{"falx.later", "anything"}})), "");
}

TEST(ImageReader, RefusesEveryTruncationAndExtension) {
  const std::string Sound = soundImage();
  for (std::size_t Size = 0; Size != Sound.size(); ++Size)
    ASSERT_THAT(refusal(Sound.substr(0, Size)), HasSubstr("damaged")) << Size;
  EXPECT_THAT(refusal(Sound + '\0'), HasSubstr("damaged"));
}

TEST(ImageReader, RefusesEveryFlippedBit) {
  const std::string Sound = soundImage();
  for (std::size_t Bit = 0; Bit != 8 * Sound.size(); ++Bit) {
    std::string Damaged = Sound;
    Damaged[Bit / 8] ^= 1 << Bit % 8;
    ASSERT_NE(refusal(Damaged), "") << Bit;
  }
}

TEST(ImageReader, AsksForANewerRuntimeGivenALaterVersion) {
  const std::string Later = std::to_string(format::ImageVersion + 1);
  EXPECT_THAT(refusal(soundImage({{key::Version, Later}})),
              testing::ContainsRegex("format version " + Later + ".*install a newer Falx"));
  std::string LaterContainer = soundImage();
  LaterContainer[4] = 2;
  EXPECT_THAT(refusal(LaterContainer), HasSubstr("container version 2"));
}

TEST(ImageReader, FindsAKernelByItsWholeName) {
  const std::string_view List = "first_of_many 0 8 0 0 1\nfirst 1 64 128 16 4\n";
  const auto Facts = findFacts(List, "first");
  ASSERT_TRUE(Facts);
  EXPECT_THAT(*Facts, testing::FieldsAre(1, 64, 128, 16, 4, 1, 0));
  EXPECT_FALSE(findFacts(List, "firs"));
}

TEST(ImageReader, ReadsTheFactsOfOlderAndNewerCompilers) {
  EXPECT_THAT(*findFacts("k 2 32", "k"), testing::FieldsAre(2, 32, 0, 0, 1, 1, 0));
  EXPECT_THAT(*findFacts("k 1 2 3 4 5 6 0 8 nine", "k"), testing::FieldsAre(1, 2, 3, 4, 5, 6, 0));
  EXPECT_FALSE(findFacts("k 1 two", "k"));
}

TEST(KernelName, IsSpelledAsInTheSource) {
  EXPECT_EQ(readableName("_ZTSN7physics4stepIfEE"), "physics::step<float>");
  EXPECT_EQ(readableName("_ZTSN12_GLOBAL__N_14stepE$$1F"), "(anonymous namespace)::step");
  EXPECT_EQ(readableName("_ZTSN4sycl6detail10range_bodyI4stepLi2EEE"), "step");
  EXPECT_EQ(readableName("_ZTSN4sycl6detail11single_bodyI4stepIfEEE"), "step<float>");
  EXPECT_EQ(readableName("_ZTSN4sycl6detail11single_bodyIZ4mainEUlvE7_EE"), "lambda in main");
  EXPECT_EQ(readableName("_ZTSZZ4mainENKUlRN4sycl7handlerEE_clES1_E4fill"), "main::fill");
  EXPECT_EQ(readableName("_ZTSN4sycl6detail14reduction_bodyIZ4mainEUlvE_5sweepJfEEE"),
            "lambda in main");
  EXPECT_EQ(readableName("_ZTSN4sycl6detail16constrained_bodyINS0_10range_bodyI4stepLi2EEEiiiEE"),
            "step");
  EXPECT_EQ(readableName("_ZTS99short"), "_ZTS99short");
}

/// Those of `Built` that the device can run, best first.
std::vector<std::string_view> ranking(std::string_view Triple, const std::string &Device,
                                      std::initializer_list<std::string_view> Built) {
  std::multimap<unsigned, std::string_view, std::greater<>> Ranked;
  for (const std::string_view Each : Built) {
    ImageView View;
    View.Triple = Triple;
    (Triple == format::CpuTriple ? View.Features : View.Arch) = Each;
    if (const auto Rank = rankImage(View, {std::string(Triple), Device, Device}))
      Ranked.emplace(*Rank, Each);
  }
  std::vector<std::string_view> Names;
  for (const auto &[Rank, Name] : Ranked)
    Names.push_back(Name);
  return Names;
}

using testing::ElementsAre;

TEST(ImageRank, AmdNeedsTheProcessorAndEveryStatedMode) {
  const std::initializer_list<std::string_view> Built = {
      "gfx90a",          "gfx90a:xnack+", "gfx90a:xnack-", "gfx90a:sramecc+:xnack-",
      "gfx90a:sramecc-", "gfx90",         "gfx942"};
  EXPECT_THAT(ranking(format::AmdTriple, "gfx90a:sramecc+:xnack-", Built),
              ElementsAre("gfx90a:sramecc+:xnack-", "gfx90a:xnack-", "gfx90a"));
  EXPECT_THAT(ranking(format::AmdTriple, "gfx90a:sramecc+:xnack+", Built),
              ElementsAre("gfx90a:xnack+", "gfx90a"));
  EXPECT_THAT(ranking(format::AmdTriple, "gfx90a", Built), ElementsAre("gfx90a"));
  EXPECT_THAT(ranking(format::AmdTriple, "gfx1100", Built), ElementsAre());
}

TEST(ImageRank, PtxServesLaterGpusUnlessItHasASuffix) {
  const std::initializer_list<std::string_view> Built = {"sm_70", "sm_90", "sm_90a", "sm_100", ""};
  EXPECT_THAT(ranking(format::NvidiaTriple, "sm_90", Built),
              ElementsAre("sm_90a", "sm_90", "sm_70"));
  EXPECT_THAT(ranking(format::NvidiaTriple, "sm_120", Built),
              ElementsAre("sm_100", "sm_90", "sm_70"));
}

TEST(ImageRank, TheCpuNeedsEveryExtensionThatTheCodeUses) {
  EXPECT_THAT(ranking(format::CpuTriple, "sse2,avx2,fma",
                      {"sse2", "sse2,avx", "sse2,avx2,fma,avx512f", "fma,sse2,avx2"}),
              ElementsAre("fma,sse2,avx2", "sse2"));
}

TEST(ImageRank, KernelIrRunsNowhere) {
  ImageView View;
  View.Triple = format::KernelIrTriple;
  EXPECT_FALSE(rankImage(View, {std::string(format::CpuTriple), "", ""}));
}

} // namespace
} // namespace falx::test
