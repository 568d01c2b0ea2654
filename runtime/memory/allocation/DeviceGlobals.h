// The memory behind device_global variables.
#pragma once

#include "runtime/memory/allocation/UsmTable.h"

namespace falx {

/// A variable has a copy for each device and context. The copies go with their context, once the
/// work that is then in flight has ended. Any thread may call any method, with no lock held.
class DeviceGlobals {
public:
  using Addresses = std::shared_ptr<const std::vector<void *>>;

  DeviceGlobals(Scheduler &Sched, UsmTable &Usm) : Sched(Sched), Usm(Usm) {}

  /// The first call makes the copy, and blocks until it holds the initial value.
  Result<void *> locate(const falx_global_record &Variable, Context &Ctx, Device &Dev);
  /// The copies for a kernel of `Module`. `Names` is as LoadedKernel::Globals.
  Result<Addresses> locateAll(std::string_view Names, const falx_module_record &Module,
                              Context &Ctx, Device &Dev);

private:
  Result<void *> makeCopy(const falx_global_record &Variable, Context &Ctx, Device &Dev);

  Scheduler &Sched;
  UsmTable &Usm;
};

} // namespace falx
