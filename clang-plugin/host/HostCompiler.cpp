// -fsycl-host-compiler: runs the device pass, writes its integration header to a file, and has
// another compiler make the object.
#include "clang-plugin/emit/DeviceUnit.h"
#include "clang-plugin/emit/Images.h"
#include "clang-plugin/host/PreprocessingAction.h"
#include "clang-plugin/passes/DeviceBuild.h"
#include "integration-header-gen/Header.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"

using namespace clang;

namespace falx::plugin {
namespace {

class HostCompiler : public PreprocessingAction {
  void ExecuteAction() override {
    CompilerInstance &Host = getCompilerInstance();
    const FindingPlayer Player(Host.getPreprocessor());
    preprocess();
    header::Unit Described;
    if (usesSycl() && !Host.getDiagnostics().hasErrorOccurred()) {
      DeviceBuild Device(Host, Given, makeDeviceAction);
      Device.finish();
      Player.replay(Device.findings());
      Described = Device.merged();
    }
    if (Host.getDiagnostics().hasErrorOccurred())
      return;
    if (llvm::Error Problem = compile(Described))
      error(Host.getDiagnostics(), {}, toString(std::move(Problem)));
  }

  llvm::Error compile(const header::Unit &Described) {
    const llvm::ErrorOr<std::string> Program = llvm::sys::findProgramByName(Given.HostCompiler);
    if (!Program)
      return llvm::createStringError("there is no host compiler '" + Given.HostCompiler +
                                     "' on the PATH; install it, or give its full path");
    const std::string Text = header::write(Described);
    if (llvm::Error Problem = save(Given, Described, "h", Text))
      return Problem;
    SmallString<128> Header;
    int Descriptor = -1;
    if (const std::error_code Problem =
            llvm::sys::fs::createTemporaryFile("falx", "h", Descriptor, Header))
      return llvm::createStringError("cannot write the integration header: " + Problem.message() +
                                     "; set TMPDIR to a folder that can be written");
    const llvm::FileRemover Remover(Header);
    llvm::raw_fd_ostream(Descriptor, /*shouldClose=*/true) << Text;

    const std::string Macro = ("-DFALX_INTEGRATION_HEADER=\"" + Header + "\"").str();
    // With debug information, the temporary name would make each object differ.
    const std::string Alias = ("-ffile-prefix-map=" + Header + "=integration-header").str();
    std::vector<StringRef> Command{*Program, Macro, Alias};
    llvm::append_range(Command, Given.HostOptions);
    Command.insert(Command.end(), {"-c", "-xc++", getCurrentFile()});
    if (const std::string &Output = getCompilerInstance().getFrontendOpts().OutputFile;
        !Output.empty())
      Command.insert(Command.end(), {"-o", Output});
    std::string Cause;
    if (llvm::sys::ExecuteAndWait(*Program, Command, std::nullopt, {}, 0, 0, &Cause) != 0)
      return llvm::createStringError("the host compiler '" + Given.HostCompiler + "' failed" +
                                     (Cause.empty() ? "" : ": " + Cause));
    return llvm::Error::success();
  }
};

const FrontendPluginRegistry::Add<HostCompiler> Registered("falx-host-compiler",
                                                           "compiles with another host compiler");

} // namespace
} // namespace falx::plugin
