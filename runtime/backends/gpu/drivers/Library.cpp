#include "runtime/backends/gpu/drivers/Library.h"

#include <dlfcn.h>
#include <set>

namespace falx::gpu {

OpenedDriver Library::startFirst(std::span<const std::string> Names, const std::string &Absence,
                                 OpenedDriver (*Start)(Library)) {
  // A program that calls the driver itself must get the handles of its own copy.
  for (const std::string &Name : Names)
    if (void *Opened = ::dlopen(Name.c_str(), RTLD_LAZY | RTLD_NOLOAD))
      return Start(Library(Opened, Name));

  std::vector<Status> Failures;
  std::set<void *> Tried;
  for (const std::string &Name : Names) {
    // A later library is bound to what an earlier one loaded, such as an older HSA runtime. If that
    // lacks a function, the load must fail, and not the first call.
    void *const Opened = ::dlopen(Name.c_str(), Tried.empty() ? RTLD_LAZY : RTLD_NOW);
    if (!Opened) {
      if (const std::string Error = ::dlerror();
          !Error.starts_with(Name + ": cannot open shared object file"))
        Failures.emplace_back(
            FALX_ERRC_PLATFORM,
            "cannot load " + Name + " (" + Error +
                "). Repair it, or put the libraries that it needs on LD_LIBRARY_PATH.");
    } else if (Tried.insert(Opened).second) {
      OpenedDriver Started = Start(Library(Opened, Name));
      if (!Started.failed())
        return Started;
      Failures.push_back(Started.status());
    }
  }
  return Failures.empty() ? Status(FALX_ERRC_PLATFORM, Absence) : Failures.front();
}

void Library::keepMapped(const char *Name) {
  ::dlopen(Name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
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
