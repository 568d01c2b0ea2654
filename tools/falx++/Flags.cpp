#include "tools/falx++/Flags.h"

#include "tools/falx++/DpcppFlags.h"

#include "llvm/ADT/StringExtras.h"

#include <cstdio>
#include <iomanip>
#include <sstream>
#include <stdexcept>

using llvm::StringRef;

namespace falx::driver {
namespace {

constexpr const char *DialectMacro = "-D__FALX_DPCPP_DIALECT__";

/// The flags that another host compiler needs too, in one quoted list.
std::string sharedFlags(const Words &Given, const std::string &Headers) {
  constexpr StringRef WithValue[] = {"-D",      "-U",         "-I",      "-isystem",
                                     "-iquote", "-idirafter", "-include"};
  constexpr StringRef Prefixes[] = {"-std=", "-O", "-march=", "-fvisibility", "-ggdb", "-gdwarf"};
  constexpr StringRef Whole[] = {"-g",    "-g0",   "-g1",      "-g2", "-g3",
                                 "-fPIC", "-fpic", "-pthread", "-S",  "-fsyntax-only"};
  std::ostringstream List;
  List << "-std=gnu++17 -isystem " << std::quoted(Headers);
  if (has(Given, "-fsycl"))
    List << ' ' << DialectMacro;
  bool IsValue = false;
  for (const std::string &Flag : Given) {
    if (Flag == "-Xclang" || Flag == "-include-pch")
      continue;
    const auto Starts = [&](StringRef Prefix) { return Flag.starts_with(Prefix); };
    if (IsValue || llvm::any_of(WithValue, Starts) || llvm::any_of(Prefixes, Starts) ||
        llvm::is_contained(Whole, Flag))
      List << ' ' << std::quoted(Flag);
    IsValue = llvm::is_contained(WithValue, Flag);
  }
  return List.str();
}

/// Whether a header and its precompiled form are named, and no source or object is.
bool precompilesHeader(const Words &Given) {
  const auto Names = [&](std::initializer_list<StringRef> Endings) {
    return llvm::any_of(Given, [&](StringRef Word) {
      return !Word.starts_with('-') &&
             llvm::any_of(Endings, [&](StringRef Ending) { return Word.ends_with(Ending); });
    });
  };
  return llvm::any_of(Given, [](StringRef Word) { return Word.ends_with("c++-header"); }) ||
         (Names({".h", ".hh", ".hpp", ".hxx"}) && Names({".pch", ".gch"}) &&
          !Names({".c", ".C", ".cc", ".cpp", ".cxx", ".o", ".a"}));
}

/// DPC++'s -fsycl-link gathers device code into one more object for the final link. Each of Falx's
/// objects holds its own, so that object is empty.
Words makeEmptyObject(const Words &Given) {
  const auto Output = llvm::find(Given, "-o");
  if (Output == Given.end() || Output + 1 == Given.end())
    throw std::invalid_argument("-fsycl-link needs a name for its object; add '-o FILE'");
  return {"-c", "-xc++", "/dev/null", "-o", Output[1]};
}

bool takesNextWord(StringRef Flag) {
  return Flag.starts_with("-Xsycl-target-") ||
         llvm::is_contained({"--offload-arch", "-Xs", "-fp-model", "-Xcuda-ptxas"}, Flag);
}

/// Whether the word after `Flag` is meant for another program, and so is never Falx's.
bool forwardsNextWord(StringRef Flag) {
  return llvm::is_contained({"-Xclang", "-Xlinker", "-Xassembler", "-Xpreprocessor", "-mllvm"},
                            Flag);
}

class Translator {
public:
  Words run(const Words &Given, const std::string &Headers) {
    const bool HasHostCompiler = hasPrefix(Given, "-fsycl-host-compiler=");
    // These come first, so that the user's flags override them.
    if (HasHostCompiler)
      addOption("host-compiler-options=", sharedFlags(Given, Headers));
    else if (!has(Given, "-fno-sycl-unnamed-lambda"))
      add(quietly({"-D__SYCL_UNNAMED_LAMBDA__"}));
    if (has(Given, "-fsycl") && !decidesOptimization(Given))
      addOption("device-flag=", "-O2");

    for (auto Next = Given.begin(); Next != Given.end(); ++Next) {
      const std::string &Flag = *Next;
      const bool IsLast = Next + 1 == Given.end();
      if (takesNextWord(Flag) && IsLast)
        throw std::invalid_argument(Flag + " needs a value after it");
      if (takesNextWord(Flag))
        addFlagWithValue(Flag, *++Next);
      else if (forwardsNextWord(Flag) && !IsLast)
        add({Flag, *++Next});
      else
        addFlag(Flag);
    }
    if (NamesGpuTarget && !NamesOtherTarget)
      addOption("gpus-suffice", "");
    chooseAction(Given, HasHostCompiler);
    // Otherwise the runtime library would count as an input to link.
    if (precompilesHeader(Given))
      add(quietly({"-c"}));
    return std::move(Command);
  }

private:
  /// Clang runs no plugin beside its preprocessor, so the plugin has actions of its own.
  void chooseAction(const Words &Given, bool HasHostCompiler) {
    const auto Choose = [&](const char *Action) {
      add(quietly({"-Xclang", "-plugin", "-Xclang", Action}));
    };
    if (has(Given, "-M") || has(Given, "-MM"))
      Choose("falx-dependencies");
    else if (has(Given, "-E") && !has(Given, "-dM"))
      Choose("falx-preprocess");
    else if (HasHostCompiler && !has(Given, "-E"))
      Choose("falx-host-compiler");
  }

