#include "runtime/programs/Programs.h"

#include "runtime/programs/Bundle.h"

namespace falx {
namespace {

/// The kernels that one context has launched.
struct ContextKernels final : ContextAttachment {
  static constexpr Slots Slot = KernelSlot;
  KernelTable Table;
};

KernelKey keyOf(const falx_kernel_record &Record, const Device &Dev, Digest Values = {}) {
  const registry::Site Definition = registry::siteOf(Record);
  return {Definition.Module, Definition.Index, Dev.ordinal(), Values};
}

/// Always the record's own code: another library's kernel of the same name may differ.
[[gnu::cold]] Result<const SharedKernel *> loadInto(KernelTable &Table, Loader &Code,
                                                    const falx_kernel_record &Record, Device &Dev,
                                                    const Constants &Values, Digest Hash) {
  const Result<const KernelIdentity *> Kernel = registry::identify(Record);
  if (Kernel.failed())
    return Kernel.status();
  Result<SharedKernel> Loaded = Code.load(**Kernel, registry::siteOf(Record), Dev, Values);
  if (Loaded.failed())
    return Loaded.status();
  return Table.insert(keyOf(Record, Dev, Hash), std::move(*Loaded));
}

[[gnu::cold]] Result<const SharedKernel *> loadThrough(Bundle &Given, KernelTable &Table,
                                                       Loader &Code,
                                                       const falx_kernel_record &Record,
                                                       Device &Dev) {
  const Result<const KernelIdentity *> Kernel = registry::identify(Record);
  if (Kernel.failed())
    return Kernel.status();
  const Bundle::SharedConstants Values = Given.constantsOf(**Kernel);
  if (!Values || !Given.contains(&Dev))
    return Status(FALX_ERRC_KERNEL_NOT_SUPPORTED,
                  "the bundle given to use_kernel_bundle does not hold kernel '" +
                      (*Kernel)->name() + "' for " + Dev.facts().name +
                      "; pass that kernel and that device to get_kernel_bundle");

  // The context remembers it too, for the next bundle with the same values.
  const Digest Hash = digestOf(*Values);
  const SharedKernel *Found = Table.find(keyOf(Record, Dev, Hash));
  const Result<const SharedKernel *> Loaded =
      Found ? Found : loadInto(Table, Code, Record, Dev, *Values, Hash);
  if (Loaded.failed())
    return Loaded;
  return Given.launched().insert(keyOf(Record, Dev), **Loaded);
}

Result<const LoadedKernel *> entryOf(const Result<const SharedKernel *> &Loaded) {
  if (Loaded.failed())
    return Loaded.status();
  return (*Loaded)->get();
}

} // namespace

Programs::Programs(Tracer *Trace)
    : Programs(std::make_unique<Builder>(installedJit(), DiskCache::fromEnvironment()), Trace) {}
Programs::Programs(std::unique_ptr<Builder> Builds, Tracer *Trace)
    : Code(std::make_unique<Loader>(std::move(Builds), Trace)) {}
Programs::~Programs() = default;

Result<const LoadedKernel *> Programs::kernelFor(const falx_kernel_command &Command, Device &Dev,
                                                 Context &Ctx) {
  const falx_kernel_record &Record = *Command.record;
  KernelTable &Table = Ctx.attachment<ContextKernels>().Table;

  if (Command.bundle) {
    Bundle &Given = unwrap(Command.bundle);
    if (&Given.context() != &Ctx)
      return Status(FALX_ERRC_INVALID, "the bundle given to use_kernel_bundle belongs to another "
                                       "context; get it for the queue's context");
    if (const SharedKernel *Found = Given.launched().find(keyOf(Record, Dev)))
      return Found->get();
    return entryOf(loadThrough(Given, Table, *Code, Record, Dev));
  }

  const std::span Values(Command.constants, Command.constant_count);
  const Digest Hash = digestOf(Values);
  if (const SharedKernel *Found = Table.find(keyOf(Record, Dev, Hash)))
    return Found->get();
  return entryOf(loadInto(Table, *Code, Record, Dev, copyOf(Values), Hash));
}

} // namespace falx
