#include "runtime/backends/gpu/drivers/Library.h"

#include <dlfcn.h>

namespace falx::gpu {

Result<Library> Library::open(std::span<const std::string> Names, const std::string &Absence) {
  constexpr int Flags = RTLD_LAZY | RTLD_LOCAL;
  // A program that calls the driver itself must get the handles of its own copy.
  for (const std::string &Name : Names)
    if (void *Opened = ::dlopen(Name.c_str(), Flags | RTLD_NOLOAD))
      return Library(Opened, Name);
  std::string Reason;
  for (const std::string &Name : Names) {
    if (void *Opened = ::dlopen(Name.c_str(), Flags))
      return Library(Opened, Name);
    const std::string Error = ::dlerror();
    if (Reason.empty() && !Error.starts_with(Name + ": cannot open shared object file"))
      Reason = "cannot load " + Name + " (" + Error +
               "). Repair it, or put the libraries that it needs on LD_LIBRARY_PATH.";
  }
  return Status(FALX_ERRC_PLATFORM, Reason.empty() ? Absence : Reason);
}

bool Library::has(const char *Symbol) const { return ::dlsym(Opened, Symbol) != nullptr; }

void *Library::find(const char *Symbol) {
  void *Address = ::dlsym(Opened, Symbol);
  if (!Address && !Missing)
    Missing = Symbol;
  return Address;
}

Status Library::checkComplete() const {
  if (!Missing)
    return Status::ok();
  return {FALX_ERRC_PLATFORM,
          Name + " has no function " + Missing + ", so it is too old or is another library."};
}

} // namespace falx::gpu
