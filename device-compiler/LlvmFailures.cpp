#include "device-compiler/LlvmFailures.h"

#include "device-compiler/Places.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace falx::compiler {

LlvmFailures::LlvmFailures(LLVMContext &Context, StringRef Arch, function_ref<void(Error)> OnFatal)
    : Arch(Arch), OnFatal(OnFatal),
      FatalHandler([](void *Self, const char *Reason,
                      bool) { static_cast<LlvmFailures *>(Self)->reportFatal(Reason); },
                   this) {
  Context.setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *Diagnostic, void *Self) {
        static_cast<LlvmFailures *>(Self)->report(*Diagnostic);
      },
      this);
}

void LlvmFailures::rememberPlaces(Module &M) {
  LLVMContext &Context = M.getContext();
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (Call && Call->isInlineAsm()) {
        // LLVM hands this number back with each error in the assembly.
        Constant *Number = ConstantInt::get(Type::getInt64Ty(Context), AssemblyPlaces.size());
        Call->setMetadata("srcloc", MDNode::get(Context, ConstantAsMetadata::get(Number)));
        AssemblyPlaces.emplace_back(placeOf(I));
      } else if (Call && Call->getIntrinsicID() && !placeOf(I).empty()) {
        IntrinsicPlaces.try_emplace(Intrinsic::getBaseName(Call->getIntrinsicID()), placeOf(I));
      }
    }
}

CompileError LlvmFailures::describe(StringRef Reason, uint64_t AssemblyNumber) const {
  const std::string Start = "cannot compile for " + Arch + ": ";
  Reason = Reason.trim();
  if (AssemblyNumber != 0 && AssemblyNumber < AssemblyPlaces.size())
    return {Start + Reason.str() + "; keep this assembly to the targets that have it",
            AssemblyPlaces[AssemblyNumber]};
  if (StringRef Name = Reason; Name.consume_front("Cannot select: intrinsic %"))
    return {Start + "it has no instruction for " + Name.str() +
                "; keep this builtin to the targets that have it",
            IntrinsicPlaces.lookup(Name)};
  return {Start + Reason.str()};
}

void LlvmFailures::report(const DiagnosticInfo &Diagnostic) {
  if (Diagnostic.getSeverity() != DS_Error || First)
    return;
  if (const auto *Operands = dyn_cast<DiagnosticInfoInlineAsm>(&Diagnostic)) {
    First = describe(Operands->getMsgStr().str(), Operands->getLocCookie());
  } else if (const auto *Text = dyn_cast<DiagnosticInfoSrcMgr>(&Diagnostic)) {
    First = describe(Text->getSMDiag().getMessage(), Text->getLocCookie());
  } else if (const auto *Feature = dyn_cast<DiagnosticInfoUnsupported>(&Diagnostic)) {
    First = describe(Feature->getMessage().str());
  } else {
    std::string Whole;
    raw_string_ostream Stream(Whole);
    DiagnosticPrinterRawOStream Printer(Stream);
    Diagnostic.print(Printer);
    StringRef Reason = Whole;
    Reason.consume_front("<unknown>:0:0: ");
    First = describe(Reason);
  }
}

void LlvmFailures::reportFatal(StringRef Reason) const {
  // A fatal error after an ordinary one is most likely its consequence.
  OnFatal(make_error<CompileError>(First ? *First : describe(Reason)));
}

Error LlvmFailures::takeError() {
  return First ? make_error<CompileError>(*First) : Error::success();
}

} // namespace falx::compiler
