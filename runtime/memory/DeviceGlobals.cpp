#include "runtime/memory/DeviceGlobals.h"

#include "runtime/memory/UsmTable.h"
#include "runtime/platform/Runtime.h"
#include "runtime/programs/registry/Registry.h"
#include "runtime/scheduler/Scheduler.h"
#include "runtime/support/Text.h"

namespace falx {

/// The host's object keeps the number, so a library that is opened again starts afresh, even at
/// the same address.
static std::uint64_t serialOf(const falx_global_record &Variable) {
  static std::atomic<std::uint64_t> LastSerial{0};
  const std::atomic_ref Kept(static_cast<std::uint64_t *>(Variable.value)[(Variable.size + 7) / 8]);
  if (std::uint64_t Unset = 0; Kept.load() == Unset)
    Kept.compare_exchange_strong(Unset, ++LastSerial);
  return Kept.load();
}

DeviceGlobals::~DeviceGlobals() {
  Runtime &Owner = Within.runtime();
  if (Owner.isEnding())
    return;
  std::vector<void *> Made;
  Copies.eraseIf([&](void *Each) { return Made.push_back(Each), true; });
  for (void *Each : Made)
    (void)Owner.usm().free(Within, Each);
}

Result<void *> DeviceGlobals::makeCopy(const falx_global_record &Variable, Device &Where) {
  if (Status Usable = Where.checkDriver(); Usable.failed())
    return Usable;
  Runtime &Owner = Within.runtime();
  Result<void *> Made =
      Owner.usm().allocate(Within, &Where, FALX_USM_DEVICE, Variable.size, Variable.alignment);
  if (Made.failed())
    return Made;
  if (!*Made)
    return Status(FALX_ERRC_MEMORY_ALLOCATION,
                  std::string(Where.facts().name) + " has no room for a device_global of " +
                      std::to_string(Variable.size) + " bytes. Free some device memory first.");
  const Status Filled = Owner.scheduler().copyNow(
      Where, Within.serial(),
      {{*Made, FALX_USM_DEVICE, Where.id()}, {Variable.value}, Variable.size});
  if (!Filled.failed())
    return Made;
  (void)Owner.usm().free(Within, *Made);
  return Status(Filled.code(), "cannot initialize a device_global: " + Filled.message());
}

Result<void *> DeviceGlobals::locate(const falx_global_record &Variable, Device &Where) {
  return Copies.get({serialOf(Variable), Where.ordinal()},
                    [&] { return makeCopy(Variable, Where); });
}

Result<DeviceGlobals::Addresses>
DeviceGlobals::locateAll(std::string_view Names, const falx_module_record &Module, Device &Where) {
  const std::uint64_t Serial = registry::serialOf(Module);
  return Lists.get({Serial, Where.ordinal(), std::string(Names)}, [&]() -> Result<Addresses> {
    std::vector<void *> Found;
    for (const std::string_view Name : splitList(Names, ' ')) {
      const Result<falx_global_record> Variable = registry::findGlobal(Name, Serial);
      const Result<void *> Copy = Variable.failed() ? Variable.status() : locate(*Variable, Where);
      if (Copy.failed())
        return Copy.status();
      Found.push_back(*Copy);
    }
    return std::make_shared<const std::vector<void *>>(std::move(Found));
  });
}

} // namespace falx
