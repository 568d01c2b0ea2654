#include "tools/falx++/Flags.h"

#include <algorithm>
#include <sstream>
#include <stdexcept>

namespace falx::driver {
namespace {

using std::string_view;

/// Flags of DPC++ that ask for what Falx always does.
constexpr string_view Implied[] = {"-fsycl",
                                   "-fsycl-unnamed-lambda",
                                   "-fno-sycl-unnamed-lambda",
                                   "-fsycl-device-code-split",
                                   "-fsycl-id-queries-fit-in-int",
                                   "-fno-sycl-id-queries-fit-in-int",
                                   "-fsycl-rdc",
                                   "-fno-sycl-rdc",
                                   "-fsycl-max-parallel-link-jobs",
                                   "-sycl-std"};

bool consume(string_view &Text, string_view Prefix) {
  const bool Found = Text.starts_with(Prefix);
  if (Found)
    Text.remove_prefix(Prefix.size());
  return Found;
}

std::vector<std::string> split(string_view Text, char Separator) {
  std::vector<std::string> Parts;
  std::istringstream Stream{std::string(Text)};
  for (std::string Part; std::getline(Stream, Part, Separator);)
    if (!Part.empty())
      Parts.push_back(Part);
  return Parts;
}

class Translator {
public:
  explicit Translator(std::vector<std::string> &Command) : Command(Command) {}

  void run(const std::vector<string_view> &Given) {
    for (auto Next = Given.begin(); Next != Given.end(); ++Next) {
      const string_view Name = Next->substr(0, Next->find('='));
      const bool TakesNext = Name == "-Xsycl-target-backend" || *Next == "--offload-arch";
      if (TakesNext && Next + 1 == Given.end())
        throw std::invalid_argument(std::string(Name) + " needs a value after it");
      if (Name == "-Xsycl-target-backend")
        addBackendOptions(*++Next);
      else if (TakesNext)
        addOption("offload-arch=", *++Next);
      else if (std::ranges::find(Implied, Name) == std::end(Implied))
        addFlag(*Next);
    }
    // Clang runs no plugin beside these actions, so the plugin has its own.
    if (OnlyPreprocesses || HasHostCompiler)
      addQuietly({"-Xclang", "-plugin", "-Xclang",
                  OnlyPreprocesses ? "falx-preprocess" : "falx-host-compiler"});
  }

private:
  void addFlag(string_view Flag) {
    OnlyPreprocesses |= Flag == "-E" || Flag == "-M" || Flag == "-MM";
    HasHostCompiler |= Flag.starts_with("-fsycl-host-compiler=");
    if (Flag == "--falx-check")
      addQuietly({"-D__FALX_CHECK__"});
    if (consume(Flag, "--falx-"))
      addOption("", Flag);
    else if (consume(Flag, "--offload-arch=") || consume(Flag, "--cuda-gpu-arch="))
      addOption("offload-arch=", Flag);
    else if (consume(Flag, "-fsycl-host-compiler"))
      addOption("host-compiler", Flag);
    else if (consume(Flag, "-fsycl-targets="))
      addTargets(Flag);
    else
      Command.emplace_back(Flag);
  }

  void addTargets(string_view List) {
    for (const std::string &Target : split(List, ',')) {
      string_view Name = Target;
      if (consume(Name, "amd_gpu_") || consume(Name, "nvidia_gpu_"))
        addOption("offload-arch=", Name);
      // The kernel IR and the CPU image, which every object has, serve these.
      else if (!Name.starts_with("spir64") && Name != "native_cpu" && Name != "amdgcn-amd-amdhsa" &&
               Name != "nvptx64-nvidia-cuda")
        throw std::invalid_argument(
            "unknown target '" + Target +
            "' in -fsycl-targets; the known ones are amd_gpu_ARCH (as amd_gpu_gfx942), "
            "nvidia_gpu_ARCH (as nvidia_gpu_sm_90), amdgcn-amd-amdhsa, nvptx64-nvidia-cuda, "
            "spir64, spir64_x86_64 and native_cpu");
    }
  }

  void addBackendOptions(string_view Options) {
    for (const std::string &Option : split(Options, ' ')) {
      if (!Option.starts_with("--offload-arch=") && !Option.starts_with("--cuda-gpu-arch="))
        throw std::invalid_argument("-Xsycl-target-backend cannot pass on '" + Option +
                                    "'; it takes only --offload-arch=ARCH");
      addFlag(Option);
    }
  }

  void addOption(string_view Name, string_view Value) {
    addQuietly({"-fplugin-arg-falx-" + std::string(Name).append(Value)});
  }

  /// A link has no use for these.
  void addQuietly(std::initializer_list<std::string> Flags) {
    Command.emplace_back("--start-no-unused-arguments");
    Command.insert(Command.end(), Flags);
    Command.emplace_back("--end-no-unused-arguments");
  }

  std::vector<std::string> &Command;
  bool OnlyPreprocesses = false;
  bool HasHostCompiler = false;
};

} // namespace

void translate(const std::vector<string_view> &Given, std::vector<std::string> &Command) {
  Translator(Command).run(Given);
}

} // namespace falx::driver