  void addFlag(StringRef Flag) {
    if (Flag == "--falx-check")
      add(quietly({"-D__FALX_CHECK__"}));
    if (Flag == "-fsycl")
      add(quietly({DialectMacro}));
    else if (Flag.consume_front("--falx-"))
      addOption("", Flag);
    else if (Flag.consume_front("--offload-arch=") || Flag.consume_front("--cuda-gpu-arch="))
      addOption("offload-arch=", Flag);
    else if (Flag.consume_front("--offload-arch-tool="))
      addOption("offload-arch-tool=", Flag);
    else if (Flag.consume_front("-fsycl-host-compiler"))
      addOption("host-compiler", Flag);
    else if (Flag.consume_front("-fsycl-default-sub-group-size="))
      addOption("sub-group-size=", Flag);
    else if (Flag.consume_front("-fsycl-targets="))
      addTargets(Flag);
    else
      add(replaceDpcppFlag(Flag).value_or(Words{Flag.str()}));
  }

  void addFlagWithValue(StringRef Flag, StringRef Value) {
    const auto [Name, Triple] = Flag.split('=');
    if (Name == "--offload-arch" || Name == "-fp-model")
      return addFlag((Name + "=" + Value).str());
    // These are for tools that Falx does not run.
    if (!Name.starts_with("-Xsycl") || (Name != "-Xsycl-target-frontend" && isIntels(Triple)))
      return;
    llvm::SmallVector<StringRef> Options;
    llvm::SplitString(Value, Options);
    for (const StringRef Option : Options) {
      if (Option.starts_with("--offload-arch=") || Option.starts_with("--cuda-gpu-arch="))
        addFlag(Option);
      else if (Name == "-Xsycl-target-frontend" && isDeviceFlag(Option))
        addOption("device-flag=", Option);
      else
        std::fprintf(stderr, "falx++: warning: '%s' after %s has no effect in Falx\n",
                     Option.str().c_str(), Name.str().c_str());
    }
  }

  static bool isIntels(StringRef Target) { return Target.starts_with("spir"); }

  static bool isDeviceFlag(StringRef Flag) {
    return Flag.size() > 2 && llvm::is_contained({"-D", "-U", "-O"}, Flag.take_front(2));
  }

  void addTargets(StringRef List) {
    for (StringRef Name : llvm::split(List, ',')) {
      if (Name.consume_front("amd_gpu_") || Name.consume_front("nvidia_gpu_")) {
        addOption("offload-arch=", Name);
        NamesGpuTarget = true;
      } else if (Name.starts_with("amdgcn") || Name.starts_with("nvptx64")) {
        NamesGpuTarget = true;
      } else if (isIntels(Name) || Name == "native_cpu") {
        // The kernel IR and the CPU image serve these.
        NamesOtherTarget = true;
      } else if (!Name.empty()) {
        throw std::invalid_argument(
            "unknown target '" + Name.str() +
            "' in -fsycl-targets; the known ones are amd_gpu_ARCH (as amd_gpu_gfx942), "
            "nvidia_gpu_ARCH (as nvidia_gpu_sm_90), amdgcn-amd-amdhsa, nvptx64-nvidia-cuda, "
            "spir64, spir64_x86_64 and native_cpu");
      }
    }
  }

  /// An option of the plugin.
  void addOption(StringRef Name, StringRef Value) {
    add(quietly({("-fplugin-arg-falx-" + Name + Value).str()}));
  }

  void add(const Words &More) { llvm::append_range(Command, More); }

  Words Command;
  /// What -fsycl-targets lists.
  bool NamesGpuTarget = false, NamesOtherTarget = false;
};

} // namespace

Words translate(const Words &Given, const std::string &Headers) {
  if (has(Given, "-fsycl-link"))
    return makeEmptyObject(Given);
  return Translator().run(Given, Headers);
}

} // namespace falx::driver
