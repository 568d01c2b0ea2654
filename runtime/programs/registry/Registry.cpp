#include "runtime/programs/registry/Registry.h"

#include "runtime/support/RuntimeCall.h"
#include "runtime/support/Text.h"

#include <dlfcn.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <map>
#include <span>
#include <unordered_map>

namespace falx::registry {
namespace {

class Module {
public:
  explicit Module(const falx_module_record &Record) : Record(Record) {}

  const falx_kernel_record *find(std::string_view Symbol) {
    if (ByName.empty())
      for (std::uint32_t I = 0; I != Record.kernel_count; ++I)
        ByName.emplace(Record.kernels[I].name, &Record.kernels[I]);
    const auto Found = ByName.find(Symbol);
    return Found == ByName.end() ? nullptr : Found->second;
  }

  /// An unnamed kernel is named after one of the SYCL library's bodies, but also answers to the
  /// type of its function object.
  const falx_kernel_record *findUnnamed(std::string_view Function) const {
    const std::uint64_t Hash = XXH3_64bits(Function.data(), Function.size());
    for (const falx_kernel_record &Each : std::span(Record.kernels, Record.kernel_count))
      if (Each.body_hash == Hash && std::string_view(Each.name).starts_with("_ZTSN4sycl6detail"))
        return &Each;
    return nullptr;
  }

  std::uint32_t requiredSubGroupSizes() {
    if (!SubGroupSizes) {
      SubGroupSizes = 0;
      for (const falx_kernel_record &Each : std::span(Record.kernels, Record.kernel_count))
        if (std::has_single_bit(Each.sub_group_size))
          *SubGroupSizes |= Each.sub_group_size;
    }
    return *SubGroupSizes;
  }

