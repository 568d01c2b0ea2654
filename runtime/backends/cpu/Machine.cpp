#include "runtime/backends/cpu/Machine.h"

#include "runtime/backends/Common.h"

#include <algorithm>
#include <array>
#include <cpuid.h>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <unistd.h>

namespace falx::cpu {
namespace {

using Registers = std::array<unsigned, 4>;
enum Register { Eax, Ebx, Ecx, Edx };

Registers cpuid(unsigned Leaf, unsigned Subleaf = 0) {
  Registers R{};
  __get_cpuid_count(Leaf, Subleaf, &R[Eax], &R[Ebx], &R[Ecx], &R[Edx]);
  return R;
}

enum Leaf { Basic, Structured, Structured1, Extended };
/// The bits of XCR0 that show that the system saves an extension's registers.
enum SavedState : unsigned { Xmm = 0, Ymm = 0x6, Zmm = 0xe6 };

struct Feature {
  const char *Name;
  Leaf From;
  Register In;
  unsigned Bit;
  SavedState State = Xmm;
  /// The first x86-64 level that requires it, or 0.
  unsigned Level = 0;
};

constexpr Feature Features[] = {
    {"64bit", Extended, Edx, 29},
    {"x87", Basic, Edx, 0},
    {"cx8", Basic, Edx, 8},
    {"cmov", Basic, Edx, 15},
    {"mmx", Basic, Edx, 23},
    {"fxsr", Basic, Edx, 24},
    {"sse", Basic, Edx, 25},
    {"sse2", Basic, Edx, 26},
    {"sse3", Basic, Ecx, 0, Xmm, 2},
    {"ssse3", Basic, Ecx, 9, Xmm, 2},
    {"cx16", Basic, Ecx, 13, Xmm, 2},
    {"sse4.1", Basic, Ecx, 19, Xmm, 2},
    {"sse4.2", Basic, Ecx, 20, Xmm, 2},
    {"crc32", Basic, Ecx, 20, Xmm, 2},
    {"popcnt", Basic, Ecx, 23, Xmm, 2},
    {"sahf", Extended, Ecx, 0, Xmm, 2},
    {"fma", Basic, Ecx, 12, Ymm, 3},
    {"movbe", Basic, Ecx, 22, Xmm, 3},
    {"xsave", Basic, Ecx, 26, Ymm, 3},
    {"avx", Basic, Ecx, 28, Ymm, 3},
    {"f16c", Basic, Ecx, 29, Ymm, 3},
    {"bmi", Structured, Ebx, 3, Xmm, 3},
    {"avx2", Structured, Ebx, 5, Ymm, 3},
    {"bmi2", Structured, Ebx, 8, Xmm, 3},
    {"lzcnt", Extended, Ecx, 5, Xmm, 3},
    {"avx512f", Structured, Ebx, 16, Zmm, 4},
    {"avx512dq", Structured, Ebx, 17, Zmm, 4},
    {"avx512cd", Structured, Ebx, 28, Zmm, 4},
    {"avx512bw", Structured, Ebx, 30, Zmm, 4},
    {"avx512vl", Structured, Ebx, 31, Zmm, 4},
    {"pclmul", Basic, Ecx, 1},
    {"aes", Basic, Ecx, 25},
    {"adx", Structured, Ebx, 19},
    {"avx512ifma", Structured, Ebx, 21, Zmm},
    {"sha", Structured, Ebx, 29},
    {"avx512vbmi", Structured, Ecx, 1, Zmm},
    {"avx512vbmi2", Structured, Ecx, 6, Zmm},
    {"gfni", Structured, Ecx, 8},
    {"vaes", Structured, Ecx, 9, Ymm},
    {"vpclmulqdq", Structured, Ecx, 10, Ymm},
    {"avx512vnni", Structured, Ecx, 11, Zmm},
    {"avx512bitalg", Structured, Ecx, 12, Zmm},
    {"avx512vpopcntdq", Structured, Ecx, 14, Zmm},
    {"avx512vp2intersect", Structured, Edx, 8, Zmm},
    {"avx512fp16", Structured, Edx, 23, Zmm},
    {"avxvnni", Structured1, Eax, 4, Ymm},
    {"avx512bf16", Structured1, Eax, 5, Zmm},
    {"avxifma", Structured1, Eax, 23, Ymm},
    {"avxvnniint8", Structured1, Edx, 4, Ymm},
    {"avxneconvert", Structured1, Edx, 5, Ymm},
    {"avxvnniint16", Structured1, Edx, 10, Ymm},
    {"sse4a", Extended, Ecx, 6},
    {"prfchw", Extended, Ecx, 8},
    {"xop", Extended, Ecx, 11, Ymm},
    {"fma4", Extended, Ecx, 16, Ymm},
    {"tbm", Extended, Ecx, 21},
};

unsigned savedState(const Registers &BasicLeaf) {
  unsigned Low = 0, High = 0;
  if (BasicLeaf[Ecx] & bit_OSXSAVE)
    asm volatile("xgetbv" : "=a"(Low), "=d"(High) : "c"(0));
  return Low;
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

  const Registers Leaves[] = {cpuid(1), cpuid(7), cpuid(7, 1), cpuid(0x80000001)};
  const unsigned Saved = savedState(Leaves[Basic]);
  unsigned Level = 4;
  for (const Feature &Each : Features) {
    if ((Leaves[Each.From][Each.In] >> Each.Bit & 1) && (Saved & Each.State) == Each.State)
      Found.Features.append(Found.Features.empty() ? "" : ",").append(Each.Name);
    else if (Each.Level != 0)
      Level = std::min(Level, Each.Level - 1);
  }
  Found.Level = Level == 1 ? "x86-64" : "x86-64-v" + std::to_string(Level);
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
