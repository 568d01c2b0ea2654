#include "runtime/backends/cpu/Machine.h"

#include "runtime/backends/Common.h"

#include <algorithm>
#include <array>
#include <cpuid.h>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <span>
#include <unistd.h>

namespace falx::cpu {
namespace {

using Registers = std::array<unsigned, 4>;
enum Register { Eax, Ebx, Ecx, Edx };

Registers cpuid(unsigned Leaf) {
  Registers R{};
  __get_cpuid(Leaf, &R[Eax], &R[Ebx], &R[Ecx], &R[Edx]);
  return R;
}

struct Level {
  const char *Name;
  /// What it adds to the level before, by LLVM's names. Images list what they need in these terms.
  const char *Features;
};

constexpr Level Levels[] = {{"x86-64", "64bit,x87,cx8,cmov,mmx,fxsr,sse,sse2"},
                            {"x86-64-v2", ",sse3,ssse3,cx16,sse4.1,sse4.2,crc32,popcnt,sahf"},
                            {"x86-64-v3", ",fma,movbe,xsave,avx,f16c,bmi,avx2,bmi2,lzcnt"},
                            {"x86-64-v4", ",avx512f,avx512dq,avx512cd,avx512bw,avx512vl"}};

std::span<const Level> supportedLevels() {
  // A static constructor may get here before the compiler's own has run.
  __builtin_cpu_init();
  return std::span(Levels).first(__builtin_cpu_supports("x86-64-v4")   ? 4
                                 : __builtin_cpu_supports("x86-64-v3") ? 3
                                 : __builtin_cpu_supports("x86-64-v2") ? 2
                                                                       : 1);
}

std::string brandName() {
  const Registers Parts[] = {cpuid(0x80000002), cpuid(0x80000003), cpuid(0x80000004)};
  const char *Text = reinterpret_cast<const char *>(Parts);
  std::string Name(Text, strnlen(Text, sizeof Parts));
  Name.erase(0, Name.find_first_not_of(' '));
  Name.erase(Name.find_last_not_of(' ') + 1);
  return Name.empty() ? "x86-64 processor" : Name;
}

/// The start of a file, or nothing.
std::string readStart(const std::string &Path) {
  const int File = ::open(Path.c_str(), O_RDONLY | O_CLOEXEC);
  if (File < 0)
    return {};
  char Text[2048];
  const ssize_t Size = ::read(File, Text, sizeof Text);
  ::close(File);
  return {Text, Size > 0 ? static_cast<std::size_t>(Size) : 0};
}

/// The number that follows `Label` and a colon, or 0.
std::uint64_t numberAfter(const std::string &Text, const char *Label) {
  const std::size_t Colon = Text.find(':', Text.find(Label));
  return Colon == std::string::npos ? 0 : std::strtoull(Text.c_str() + Colon + 1, nullptr, 10);
}

/// Control groups write "max" or -1 for no limit, which gives 0 here.
std::uint64_t limitIn(const std::string &Text) {
  return std::max(std::strtoll(Text.c_str(), nullptr, 10), 0LL);
}

template <typename T> void tighten(std::optional<T> &Limit, std::uint64_t Value) {
  if (Value != 0 && (!Limit || Value < *Limit))
    Limit = static_cast<T>(Value);
}

void tightenCores(GroupLimits &Limits, std::uint64_t Quota, std::uint64_t Period) {
  if (Period != 0)
    tighten(Limits.Cores, divideUp(Quota, Period));
}

/// `Controllers` is empty for version 2, and a list between commas for version 1.
void readGroup(const std::string &Root, const std::string &Controllers, const std::string &Group,
               GroupLimits &Limits) {
  const std::string Mount = Root + "/sys/fs/cgroup";
  if (Controllers == ",,") {
    const std::string Cpu = readStart(Mount + Group + "/cpu.max");
    tightenCores(Limits, limitIn(Cpu), limitIn(Cpu.substr(Cpu.find(' ') + 1)));
    tighten(Limits.MemoryBytes, limitIn(readStart(Mount + Group + "/memory.max")));
  }
  if (Controllers.find(",cpu,") != std::string::npos) {
    const std::string Folder = Mount + "/cpu" + Group;
    if (const std::uint64_t Quota = limitIn(readStart(Folder + "/cpu.cfs_quota_us")))
      tightenCores(Limits, Quota, limitIn(readStart(Folder + "/cpu.cfs_period_us")));
  }
  if (Controllers.find(",memory,") != std::string::npos)
    tighten(Limits.MemoryBytes,
            limitIn(readStart(Mount + "/memory" + Group + "/memory.limit_in_bytes")));
}

} // namespace

Processor describeProcessor() {
  Processor Found;
  Found.Name = brandName();
  const Registers Maker = cpuid(0);
  const unsigned MakerText[] = {Maker[Ebx], Maker[Edx], Maker[Ecx]};
  Found.Vendor.assign(reinterpret_cast<const char *>(MakerText), sizeof MakerText);
  if (Found.Vendor == "AuthenticAMD") {
    Found.Vendor = "AMD";
    Found.VendorId = AmdCpuVendor;
  } else if (Found.Vendor == "GenuineIntel") {
    Found.Vendor = "Intel";
    Found.VendorId = IntelVendor;
  }

  for (const Level &Each : supportedLevels()) {
    Found.Level = Each.Name;
    Found.Features += Each.Features;
  }
  return Found;
}

std::uint32_t clockMegahertz() {
  if (const std::uint64_t Kilohertz =
          limitIn(readStart("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq")))
    return Kilohertz / 1000;
  return numberAfter(readStart("/proc/cpuinfo"), "cpu MHz");
}

GroupLimits readGroupLimits(const std::string &Root) {
  GroupLimits Limits;
  // Each line is "id:controllers:path".
  const std::string Lines = readStart(Root + "/proc/self/cgroup");
  for (std::size_t Start = 0, End; (End = Lines.find('\n', Start)) != std::string::npos;
       Start = End + 1) {
    const std::size_t First = Lines.find(':', Start), Second = Lines.find(':', First + 1);
    if (First >= End || Second >= End)
      continue;
    const std::string Controllers = "," + Lines.substr(First + 1, Second - First - 1) + ",";
    std::string Group = Lines.substr(Second + 1, End - Second - 1);
    // A container may show its own group as the root, so a missing folder does not end the walk.
    for (; Group.size() > 1 && Group[0] == '/'; Group.erase(Group.rfind('/')))
      readGroup(Root, Controllers, Group, Limits);
    readGroup(Root, Controllers, "", Limits);
  }
  return Limits;
}

std::uint64_t availableMemory() {
  return numberAfter(readStart("/proc/meminfo"), "MemAvailable") * 1024;
}

} // namespace falx::cpu
