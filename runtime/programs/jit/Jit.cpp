#include "runtime/programs/jit/Jit.h"

#include "format/JitWorker.h"
#include "runtime/support/Text.h"

#include <cstdlib>

namespace fs = std::filesystem;

namespace falx {
namespace {

/// The size and date of a file, or nothing if there is none.
std::string stampOf(const fs::path &File) {
  std::error_code Missing;
  const std::uintmax_t Size = fs::file_size(File, Missing);
  const auto Written = fs::last_write_time(File, Missing).time_since_epoch();
  // Package managers keep only whole seconds.
  const auto Seconds = std::chrono::floor<std::chrono::seconds>(Written).count();
  return Missing ? "" : ' ' + std::to_string(Size) + ' ' + std::to_string(Seconds);
}

/// The folders that the dynamic loader tries before the worker's own.
std::string libraryOverrides() {
  const char *Folders = FALX_RPATH_COMES_FIRST ? nullptr : secure_getenv("LD_LIBRARY_PATH");
  return Folders ? Folders : "";
}

/// Looks for one of the worker's libraries where the dynamic loader will, in the same order.
std::string stampOfLibrary(const fs::path &Name, const fs::path &WorkerFolder,
                           std::string_view Overrides) {
  std::vector<fs::path> Folders;
  for (const std::string_view Folder : splitList(Overrides, ':'))
    Folders.emplace_back(Folder);
  Folders.insert(Folders.end(), {WorkerFolder, fs::path(FALX_LLVM_LIBRARY).parent_path()});
  for (const fs::path &Folder : Folders)
    if (std::string Stamp = stampOf(Folder / Name); !Stamp.empty())
      return Stamp;
  return {};
}

/// What to do about a missing JIT.
std::string remedy(const format::JitRequest &Request) {
  if (!Request.Constants.empty())
    return "install it, since the kernel reads specialization constants";
  if (Request.Modules.size() > 1)
    return "install it, since the kernel calls a SYCL_EXTERNAL function in another file";
  if (Request.CodeObject != format::CodeObjectVersion)
    return "install it, or a newer ROCm, since this one loads no code that is built ahead of time";
  return "install it, or compile with --offload-arch=" + std::string(Request.Arch);
}

class WorkerJit final : public Jit {
public:
  std::string identity() const override {
    return FALX_VERSION + stampOf(Folder / format::WorkerName) +
           stampOfLibrary("libfalx-compiler.so", Folder, LibraryPath) +
           stampOfLibrary(fs::path(FALX_LLVM_LIBRARY).filename(), Folder, LibraryPath);
  }

  Result<std::string> compile(const format::JitRequest &Request) override {
    format::JitReply Reply = format::runWorker(Folder / format::WorkerName, Request, Environment);
    if (Reply.Result == format::JitReply::Compiled)
      return std::move(Reply.Text);
    if (Reply.Result == format::JitReply::NotStarted)
      return Status(FALX_ERRC_BUILD,
                    "the JIT cannot be started (" + Reply.Text + "); " + remedy(Request));
    return Status(FALX_ERRC_BUILD, Reply.Place + (Reply.Place.empty() ? "" : ": ") + Reply.Text);
  }

private:
  const fs::path Folder = format::ownFolder();
  // These are copies, since the program may change its variables during a build in the background.
  const std::vector<std::string> Environment = format::workerEnvironment();
  const std::string LibraryPath = libraryOverrides();
};

} // namespace

std::unique_ptr<Jit> installedJit() { return std::make_unique<WorkerJit>(); }

} // namespace falx
