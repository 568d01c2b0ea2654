#include "runtime/memory/allocation/DeviceGlobals.h"

#include "runtime/programs/registry/Registry.h"
#include "runtime/support/OnceMap.h"
#include "runtime/support/Text.h"

#include <tuple>

namespace falx {
namespace {

struct ContextGlobals final : ContextAttachment {
  static constexpr Slots Slot = GlobalSlot;

  explicit ContextGlobals(UsmTable &Usm) : Usm(Usm) {}
  ~ContextGlobals() override {
    std::vector<void *> Made;
    Copies.eraseIf([&](void *Each) {
      Made.push_back(Each);
      return true;
    });
    for (void *Each : Made)
      (void)Usm.free(Each);
  }

  UsmTable &Usm;
  /// By the variable's serial and the device.
  OnceMap<std::pair<std::uint64_t, unsigned>, void *> Copies;
  /// By the module's serial, the device and the names.
  OnceMap<std::tuple<std::uint64_t, unsigned, std::string>, DeviceGlobals::Addresses> Lists;
};

/// A number for the variable, which is kept just behind the value in its host object. An address
/// would not do: a library that is closed and opened again may get the same one.
std::uint64_t serialOf(const falx_global_record &Variable) {
  static std::atomic<std::uint64_t> LastSerial{0};
  const std::atomic_ref Kept(static_cast<std::uint64_t *>(Variable.value)[(Variable.size + 7) / 8]);
  if (std::uint64_t Unset = 0; Kept.load() == Unset)
    Kept.compare_exchange_strong(Unset, ++LastSerial);
  return Kept.load();
}

} // namespace

Result<void *> DeviceGlobals::makeCopy(const falx_global_record &Variable, Context &Ctx,
                                       Device &Dev) {
  if (Status Usable = Dev.checkDriver(); Usable.failed())
    return Usable;
  Result<void *> Made = Usm.allocate(Ctx, &Dev, FALX_USM_DEVICE, Variable.size, Variable.alignment);
  if (Made.failed())
    return Made;
  if (!*Made)
    return Status(FALX_ERRC_MEMORY_ALLOCATION,
                  std::string(Dev.facts().name) + " has no room for a device_global of " +
                      std::to_string(Variable.size) + " bytes. Free some device memory first.");
  const Status Filled = Sched.copyNow(
      Dev, Ctx.serial(), {{*Made, FALX_USM_DEVICE, Dev.id()}, {Variable.value}, Variable.size});
  if (!Filled.failed())
    return Made;
  (void)Usm.free(*Made);
  return Status(Filled.code(), "cannot initialize a device_global: " + Filled.message());
}

Result<void *> DeviceGlobals::locate(const falx_global_record &Variable, Context &Ctx,
                                     Device &Dev) {
  return Ctx.attachment<ContextGlobals>(Usm).Copies.get(
      {serialOf(Variable), Dev.ordinal()}, [&] { return makeCopy(Variable, Ctx, Dev); });
}

Result<DeviceGlobals::Addresses> DeviceGlobals::locateAll(std::string_view Names,
                                                          const falx_module_record &Module,
                                                          Context &Ctx, Device &Dev) {
  const std::uint64_t Serial = registry::serialOf(Module);
  const auto List = [&]() -> Result<Addresses> {
    std::vector<void *> Found;
    for (const std::string_view Name : splitList(Names, ' ')) {
      const Result<falx_global_record> Variable = registry::findGlobal(Name, Serial);
      const Result<void *> Copy =
          Variable.failed() ? Variable.status() : locate(*Variable, Ctx, Dev);
      if (Copy.failed())
        return Copy.status();
      Found.push_back(*Copy);
    }
    return std::make_shared<const std::vector<void *>>(std::move(Found));
  };
  return Ctx.attachment<ContextGlobals>(Usm).Lists.get({Serial, Dev.ordinal(), std::string(Names)},
                                                       List);
}

} // namespace falx
