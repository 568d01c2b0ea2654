#include "tools/falx++/Flags.h"

#include <algorithm>
#include <iomanip>
#include <sstream>
#include <stdexcept>

namespace falx::driver {
namespace {

using std::string_view;

/// Flags of DPC++ that ask for what Falx always does.
constexpr string_view Implied[] = {"-fsycl-unnamed-lambda",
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

/// The flags that another host compiler needs too, in one quoted list.
std::string sharedFlags(const std::vector<string_view> &Given, const std::string &Headers) {
  constexpr string_view WithValue[] = {"-D",      "-U",         "-I",      "-isystem",
                                       "-iquote", "-idirafter", "-include"};
  constexpr string_view Prefixes[] = {"-std=", "-O", "-march=", "-fvisibility", "-ggdb", "-gdwarf"};
  constexpr string_view Whole[] = {"-g",    "-g0",   "-g1",      "-g2", "-g3",
                                   "-fPIC", "-fpic", "-pthread", "-S",  "-fsyntax-only"};
  std::ostringstream List;
  List << "-std=gnu++17 -isystem " << std::quoted(Headers);
  bool IsValue = false;
  for (const string_view Flag : Given) {
    if (Flag == "-Xclang" || Flag == "-include-pch")
      continue;
    if (Flag == "-fsycl")
      List << " -D__FALX_DPCPP_DIALECT__";
    const auto Starts = [&](string_view Prefix) { return Flag.starts_with(Prefix); };
    if (IsValue || std::ranges::any_of(WithValue, Starts) ||
        std::ranges::any_of(Prefixes, Starts) || std::ranges::count(Whole, Flag))
      List << ' ' << std::quoted(Flag);
    IsValue = std::ranges::count(WithValue, Flag);
  }
  return List.str();
}

/// Whether a header and its precompiled form are named, and no source or object is.
bool precompilesHeader(const std::vector<string_view> &Given) {
  const auto Names = [&](std::initializer_list<string_view> Endings) {
    return std::ranges::any_of(Given, [&](string_view Word) {
      return !Word.starts_with('-') && std::ranges::any_of(Endings, [&](string_view Ending) {
        return Word.ends_with(Ending);
      });
    });
  };
  return std::ranges::any_of(Given,
                             [](string_view Word) { return Word.ends_with("c++-header"); }) ||
         (Names({".h", ".hh", ".hpp", ".hxx"}) && Names({".pch", ".gch"}) &&
          !Names({".c", ".C", ".cc", ".cpp", ".cxx", ".o", ".a"}));
}

class Translator {
public:
  explicit Translator(std::vector<std::string> &Command) : Command(Command) {}

  void run(const std::vector<string_view> &Given, const std::string &Headers) {
    const bool HasHostCompiler = std::ranges::any_of(
        Given, [](string_view Flag) { return Flag.starts_with("-fsycl-host-compiler="); });
    // These come first, so that -fsycl-host-compiler-options overrides them.
    if (HasHostCompiler)
      addOption("host-compiler-options=", sharedFlags(Given, Headers));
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
    chooseAction(Given, HasHostCompiler);
    // Otherwise the runtime library would count as an input to link.
    if (precompilesHeader(Given))
      addQuietly({"-c"});
  }

private:
  /// Clang runs no plugin beside its preprocessor, so the plugin has actions of its own.
  void chooseAction(const std::vector<string_view> &Given, bool HasHostCompiler) {
    const auto Has = [&](string_view Flag) { return std::ranges::count(Given, Flag) != 0; };
    const auto Choose = [&](const char *Action) {
      addQuietly({"-Xclang", "-plugin", "-Xclang", Action});
    };
    if (Has("-M") || Has("-MM"))
      Choose("falx-dependencies");
    else if (Has("-E") && !Has("-dM"))
      Choose("falx-preprocess");
    else if (HasHostCompiler && !Has("-E"))
      Choose("falx-host-compiler");
  }

  void addFlag(string_view Flag) {
    if (Flag == "--falx-check")
      addQuietly({"-D__FALX_CHECK__"});
    if (Flag == "-fsycl")
      addQuietly({"-D__FALX_DPCPP_DIALECT__"});
    else if (consume(Flag, "--falx-"))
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
};

} // namespace

void translate(const std::vector<string_view> &Given, const std::string &Headers,
               std::vector<std::string> &Command) {
  Translator(Command).run(Given, Headers);
}

} // namespace falx::driver
