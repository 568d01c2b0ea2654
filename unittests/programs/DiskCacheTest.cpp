// The files of the disk cache. test/lit/cache/disk.cpp shares one between processes.
#include "runtime/programs/jit/DiskCache.h"
#include "unittests/programs/TemporaryFolder.h"
#include "unittests/support/FakeImage.h"

#include <gtest/gtest.h>

#include <sys/resource.h>

#include <csignal>
#include <thread>

namespace falx::test {
namespace {

using namespace std::chrono_literals;

SharedImage imageOf(const std::string &Payload) { return *Image::verify(packImage({}, Payload)); }

class DiskCacheTest : public testing::Test {
protected:
  static std::string payloadIn(const DiskCache &From, const Digest &Wanted) {
    const SharedImage Found = From.find(Wanted);
    return Found ? std::string(Found->view().Payload) : "nothing";
  }

  const TemporaryFolder Folder;
  const DiskCache Cache{Folder.path() + "/made/on demand"};
  /// These have the same first digit, and so compete for room.
  const Digest Key{1, 0}, Second{2, 0}, Third{3, 0};
};

TEST_F(DiskCacheTest, KeepsAnImageUnderItsKey) {
  Cache.store(Key, *imageOf("code"));
  EXPECT_EQ(payloadIn(DiskCache(Cache.folder()), Key), "code");
  EXPECT_EQ(payloadIn(Cache, Second), "nothing");
}

TEST_F(DiskCacheTest, IsPrivateToTheUser) {
  Cache.store(Key, *imageOf("code"));
  for (const fs::directory_entry &Each : fs::recursive_directory_iterator(Folder.path()))
    EXPECT_EQ(Each.status().permissions() & ~fs::perms::owner_all, fs::perms::none) << Each;
  fs::permissions(Folder.files().at(0), fs::perms::group_write, fs::perm_options::add);
  EXPECT_EQ(payloadIn(Cache, Key), "nothing");
}

TEST_F(DiskCacheTest, TakesDamageForAMiss) {
  Cache.store(Key, *imageOf("code"));
  const fs::path File = Folder.files().at(0);
  const std::string Sound = readFile(File);
  const std::string Later = packImage({{format::key::Version, "999"}}, "code");
  for (const std::string &Damaged :
       {std::string(), Sound.substr(0, 10), Sound.substr(0, Sound.size() - 1),
        Sound.substr(0, Sound.size() - 1) + 'E', Key.text() + Later,
        DiskCache::encode(Second, *imageOf("another key's"))}) {
    std::ofstream(File) << Damaged;
    EXPECT_EQ(payloadIn(Cache, Key), "nothing");
  }
  Cache.store(Key, *imageOf("code"));
  EXPECT_EQ(payloadIn(Cache, Key), "code");
}

TEST_F(DiskCacheTest, RemovesTheFilesUsedLongestAgo) {
  const SharedImage Code = imageOf("code");
  const DiskCache HoldsTwo(Folder.path(), 16 * 2 * DiskCache::encode(Key, *Code).size());
  HoldsTwo.store(Key, *Code);
  HoldsTwo.store(Second, *Code);
  for (const fs::path &Each : Folder.files())
    fs::last_write_time(Each, fs::last_write_time(Each) - 1h);

  ASSERT_EQ(payloadIn(HoldsTwo, Key), "code");
  HoldsTwo.store(Third, *Code);
  EXPECT_EQ(payloadIn(HoldsTwo, Key), "code");
  EXPECT_EQ(payloadIn(HoldsTwo, Second), "nothing");
  EXPECT_EQ(payloadIn(HoldsTwo, Third), "code");
}

TEST_F(DiskCacheTest, WritesNothingForRanksThatComeLater) {
  Cache.store(Key, *imageOf("the first rank's"));
  const fs::path File = Folder.files().at(0);
  const fs::file_time_type Written = fs::last_write_time(File) - 1min;
  fs::last_write_time(File, Written);

  Cache.store(Key, *imageOf("a slower rank's"));
  EXPECT_EQ(payloadIn(Cache, Key), "the first rank's");
  EXPECT_EQ(fs::last_write_time(File), Written);
}

TEST_F(DiskCacheTest, NeverPassesItsLimit) {
  const DiskCache Small(Folder.path(), 16'000);
  for (std::size_t Size = 0; Size < 1200; Size += 7)
    Small.store(Digest().add(std::to_string(Size)), *imageOf(std::string(Size, 'x')));
  EXPECT_GT(Small.usage().Bytes, Small.limit() / 2);
  EXPECT_LE(Small.usage().Bytes, Small.limit());
}

TEST_F(DiskCacheTest, LeavesNoPartOfAFileOnAFullDisk) {
  const auto StoreWithoutRoom = [&] {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit Room{100, 100};
    setrlimit(RLIMIT_FSIZE, &Room);
    Cache.store(Key, *imageOf(std::string(1000, 'x')));
    std::_Exit(0);
  };
  EXPECT_EXIT(StoreWithoutRoom(), testing::ExitedWithCode(0), "");
  EXPECT_TRUE(fs::exists(Cache.folder()));
  EXPECT_TRUE(Folder.files().empty());
}

TEST_F(DiskCacheTest, HoldsNothingWithoutAFolder) {
  std::ofstream(Folder.path() + "/made") << "a file is in the way";
  for (const DiskCache &Unusable : {Cache, DiskCache("")}) {
    Unusable.store(Key, *imageOf("code"));
    EXPECT_EQ(payloadIn(Unusable, Key), "nothing");
    EXPECT_FALSE(Unusable.clear().failed());
  }
}

TEST_F(DiskCacheTest, AReaderNeverSeesHalfOfAReplacement) {
  const std::string Payload(100'000, 'x');
  const SharedImage Code = imageOf(Payload);
  Cache.store(Key, *Code);
  const auto Rewrite = [&](const std::stop_token &Stop) {
    while (!Stop.stop_requested())
      Cache.store(Key, *Code);
  };
  const std::jthread One(Rewrite), Other(Rewrite);
  for (int Read = 0; Read != 100; ++Read)
    ASSERT_TRUE(payloadIn(Cache, Key) == Payload);
}

TEST_F(DiskCacheTest, ClearsItsOwnFilesAlone) {
  Cache.store(Key, *imageOf("code"));
  const fs::path Own = Folder.files().at(0), Foreign = Own.parent_path() / "notes.falx";
  std::ofstream(Own.string() + ".a1b2c3") << "left by a writer that died";
  std::ofstream(Foreign) << "the user's";
  EXPECT_EQ(Cache.usage().Files, 2u);
  EXPECT_FALSE(Cache.clear().failed());
  EXPECT_EQ(Folder.files(), std::vector{Foreign});
}

} // namespace
} // namespace falx::test
