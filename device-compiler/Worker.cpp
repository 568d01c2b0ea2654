// Has the compile worker build an image, and finds the kernel at fault if it cannot.
#include "device-compiler/Diagnostics.h"
#include "device-compiler/Packing.h"
#include "format/JitWorker.h"

using namespace llvm;

namespace falx::compiler {

static format::JitReply ask(const Request &Work, ArrayRef<std::string> Kernels) {
  const std::vector<std::string_view> Modules(Work.Modules.begin(), Work.Modules.end());
  const std::vector<std::string_view> Names(Kernels.begin(), Kernels.end());
  static const std::filesystem::path Worker = format::ownFolder() / format::WorkerName;
  return format::runWorker(Worker,
                           {Modules, Names, Work.Constants, Work.For.Triple, Work.For.Arch,
                            Work.CodeObject, Work.AheadOfTime, Work.Assumptions},
                           format::workerEnvironment(), Work.LlvmOptions);
}

static Error errorFrom(const format::JitReply &Reply, StringRef Kernel) {
  return make_error<CompileError>(Reply.Text, Reply.Place, Kernel.str());
}

Expected<Image> compile(const Request &Work) {
  format::JitReply Reply = ask(Work, Work.Kernels);
  errs() << Reply.Printed;
  if (Reply.Result == format::JitReply::Compiled)
    return unpackTargetCode(std::move(Reply.Text));
  if (Reply.Result == format::JitReply::NotStarted)
    return failure("the device compiler cannot be started (" + Reply.Text +
                   "); install Falx again");
  if (Work.Kernels.size() == 1)
    return errorFrom(Reply, Work.Kernels.front());

  // A crash names no kernel, so each is tried alone.
  for (const std::string &Kernel : Work.Kernels)
    if (const format::JitReply Alone = ask(Work, Kernel); Alone.Result == format::JitReply::Failed)
      return errorFrom(Alone, Kernel);
  return errorFrom(Reply, "");
}

} // namespace falx::compiler
