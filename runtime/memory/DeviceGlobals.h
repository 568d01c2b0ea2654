// The memory behind device_global variables.
#pragma once

#include "runtime/support/OnceMap.h"

#include <falx/records.h>

#include <tuple>
#include <vector>

namespace falx {

class Context;
class Device;

/// One context's copies of the variables. Any thread may call any method, with no lock held.
class DeviceGlobals {
public:
  using Addresses = std::shared_ptr<const std::vector<void *>>;

  explicit DeviceGlobals(Context &Within) : Within(Within) {}
  /// Frees the copies, once the work that is in flight has ended.
  ~DeviceGlobals();

  /// The device's copy. The first call makes it, and blocks until it holds the initial value.
  Result<void *> locate(const falx_global_record &Variable, Device &Where);
  /// The copies for a kernel of `Module`. `Names` is as LoadedKernel::Globals.
  Result<Addresses> locateAll(std::string_view Names, const falx_module_record &Module,
                              Device &Where);

private:
  Result<void *> makeCopy(const falx_global_record &Variable, Device &Where);

  Context &Within;
  /// By the variable's serial and the device.
  OnceMap<std::pair<std::uint64_t, unsigned>, void *> Copies;
  /// By the module's serial, the device and the names.
  OnceMap<std::tuple<std::uint64_t, unsigned, std::string>, Addresses> Lists;
};

} // namespace falx
