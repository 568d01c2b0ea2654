// falx-inspect: shows the kernels in a binary, and what each needs on each target.
#include "format/Launch.h"
#include "tools/falx-inspect/Report.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace falx;

namespace {

cl::OptionCategory Own("Options");
cl::opt<std::string> Path(cl::Positional, cl::Required, cl::desc("BINARY"), cl::cat(Own));
cl::opt<std::string> Pattern("kernel", cl::value_desc("TEXT"), cl::cat(Own),
                             cl::desc("Show the kernels with TEXT in their name or location"));
cl::list<std::string> Targets("offload-arch", cl::CommaSeparated, cl::value_desc("LIST"),
                              cl::cat(Own),
                              cl::desc("Also show these targets, compiled as the JIT would"));
cl::opt<unsigned> GroupSize("group-size", cl::init(format::MaxRangeGroupSize), cl::value_desc("N"),
                            cl::cat(Own), cl::desc("Work-group size for occupancy (default 256)"));
cl::opt<unsigned> AccessorBytes("local-bytes", cl::value_desc("N"), cl::cat(Own),
                                cl::desc("Bytes of local accessors for occupancy (default 0)"));
cl::opt<bool> Disassemble("disassemble", cl::cat(Own), cl::desc("Show the instructions"));
cl::alias Short("d", cl::aliasopt(Disassemble), cl::desc("The same as --disassemble"));
cl::opt<bool> Json("json", cl::cat(Own), cl::desc("Write JSON"));

Error inspectBinary() {
  if (GroupSize == 0 || GroupSize > format::MaxGroupSize)
    return createStringError("--group-size must be from 1 to " + Twine(format::MaxGroupSize));
  Expected<inspect::Catalogue> Found = inspect::Catalogue::read(Path);
  if (!Found)
    return Found.takeError();
  if (Found->kernels().empty())
    return createStringError("'" + Path + "' has no kernels; if they are in a shared library, " +
                             "inspect that");
  Found->keepMatching(Pattern);
  if (Found->kernels().empty())
    return createStringError("no kernel has '" + Pattern + "' in its name or location");
  for (const std::string &Name : Targets) {
    Expected<compiler::Target> For = compiler::parseTarget(Name);
    if (!For)
      return For.takeError();
    Found->addTarget(*For);
  }

  auto Kernels = inspect::describe(Found->kernels(), {GroupSize, AccessorBytes, Disassemble});
  if (!Kernels)
    return Kernels.takeError();
  if (Json)
    outs() << formatv("{0:2}\n", json::Value(json::Object{{"kernels", std::move(*Kernels)}}));
  else
    inspect::printTables(outs(), *Kernels);
  return Error::success();
}

} // namespace

int main(int Count, char **Arguments) {
  const InitLLVM Session(Count, Arguments);
  InitializeAllTargetInfos();
  InitializeAllTargetMCs();
  InitializeAllDisassemblers();
  cl::HideUnrelatedOptions(Own);
  cl::SetVersionPrinter([](raw_ostream &Out) { Out << "Falx " FALX_VERSION "\n"; });
  cl::ParseCommandLineOptions(Count, Arguments, "The kernels of a program, library or object\n");
  ExitOnError("falx-inspect: ")(inspectBinary());
  return 0;
}
