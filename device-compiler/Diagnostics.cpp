#include "device-compiler/Diagnostics.h"

using namespace llvm;

namespace falx::compiler {

char CompileError::ID;

CompileError CompileError::from(Error Problem) {
  CompileError Found("");
  handleAllErrors(
      std::move(Problem), [&](const CompileError &Known) { Found = Known; },
      [&](const ErrorInfoBase &Other) { Found.Message = Other.message(); });
  return Found;
}

void CompileError::log(raw_ostream &Out) const {
  Out << Place << (Place.empty() ? "" : ": ") << Message;
}

} // namespace falx::compiler
