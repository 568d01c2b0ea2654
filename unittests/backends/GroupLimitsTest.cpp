// The CPU back end reads its limits from control groups of either version.
#include "runtime/backends/cpu/Machine.h"
#include "unittests/programs/TemporaryFolder.h"

#include <gtest/gtest.h>

namespace falx::test {
namespace {

class GroupLimits : public testing::Test {
protected:
  void write(const std::string &Path, const char *Line) {
    fs::create_directories(fs::path(Root.path() + Path).parent_path());
    std::ofstream(Root.path() + Path) << Line << '\n';
  }
  cpu::GroupLimits read() const { return cpu::readGroupLimits(Root.path()); }

private:
  TemporaryFolder Root;
};

TEST_F(GroupLimits, TheTightestAncestorCountsAndPartOfACoreRoundsUp) {
  write("/proc/self/cgroup", "0::/outer/inner");
  write("/sys/fs/cgroup/outer/inner/cpu.max", "800000 100000");
  write("/sys/fs/cgroup/outer/inner/memory.max", "4096");
  write("/sys/fs/cgroup/outer/cpu.max", "250000 100000");
  write("/sys/fs/cgroup/outer/memory.max", "max");
  EXPECT_EQ(read().Cores, 3U);
  EXPECT_EQ(read().MemoryBytes, 4096U);
}

TEST_F(GroupLimits, AContainerOfVersionOneShowsItsGroupAsTheRoot) {
  write("/proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/name");
  write("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000");
  write("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");
  EXPECT_EQ(read().Cores, 2U);
}

TEST_F(GroupLimits, MissingFilesAndMaxMeanNoLimit) {
  EXPECT_EQ(read().Cores, std::nullopt);
  write("/proc/self/cgroup", "0::/");
  write("/sys/fs/cgroup/cpu.max", "max 100000");
  EXPECT_EQ(read().Cores, std::nullopt);
  EXPECT_EQ(read().MemoryBytes, std::nullopt);
}

} // namespace
} // namespace falx::test
