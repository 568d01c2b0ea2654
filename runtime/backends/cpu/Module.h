// A CPU image, loaded into the process.
#pragma once

#include "runtime/backends/cpu/CpuStream.h"
#include "runtime/support/Status.h"

#include <map>
#include <memory>
#include <string_view>

namespace falx::cpu {

class Module {
public:
  /// `Code` is an ELF shared object.
  static Result<std::unique_ptr<Module>> load(std::string_view Code);
  ~Module();

  /// The routine lives as long as the module. Callers serialize this.
  Result<Routine *> find(const char *Name);

private:
  /// Kept open so that a debugger can read the code and its symbols.
  int File = -1;
  void *Library = nullptr;
  std::map<void *, Routine> Routines;
};

} // namespace falx::cpu
