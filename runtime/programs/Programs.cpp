#include "runtime/programs/Programs.h"

#include "runtime/programs/Bundle.h"

namespace falx {
namespace {

KernelKey keyOf(const falx_kernel_record &Record, const Device &Where, Digest Values = {}) {
  const registry::Site Definition = registry::siteOf(Record);
  return {Definition.Module, Definition.Index, Where.ordinal(), Values};
}

/// Always the record's own code: another library's kernel of the same name may differ.
[[gnu::cold]] Result<const SharedKernel *> loadInto(KernelTable &Table, Loader &Code,
                                                    const falx_kernel_record &Record, Device &Where,
                                                    const Constants &Values, Digest Hash) {
  const Result<const KernelIdentity *> Kernel = registry::identify(Record);
  if (Kernel.failed())
    return Kernel.status();
  Result<SharedKernel> Loaded = Code.load(**Kernel, registry::siteOf(Record), Where, Values);
  if (Loaded.failed())
    return Loaded.status();
  return Table.insert(keyOf(Record, Where, Hash), std::move(*Loaded));
}

[[gnu::cold]] Result<const SharedKernel *> loadThrough(Bundle &Given, KernelTable &Table,
                                                       Loader &Code,
                                                       const falx_kernel_record &Record,
                                                       Device &Where) {
  const Result<const KernelIdentity *> Kernel = registry::identify(Record);
  if (Kernel.failed())
    return Kernel.status();
  const Bundle::SharedConstants Values = Given.constantsOf(**Kernel);
  if (!Values || !Given.contains(&Where))
    return Status(FALX_ERRC_KERNEL_NOT_SUPPORTED,
                  "the bundle given to use_kernel_bundle does not hold kernel '" +
                      (*Kernel)->name() + "' for " + Where.facts().name +
                      "; pass that kernel and that device to get_kernel_bundle");

  // The context remembers it too, for the next bundle with the same values.
  const Digest Hash = digestOf(*Values);
  const SharedKernel *Found = Table.find(keyOf(Record, Where, Hash));
  const Result<const SharedKernel *> Loaded =
      Found ? Found : loadInto(Table, Code, Record, Where, *Values, Hash);
  if (Loaded.failed())
    return Loaded;
  return Given.launched().insert(keyOf(Record, Where), **Loaded);
}

Result<const LoadedKernel *> entryOf(const Result<const SharedKernel *> &Loaded) {
  if (Loaded.failed())
    return Loaded.status();
  return (*Loaded)->get();
}

} // namespace

Programs::Programs()
    : Programs(std::make_unique<Builder>(installedJit(), DiskCache::fromEnvironment())) {}
Programs::Programs(std::unique_ptr<Builder> Source)
    : Code(std::make_unique<Loader>(std::move(Source))) {}
Programs::~Programs() = default;

Result<const LoadedKernel *> Programs::kernelFor(const falx_kernel_command &Command, Device &Where,
                                                 Context &Within) {
  const falx_kernel_record &Record = *Command.record;
  KernelTable &Table = *Within.programs().Kernels;

  if (Command.bundle) {
    Bundle &Given = unwrap(Command.bundle);
    if (&Given.context() != &Within)
      return Status(FALX_ERRC_INVALID, "the bundle given to use_kernel_bundle belongs to another "
                                       "context; get it for the queue's context");
    if (const SharedKernel *Found = Given.launched().find(keyOf(Record, Where)))
      return Found->get();
    return entryOf(loadThrough(Given, Table, *Code, Record, Where));
  }

  const std::span Values(Command.constants, Command.constant_count);
  const Digest Hash = digestOf(Values);
  if (const SharedKernel *Found = Table.find(keyOf(Record, Where, Hash)))
    return Found->get();
  return entryOf(loadInto(Table, *Code, Record, Where, copyOf(Values), Hash));
}

Status Programs::clear(Context &Within) { return Code->unload(Within.programs().Kernels->take()); }

ContextPrograms::ContextPrograms() : Kernels(std::make_unique<KernelTable>()) {}
ContextPrograms::~ContextPrograms() = default;

} // namespace falx
