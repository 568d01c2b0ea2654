// The entry through which the runtime compiles kernels: see format/Jit.h.
#include "device-compiler/Compiler.h"

#include <type_traits>

using namespace falx;

static llvm::Expected<compiler::Image> compileRequest(const format::JitRequest &Wanted) {
  compiler::Request Work;
  Work.Modules.assign(Wanted.Modules.begin(), Wanted.Modules.end());
  Work.Kernels.assign(Wanted.Kernels.begin(), Wanted.Kernels.end());
  Work.Constants.assign(Wanted.Constants.begin(), Wanted.Constants.end());
  Work.For = {std::string(Wanted.Triple), std::string(Wanted.Arch)};
  if (Wanted.Triple == format::CpuTriple)
    if (llvm::Error Problem = compiler::parseTarget(Wanted.Arch).moveInto(Work.For))
      return Problem;
  return compiler::compile(Work);
}

extern "C" [[gnu::visibility("default")]] bool falx_jit_compile(const format::JitRequest &Wanted,
                                                                std::string &Output) {
  llvm::Expected<compiler::Image> Result = compileRequest(Wanted);
  const bool Succeeded = static_cast<bool>(Result);
  Output = Succeeded ? std::move(Result->Bytes) : toString(Result.takeError());
  return Succeeded;
}
static_assert(std::is_same_v<decltype(falx_jit_compile), format::JitCompile>);
