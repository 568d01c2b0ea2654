#include "unittests/kernels/TestKernels.h"

#include "device-compiler/Compiler.h"
#include "runtime/programs/images/ImageReader.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

#include <map>
#include <mutex>

namespace falx::test {

static constexpr const char *Source = R"(
target triple = "amdgcn-amd-amdhsa"
declare i64 @__falx_global_id(i32) memory(none) nounwind willreturn
declare i64 @__falx_global_size(i32) memory(none) nounwind willreturn

define amdgpu_kernel void @{0}(ptr addrspace(4) byref([{1} x i8]) align 8 %argument) {{
  br i1 {2}, label %count, label %done
count:
  %table = load ptr, ptr addrspace(4) %argument
  %last = getelementptr i8, ptr addrspace(4) %argument, i64 {3}
  %amount = load i32, ptr addrspace(4) %last
  %x = call i64 @__falx_global_id(i32 0)
  %y = call i64 @__falx_global_id(i32 1)
  %z = call i64 @__falx_global_id(i32 2)
  %width = call i64 @__falx_global_size(i32 0)
  %height = call i64 @__falx_global_size(i32 1)
  %slices = mul i64 %z, %height
  %row = add i64 %slices, %y
  %rows = mul i64 %row, %width
  %id = add i64 %rows, %x
  %counter = getelementptr i32, ptr %table, i64 %id
  %old = load i32, ptr %counter
  %new = add i32 %old, %amount
  store i32 %new, ptr %counter
  br label %done
done:
  ret void
})";

static CompiledKernel build(const CountingKernel &Kernel, const CodeTarget &For) {
  const llvm::ExitOnError OrExit("cannot build the test kernel " + Kernel.Name + ": ");
  const std::int64_t Bytes = Kernel.ArgumentBytes;
  llvm::LLVMContext Context;
  llvm::SMDiagnostic Problem;
  const std::unique_ptr<llvm::Module> M = llvm::parseAssemblyString(
      llvm::formatv(Source, Kernel.Name, Bytes, Bytes >= 16, Bytes - 4).str(), Problem, Context);
  if (!M)
    OrExit(llvm::createStringError(Problem.getMessage()));

  const unsigned Dimensions = Kernel.Kind == FALX_KERNEL_SINGLE_TASK ? 1 : 3;
  const compiler::KernelTraits Traits{Kernel.Name, Kernel.Kind, Dimensions, Kernel.ArgumentBytes,
                                      8};
  const compiler::Image Ir = OrExit(compiler::makeKernelIr(*M, Traits, {}));
  compiler::Request Work;
  Work.Modules = {Ir.Payload};
  Work.Kernels = {Kernel.Name};
  Work.For = OrExit(compiler::parseTarget(For.Arch));
  const compiler::Image Built = OrExit(compiler::compile(Work));
  return {Built.Payload, *findFacts(ImageView::parse(Built.Bytes)->Kernels, Kernel.Name)};
}

const CompiledKernel &compile(const CountingKernel &Kernel, const CodeTarget &For) {
  static std::mutex Mutex;
  static std::map<std::pair<std::string, std::string>, CompiledKernel> Built;
  const std::lock_guard Lock(Mutex);
  const auto [Found, IsNew] = Built.try_emplace({Kernel.Name, For.Arch});
  if (IsNew)
    Found->second = build(Kernel, For);
  return Found->second;
}

} // namespace falx::test
