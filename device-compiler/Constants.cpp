#include "device-compiler/Constants.h"

#include "device-compiler/Builtins.h"
#include "device-compiler/Diagnostics.h"
#include "device-compiler/Places.h"
#include "device-compiler/Retarget.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

#include <set>

using namespace llvm;

namespace falx::compiler {
namespace {

struct Read {
  CallInst *Call;
  StringRef Name;
  uint64_t Size;
};

Expected<std::vector<Read>> findReads(Module &M) {
  std::vector<Read> Reads;
  for (CallInst *Call : callsOf(M, Builtin::SpecializationConstant)) {
    auto *Size = dyn_cast<ConstantInt>(Call->getArgOperand(3));
    StringRef Name;
    if (!Size || !getConstantStringInfo(Call->getArgOperand(0)->stripPointerCasts(), Name))
      return failureAt(*Call,
                       readable(Call->getFunction()->getName()) +
                           " reads a specialization constant that is not known at compile time");
    Reads.push_back({Call, Name, Size->getZExtValue()});
  }
  return Reads;
}

Constant *makeValue(Module &M, StringRef Bytes) {
  Constant *Contents = ConstantDataArray::getString(M.getContext(), Bytes, /*AddNull=*/false);
  auto *Storage = new GlobalVariable(M, Contents->getType(), /*isConstant=*/true,
                                     GlobalValue::PrivateLinkage, Contents, "specialized", nullptr,
                                     GlobalValue::NotThreadLocal, GlobalSpace);
  Storage->setAlignment(Align(16));
  Storage->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  return Storage;
}

} // namespace

Expected<std::vector<std::string>> findConstants(Module &M) {
  auto Reads = findReads(M);
  if (!Reads)
    return Reads.takeError();
  std::set<std::string> Names;
  for (const Read &Found : *Reads)
    Names.insert(Found.Name.str());
  return std::vector(Names.begin(), Names.end());
}

Expected<bool> foldConstants(Unit &Work, ArrayRef<format::JitConstant> Values) {
  auto Reads = findReads(Work.M);
  if (!Reads)
    return Reads.takeError();
  for (const auto &[Call, Name, Size] : *Reads) {
    Value *Source = Call->getArgOperand(2);
    for (const format::JitConstant &Given : Values) {
      if (Name != StringRef(Given.Name))
        continue;
      if (Given.Bytes.size() != Size)
        return failure("the specialization constant " + readable(Name) + " has " + Twine(Size) +
                       " bytes, but was given a value of " + Twine(Given.Bytes.size()));
      Source = makeValue(Work.M, Given.Bytes);
    }
    for (Kernel &K : Work.Kernels)
      if (K.Entry == Call->getFunction())
        K.Facts.Flags |= format::UsesConstants;
    IRBuilder<>(Call).CreateMemCpy(Call->getArgOperand(1), Align(), Source, Align(), Size);
    Call->eraseFromParent();
  }
  return !Reads->empty();
}

} // namespace falx::compiler
