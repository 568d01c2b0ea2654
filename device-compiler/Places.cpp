#include "device-compiler/Places.h"

#include "device-compiler/Builtins.h"
#include "device-compiler/Diagnostics.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace falx::compiler {
namespace {

/// Stored objects hold this name.
constexpr StringLiteral PlaceKey = "falx.place";

bool mayBeRefused(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return !Callee || Callee->isTargetIntrinsic() || calledBuiltin(Call) != Builtin::None;
}

/// A line of SYCL's or C++'s own headers tells the user less than the kernel's line does.
bool isLibraryHeader(StringRef Path) {
  return Path.contains("include/sycl/") || Path.contains("include/c++/");
}

/// Relative to where the compiler ran, if Clang found the file that way.
std::string pathOf(const DILocation &Location) {
  const StringRef WorkingFolder = Location.getScope()->getSubprogram()->getUnit()->getDirectory();
  SmallString<128> Path;
  if (Location.getDirectory() != WorkingFolder && sys::path::is_relative(Location.getFilename()))
    Path = Location.getDirectory();
  sys::path::append(Path, Location.getFilename());
  return std::string(Path);
}

void recordPlace(CallBase &Call) {
  const DILocation *Location = Call.getDebugLoc();
  if (!Location || Location->getLine() == 0)
    return;
  const std::string Path = pathOf(*Location);
  if (isLibraryHeader(Path))
    return;
  LLVMContext &Context = Call.getContext();
  const std::string Place =
      formatv("{0}:{1}:{2}", Path, Location->getLine(), Location->getColumn());
  Call.setMetadata(PlaceKey, MDNode::get(Context, MDString::get(Context, Place)));
}

} // namespace

void recordPlaces(Module &M) {
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && mayBeRefused(*Call))
        recordPlace(*Call);
  // This range leaves out a unit that only tracks locations.
  if (M.debug_compile_units().empty())
    StripDebugInfo(M);
}

StringRef placeOf(const Instruction &I) {
  const MDNode *Place = I.getMetadata(PlaceKey);
  return Place ? cast<MDString>(Place->getOperand(0))->getString() : "";
}

Error failureAt(const Instruction &Culprit, const Twine &Message) {
  return make_error<CompileError>(Message.str(), placeOf(Culprit).str());
}

} // namespace falx::compiler
