// Clang has no callback for an undefined name in a condition, as in `#if __SYCL_CUDA_ARCH__ > 700`,
// so this reads the text of each directive. A name in a comment there only costs a needless pass.
#include "clang-plugin/targets/TargetMacros.h"

#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace falx::plugin {
namespace {

// How the names begin.
constexpr StringRef AmdNames[] = {
    "__AMDGCN", "__AMDGPU__", "__AMD__",          "__GFX",
    "__gfx",    "__amdgcn_",  "__builtin_amdgcn", "__SYCL_TARGET_AMD"};
constexpr StringRef NvidiaNames[] = {"__NVPTX__", "__PTX__", "__SYCL_CUDA_ARCH__", "__nvvm_",
                                     "__SYCL_TARGET_NVIDIA"};
constexpr StringRef PortableNames[] = {"__SPIR__", "__SPIR64__"};

/// From `Start` to the first line end that no backslash precedes.
StringRef restOfDirective(const char *Start) {
  const char *End = Start + std::strcspn(Start, "\n");
  while (*End && StringRef(Start, End - Start).rtrim('\r').ends_with('\\'))
    End += 1 + std::strcspn(End + 1, "\n");
  return {Start, size_t(End - Start)};
}

class Watcher : public PPCallbacks {
public:
  Watcher(Preprocessor &PP, TestedVendors &Tested) : PP(PP), Tested(Tested) {}

  void If(SourceLocation At, SourceRange, ConditionValueKind) override { read(At); }
  void Elif(SourceLocation At, SourceRange, ConditionValueKind Value, SourceLocation) override {
    if (Value != CVK_NotEvaluated)
      read(At);
  }
  void Ifdef(SourceLocation At, const Token &, const MacroDefinition &) override { read(At); }
  void Ifndef(SourceLocation At, const Token &, const MacroDefinition &) override { read(At); }
  void Elifdef(SourceLocation At, const Token &, const MacroDefinition &) override { read(At); }
  void Elifndef(SourceLocation At, const Token &, const MacroDefinition &) override { read(At); }
  void MacroDefined(const Token &Name, const MacroDirective *) override {
    read(Name.getLocation());
  }
  using PPCallbacks::Elifdef, PPCallbacks::Elifndef;

private:
  void read(SourceLocation Start) {
    if (Start.isInvalid())
      return;
    const StringRef Text = restOfDirective(PP.getSourceManager().getCharacterData(Start));
    for (size_t At = Text.find("__"); At != StringRef::npos; At = Text.find("__", At + 2)) {
      const auto StartsHere = [&](StringRef Name) { return Text.substr(At).starts_with(Name); };
      const bool IsPortable = llvm::any_of(PortableNames, StartsHere);
      const bool IsAmd = IsPortable || llvm::any_of(AmdNames, StartsHere);
      const bool IsNvidia = IsPortable || llvm::any_of(NvidiaNames, StartsHere);
      if ((IsAmd || IsNvidia) && !isClangsOwn(Start)) {
        Tested.Amd |= IsAmd;
        Tested.Nvidia |= IsNvidia;
      }
    }
  }

  /// The predefined macros, and headers such as cpuid.h, hold no code for a GPU.
  bool isClangsOwn(SourceLocation Place) const {
    const SourceManager &Sources = PP.getSourceManager();
    return Sources.isWrittenInBuiltinFile(Place) ||
           Sources.getFilename(Place).starts_with(
               PP.getHeaderSearchInfo().getHeaderSearchOpts().ResourceDir + "/include/");
  }

  Preprocessor &PP;
  TestedVendors &Tested;
};

} // namespace

void watchTargetMacros(Preprocessor &PP, TestedVendors &Tested) {
  PP.addPPCallbacks(std::make_unique<Watcher>(PP, Tested));
}

} // namespace falx::plugin
