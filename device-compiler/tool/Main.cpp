// falx-device-compile: runs the device compiler on the output of Clang's device pass.
//
// It also takes LLVM's own options, such as -print-after.
#include "device-compiler/Compiler.h"

#include "falx/records.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"

#include <deque>

using namespace llvm;
using namespace falx::compiler;

namespace {

cl::list<std::string> Inputs(cl::Positional, cl::OneOrMore,
                             cl::desc("<IR with kernels> [<IR with their imports>...]"));
cl::opt<std::string> Output("o", cl::init("-"), cl::desc("Output file"));
cl::opt<std::string> Arch("offload-arch", cl::desc("Target; without one, print the kernel IR"));
cl::opt<bool> Packed("packed", cl::desc("Write the whole image, not only its payload"));
cl::opt<bool> AheadOfTime("ahead-of-time", cl::desc("Leave out kernels that cannot be compiled"));
cl::opt<unsigned> CodeObject("code-object", cl::init(falx::format::CodeObjectVersion),
                             cl::desc("The version of an AMD code object"));
cl::list<std::string> Only("only", cl::desc("Compile this kernel, not all of them"));
cl::list<std::string> Constants("constant", cl::value_desc("name=hexadecimal bytes"),
                                cl::desc("The value of a specialization constant"));

cl::list<uint64_t> Assumed("assume", cl::CommaSeparated, cl::value_desc("kind,offset,size,value"),
                           cl::desc("Specialise the kernel: see format/Assumptions.h"));

cl::opt<unsigned> OptLevel("O", cl::Prefix, cl::init(2), cl::desc("Optimisation level"));
cl::opt<bool> Checked("falx-check", cl::desc("The checked CPU mode"));
cl::opt<bool> UnsafeAtomics("falx-unsafe-atomics", cl::desc("Atomics only use device memory"));

cl::opt<falx_kernel_kind> Kind("kind", cl::init(FALX_KERNEL_RANGE), cl::desc("Of every kernel"),
                               cl::values(clEnumValN(FALX_KERNEL_SINGLE_TASK, "single_task", ""),
                                          clEnumValN(FALX_KERNEL_RANGE, "range", ""),
                                          clEnumValN(FALX_KERNEL_ND_RANGE, "nd_range", "")));
cl::opt<unsigned> Dimensions("dimensions", cl::init(1), cl::desc("Of every kernel"));
cl::list<unsigned> GroupSize("group-size", cl::CommaSeparated, cl::desc("Required, by axis"));
cl::opt<unsigned> SubGroupSize("sub-group-size", cl::desc("Required"));

ExitOnError OrExit("falx-device-compile: error: ");

KernelTraits describe(const Function &Entry) {
  KernelTraits Traits{Entry.getName().str(), Kind, Dimensions};
  const DataLayout &Layout = Entry.getDataLayout();
  for (const Argument &Object : Entry.args()) {
    Type *Contents = Object.hasByRefAttr() ? Object.getParamByRefType() : Object.getType();
    const MaybeAlign Stated = Object.hasByRefAttr() ? Object.getParamAlign() : std::nullopt;
    Traits.ArgumentSize = Layout.getTypeAllocSize(Contents);
    Traits.ArgumentAlignment = Stated.value_or(Layout.getABITypeAlign(Contents)).value();
  }
  for (unsigned Axis = 0; Axis < 3 && !GroupSize.empty(); ++Axis)
    Traits.GroupSize[Axis] = Axis < GroupSize.size() ? GroupSize[Axis] : 1;
  Traits.SubGroupSize = SubGroupSize;
  return Traits;
}

/// Returns the file's kernel IR, and puts its text in `Text`.
Image load(StringRef Path, std::string &Text) {
  LLVMContext Context;
  SMDiagnostic Problem;
  const std::unique_ptr<Module> M = parseIRFile(Path, Problem, Context);
  if (!M)
    OrExit(
        createStringError(Path + ":" + Twine(Problem.getLineNo()) + ": " + Problem.getMessage()));
  std::vector<KernelTraits> Kernels;
  for (const Function &F : *M)
    if (F.hasKernelCallingConv())
      Kernels.push_back(describe(F));
  Image Ir = OrExit(makeKernelIr(*M, Kernels, {OptLevel, Checked, UnsafeAtomics}));
  if (Arch.empty())
    raw_string_ostream(Text) << *M;
  return Ir;
}

Image build(const std::deque<Image> &Modules) {
  Request Work;
  for (const Image &Ir : Modules)
    Work.Modules.push_back(Ir.Payload);
  Work.Kernels = Only.empty() ? Modules.front().Kernels : std::vector(Only.begin(), Only.end());
  std::deque<std::string> Values;
  for (StringRef Setting : Constants) {
    const auto [Name, Digits] = Setting.split('=');
    Work.Constants.push_back({Name, Values.emplace_back(fromHex(Digits))});
  }
  Work.For = OrExit(parseTarget(Arch));
  Work.AheadOfTime = AheadOfTime;
  Work.CodeObject = CodeObject;
  if (Assumed.size() % 4 != 0 || (!Assumed.empty() && Work.Kernels.size() != 1))
    OrExit(createStringError("--assume takes four numbers, and needs one kernel; use --only"));
  for (size_t At = 0; At < Assumed.size(); At += 4)
    Work.Assumptions.push_back(
        {{uint32_t(Assumed[At]), uint32_t(Assumed[At + 1]), uint32_t(Assumed[At + 2])},
         Assumed[At + 3]});
  return OrExit(compileInThisProcess(Work, [](Error Fatal) { OrExit(std::move(Fatal)); }));
}

} // namespace

int main(int Count, char **Arguments) {
  const InitLLVM Initialized(Count, Arguments);
  cl::ParseCommandLineOptions(Count, Arguments, "Falx's device compiler\n");

  std::string Text;
  std::deque<Image> Modules;
  for (const std::string &Path : Inputs)
    Modules.push_back(load(Path, Text));
  // Linking resets the options.
  const std::string OutputPath = Output;
  const bool WritesImage = Packed, HasTarget = !Arch.empty();
  const Image Result = HasTarget ? build(Modules) : Modules.front();

  OrExit(writeToOutput(OutputPath, [&](raw_ostream &Stream) {
    Stream << (WritesImage ? Result.Bytes : HasTarget ? Result.Payload : Text);
    return Error::success();
  }));
}
