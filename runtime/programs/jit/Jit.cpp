#include "runtime/programs/jit/Jit.h"

#include <dlfcn.h>
#include <sys/stat.h>

#include <climits>
#include <cstdlib>

namespace falx {
namespace {

std::string libraryPath() {
  Dl_info Own{};
  dladdr(reinterpret_cast<void *>(&libraryPath), &Own);
  char Resolved[PATH_MAX];
  const std::string Path = realpath(Own.dli_fname, Resolved) ? Resolved : Own.dli_fname;
  return Path.substr(0, Path.rfind('/') + 1) + format::JitLibraryName;
}

/// What to do about a missing JIT.
std::string remedy(const format::JitRequest &Request) {
  if (!Request.Constants.empty())
    return "install it, since the kernel reads specialization constants";
  if (Request.Modules.size() > 1)
    return "install it, since the kernel calls a SYCL_EXTERNAL function in another file";
  return "install it, or compile with --offload-arch=" + std::string(Request.Arch);
}

class LibraryJit final : public Jit {
public:
  std::string identity() const override {
    struct stat Facts{};
    stat(Path.c_str(), &Facts);
    return FALX_VERSION " " + std::to_string(Facts.st_size) + ' ' + std::to_string(Facts.st_mtime);
  }

  Result<std::string> compile(const format::JitRequest &Request) override {
    void *Library = dlopen(Path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void *Entry = Library ? dlsym(Library, format::JitCompileSymbol) : nullptr;
    if (!Entry)
      return Status(FALX_ERRC_BUILD, std::string("the JIT cannot be opened (") + dlerror() + "); " +
                                         remedy(Request));
    std::string Output;
    if (!reinterpret_cast<format::JitCompile *>(Entry)(Request, Output))
      return Status(FALX_ERRC_BUILD, std::move(Output));
    return Output;
  }

private:
  const std::string Path = libraryPath();
};

} // namespace

std::unique_ptr<Jit> installedJit() { return std::make_unique<LibraryJit>(); }

} // namespace falx