  const falx_module_record &Record;

private:
  std::optional<std::uint32_t> SubGroupSizes;
  std::unordered_map<std::string_view, const falx_kernel_record *> ByName;
};

struct State {
  std::mutex Mutex;
  std::uint64_t LastSerial = 0;
  std::map<std::uint64_t, Module> Modules;
};

/// Modules come and go before and after all static objects, so this is never destroyed.
State &state() {
  static State &Only = *new State;
  return Only;
}

KernelTraits traitsOf(const falx_kernel_record &Record) {
  return KernelTraits::of(Record, serialOf(*Record.module));
}

Status checkNameIsUnique(const falx_kernel_record &Record) {
  const std::lock_guard Lock(state().Mutex);
  for (auto &[Serial, Each] : state().Modules) {
    if (&Each.Record == Record.module || Each.Record.library != Record.module->library)
      continue;
    const falx_kernel_record *Other = Each.find(Record.name);
    if (Other && !Other->is_file_local && Other->body_hash != Record.body_hash)
      return {FALX_ERRC_KERNEL, "the name '" + readableName(Record.name) +
                                    "' is given to different kernels, in " + Record.module->source +
                                    " and in " + Each.Record.source +
                                    "; rename one, or leave it unnamed"};
  }
  return Status::ok();
}

const void *libraryBase(const void *Address) {
  Dl_info Found{};
  return dladdr(Address, &Found) ? Found.dli_fbase : nullptr;
}

} // namespace

Result<const KernelIdentity *> identify(const falx_kernel_record &Record) {
  const falx_module_record &Owner = *Record.module;
  if (Owner.version > FALX_RECORD_VERSION)
    return Status(FALX_ERRC_BUILD, std::string(Owner.source) + " has records of version " +
                                       std::to_string(Owner.version) +
                                       ", and Falx " FALX_VERSION " reads up to version " +
                                       std::to_string(FALX_RECORD_VERSION) +
                                       "; install a newer Falx runtime");
  if (serialOf(Owner) == 0)
    return Status(FALX_ERRC_KERNEL, "kernel '" + readableName(Record.name) +
                                        "' was submitted before the first constructor of " +
                                        Owner.source + " had run; submit it later");
  if (!Record.is_file_local)
    if (Status Unique = checkNameIsUnique(Record); Unique.failed())
      return Unique;
  return &KernelIdentity::intern(traitsOf(Record));
}

Result<const KernelIdentity *> findKernel(const char *Symbol) {
  std::vector<std::pair<const KernelIdentity *, const void *>> Found;
  {
    const std::lock_guard Lock(state().Mutex);
    for (auto &[Serial, Each] : state().Modules)
      if (const falx_kernel_record *Record = Each.find(Symbol))
        Found.emplace_back(&KernelIdentity::intern(traitsOf(*Record)), &Each.Record);
    if (Found.empty())
      for (const auto &[Serial, Each] : state().Modules)
        if (const falx_kernel_record *Record = Each.findUnnamed(Symbol))
          Found.emplace_back(&KernelIdentity::intern(traitsOf(*Record)), &Each.Record);
  }
  if (Found.empty())
    return Status(FALX_ERRC_RUNTIME, "no kernel is named '" + readableName(Symbol) +
                                         "'; link the file that submits it, or open its library");
  if (Found.size() > 1)
    for (const auto &[Kernel, Address] : Found)
      if (libraryBase(Address) == libraryBase(Symbol))
        return Kernel;
  return Found.front().first;
}

std::vector<const KernelIdentity *> allKernels() {
  std::vector<const KernelIdentity *> Kernels;
  const std::lock_guard Lock(state().Mutex);
  for (const auto &[Serial, Each] : state().Modules)
    for (std::uint32_t I = 0; I != Each.Record.kernel_count; ++I)
      Kernels.push_back(&KernelIdentity::intern(traitsOf(Each.Record.kernels[I])));
  return Kernels;
}

std::size_t kernelCount() {
  std::size_t Count = 0;
  const std::lock_guard Lock(state().Mutex);
  for (const auto &[Serial, Each] : state().Modules)
    Count += Each.Record.kernel_count;
  return Count;
}

std::uint32_t requiredSubGroupSizes() {
  std::uint32_t Sizes = 0;
  const std::lock_guard Lock(state().Mutex);
  for (auto &[Serial, Each] : state().Modules)
    Sizes |= Each.requiredSubGroupSizes();
  return Sizes;
}

std::optional<Site> definitionOf(const KernelIdentity &Kernel) {
  const std::lock_guard Lock(state().Mutex);
  for (auto &[Serial, Each] : state().Modules) {
    const falx_kernel_record *Record = Each.find(Kernel.Traits.Symbol);
    if (Record && traitsOf(*Record) == Kernel.Traits)
      return siteOf(*Record);
  }
  return std::nullopt;
}

Result<falx_global_record> findGlobal(std::string_view Name, std::uint64_t Module) {
  std::optional<falx_global_record> Found;
  visitOutwards(Module, [&](const falx_module_record &Each) {
    for (std::uint64_t I = 0; I != Each.global_count && !Found; ++I)
      if (Each.globals[I].name == Name)
        Found = Each.globals[I];
  });
  if (Found)
    return *Found;
  return Status(FALX_ERRC_KERNEL, "the library that holds the device_global " + std::string(Name) +
                                      " has been closed; open it again");
}

void visit(std::uint64_t Module, const Visitor &Visit) {
  const std::lock_guard Lock(state().Mutex);
  if (const auto Found = state().Modules.find(Module); Found != state().Modules.end())
    Visit(Found->second.Record);
}

void visitOutwards(std::uint64_t Module, const Visitor &Visit) {
  const std::lock_guard Lock(state().Mutex);
  const auto Found = state().Modules.find(Module);
  if (Found == state().Modules.end())
    return;
  const falx_module_record &Start = Found->second.Record;
  Visit(Start);
  for (const bool SameLibrary : {true, false})
    for (const auto &[Serial, Each] : state().Modules)
      if (Serial != Module && (Each.Record.library == Start.library) == SameLibrary)
        Visit(Each.Record);
}

} // namespace falx::registry

using namespace falx::registry;

void falx_register_module(falx_module_record *Record) {
  const falx::RuntimeCall Call;
  if (Record->version > FALX_RECORD_VERSION || Call.isRefused())
    return;
  const std::lock_guard Lock(state().Mutex);
  const std::uint64_t Serial = ++state().LastSerial;
  Record->runtime_state[0] = reinterpret_cast<void *>(Serial);
  state().Modules.try_emplace(Serial, *Record);
}

// Loaded code is a copy, so the module's kernels may still be queued or running.
void falx_unregister_module(falx_module_record *Record) {
  const falx::RuntimeCall Call;
  if (Call.isRefused())
    return;
  const std::lock_guard Lock(state().Mutex);
  state().Modules.erase(serialOf(*Record));
}
