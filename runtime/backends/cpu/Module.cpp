#include "runtime/backends/cpu/Module.h"

#include "format/JitWorker.h"
#include "runtime/backends/cpu/KeptCode.h"
#include "runtime/support/Warning.h"

#include <cerrno>
#include <cstring>
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace falx::cpu {
namespace {

Status cannotLoad(const std::string &Cause) {
  return {FALX_ERRC_BUILD, "cannot load kernels for the CPU: " + Cause};
}

bool writeAll(int File, std::string_view Bytes) {
  while (!Bytes.empty()) {
    const ssize_t Written = ::write(File, Bytes.data(), Bytes.size());
    if (Written < 0 && errno != EINTR)
      return false;
    if (Written > 0)
      Bytes.remove_prefix(Written);
  }
  return true;
}

/// A path to `File` that means the same to a debugger, and that no earlier module had: the
/// dynamic loader takes equal paths for one library, and descriptors are used again.
std::string uniquePath(int File) {
  static std::atomic<std::uint64_t> Loads = 0;
  // Unlike getpid, this is right when /proc belongs to another PID namespace.
  char Process[32] = {};
  std::string Path = "/proc/";
  Path += ::readlink("/proc/self", Process, sizeof Process - 1) > 0 ? Process : "self";
  Path += "/fd/";
  for (std::uint64_t Digits = Loads++; Digits != 0; Digits >>= 1)
    Path += Digits & 1 ? "./" : "/";
  return Path + std::to_string(File);
}

/// Where glibc's libmvec is too old or missing, Falx's slower one supplies what it lacks.
Status openVectorMaths() {
  void *const Glibc = ::dlopen("libmvec.so.1", RTLD_LAZY | RTLD_GLOBAL);
  // This is one of the functions that glibc 2.35 added.
  if (Glibc && ::dlsym(Glibc, "_ZGVbN2v_exp10"))
    return Status::ok();
  if (::dlopen((format::ownFolder() / "libfalx-mvec.so").c_str(), RTLD_LAZY | RTLD_GLOBAL))
    return Status::ok();
  return cannotLoad(std::string("they need glibc 2.35's libmvec.so.1, or else ") + ::dlerror() +
                    "; install that beside libfalx.so");
}

/// Images name no libraries, and find the maths functions in the global scope.
Status provideMaths(std::string_view Code) {
  [[maybe_unused]] static void *const Scalar = ::dlopen("libm.so.6", RTLD_LAZY | RTLD_GLOBAL);
  // The vector ABI's prefix. Loading libmvec would be a good part of a small program's run.
  if (!::memmem(Code.data(), Code.size(), "_ZGV", 4))
    return Status::ok();
  static const Status &Vector = *new Status(openVectorMaths());
  return Vector;
}

} // namespace

Result<std::unique_ptr<Module>> Module::load(std::string_view Code) {
  if (Status Maths = provideMaths(Code); Maths.failed())
    return Maths;
  auto Loaded = std::make_unique<Module>();
  if (const std::string Kept = keepForProfiler(Code); !Kept.empty()) {
    if (Loaded->Library = ::dlopen(Kept.c_str(), RTLD_NOW | RTLD_LOCAL); Loaded->Library)
      return Loaded;
    printWarning(std::string("profilers will not show the names of some kernels: ") + ::dlerror() +
                 ". Set FALX_KEEP_CPU_CODE to a folder where code may run.");
  }
  Loaded->File = ::memfd_create("falx-kernels", MFD_CLOEXEC);
  if (Loaded->File < 0 || !writeAll(Loaded->File, Code))
    return cannotLoad(std::string("writing an in-memory file failed: ") + std::strerror(errno));
  Loaded->Library = ::dlopen(uniquePath(Loaded->File).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!Loaded->Library)
    return cannotLoad(::dlerror());

  // The file stays open only for debuggers, so close it if descriptors are getting scarce.
  rlimit Files{};
  if (::getrlimit(RLIMIT_NOFILE, &Files) == 0 && rlim_t(Loaded->File) >= Files.rlim_cur / 4)
    ::close(std::exchange(Loaded->File, -1));
  return Loaded;
}

Module::~Module() {
  if (Library)
    ::dlclose(Library);
  if (File >= 0)
    ::close(File);
}

Result<Routine *> Module::find(const char *Name) {
  void *Symbol = ::dlsym(Library, Name);
  if (!Symbol)
    return Status(FALX_ERRC_KERNEL, std::string("the CPU image has no kernel ") + Name);
  return &Routines.try_emplace(Symbol, reinterpret_cast<format::CpuEntry *>(Symbol)).first->second;
}

} // namespace falx::cpu
