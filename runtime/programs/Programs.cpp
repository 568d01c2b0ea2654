#include "runtime/programs/Programs.h"

#include "runtime/programs/Bundle.h"
#include "runtime/programs/loading/SmallProgram.h"
#include "runtime/programs/specialization/Specializer.h"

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
                                                    Specializer &Variants,
                                                    const falx_kernel_record &Record, Device &Dev,
                                                    const Constants &Values, Digest Hash) {
  const Result<const KernelIdentity *> Kernel = registry::identify(Record);
  if (Kernel.failed())
    return Kernel.status();
  Result<SharedKernel> Loaded = Code.load(**Kernel, registry::siteOf(Record), Dev, Values);
  if (Loaded.failed())
    return Loaded.status();
  Variants.watch(**Loaded);
  return Table.insert(keyOf(Record, Dev, Hash), std::move(*Loaded));
}

[[gnu::cold]] Result<const SharedKernel *> loadThrough(Bundle &Given, KernelTable &Table,
                                                       Loader &Code, Specializer &Variants,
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
      Found ? Found : loadInto(Table, Code, Variants, Record, Dev, *Values, Hash);
  if (Loaded.failed())
    return Loaded;
  return Given.launched().insert(keyOf(Record, Dev), **Loaded);
}

/// Whether the device allows the command's work-group, and only the kernel's registers do not.
bool needsFitting(const falx_kernel_command &Command, const LoadedKernel &Kernel,
                  const Device &Dev) {
  const std::size_t Most = Dev.facts().max_group_size;
  if (Kernel.MaxGroupSize >= Most || Command.record->kind != FALX_KERNEL_ND_RANGE ||
      Command.record->group_size[0] != 0)
    return false;
  const auto [X, Y, Z] = Command.group_size;
  return std::max({X, Y, Z}) <= Most && X * Y * Z <= Most && X * Y * Z > Kernel.MaxGroupSize;
}

Result<const LoadedKernel *> entryOf(const Result<const SharedKernel *> &Loaded) {
  if (Loaded.failed())
    return Loaded.status();
  return (*Loaded)->get();
}

} // namespace

Programs::Programs(Tracer *Trace, Specialization Mode)
    : Programs(std::make_unique<Builder>(installedJit(), DiskCache::fromEnvironment()), Trace,
               Mode) {}
Programs::Programs(std::unique_ptr<Builder> Builds, Tracer *Trace, Specialization Mode)
    : Code(std::make_unique<Loader>(std::move(Builds), Trace)),
      Variants(std::make_unique<Specializer>(*Code, Trace, Mode)) {}
Programs::~Programs() = default;

void Programs::loadEarly(Device &Dev) {
  if (Dev.backend().facts().UsesHostMemory)
    return;
  (void)LoadedEarly.get(&Dev, [&] {
    // A kernel that cannot be loaded says why when it is launched.
    for (const auto &[Kernel, Definition] :
         kernelsOfSmallProgram(Dev.backend().codeTarget(Dev.id())))
      if (const Result<SharedKernel> Loaded = Code->load(*Kernel, Definition, Dev, {});
          !Loaded.failed())
        Variants->watch(**Loaded);
    Variants->awaitBuilds();
    return Result<bool>(true);
  });
}

void Programs::stopSpecializing() { Variants->stop(); }

Result<const LoadedKernel *> Programs::kernelFor(const falx_kernel_command &Command, Device &Dev,
                                                 Context &Ctx) {
  Result<const LoadedKernel *> General = generalKernelFor(Command, Dev, Ctx);
  if (General.failed() || !needsFitting(Command, **General, Dev))
    return General;
  const auto [X, Y, Z] = Command.group_size;
  Result<const LoadedKernel *> Fitted =
      Variants->fit(static_cast<const KernelCode &>(**General),
                    {std::uint32_t(X), std::uint32_t(Y), std::uint32_t(Z)});
  // Without the JIT, the launch is refused for the size of its work-group.
  return Fitted.failed() ? General : Fitted;
}

Result<const LoadedKernel *> Programs::generalKernelFor(const falx_kernel_command &Command,
                                                        Device &Dev, Context &Ctx) {
  const falx_kernel_record &Record = *Command.record;
  KernelTable &Table = Ctx.attachment<ContextKernels>().Table;

  if (Command.bundle) {
    Bundle &Given = unwrap(Command.bundle);
    if (&Given.context() != &Ctx)
      return Status(FALX_ERRC_INVALID, "the bundle given to use_kernel_bundle belongs to another "
                                       "context; get it for the queue's context");
    if (const SharedKernel *Found = Given.launched().find(keyOf(Record, Dev)))
      return Found->get();
    return entryOf(loadThrough(Given, Table, *Code, *Variants, Record, Dev));
  }

  const std::span Values(Command.constants, Command.constant_count);
  const Digest Hash = digestOf(Values);
  if (const SharedKernel *Found = Table.find(keyOf(Record, Dev, Hash)))
    return Found->get();
  return entryOf(loadInto(Table, *Code, *Variants, Record, Dev, copyOf(Values), Hash));
}

} // namespace falx
