#include "runtime/programs/loading/Loader.h"

#include "runtime/devices/Device.h"
#include "runtime/support/RuntimeCall.h"
#include "runtime/trace/Tracer.h"

#include <algorithm>

namespace falx {

static std::string atLocation(registry::Site Kernel) {
  const std::string Location = findLocation(Kernel);
  return Location.empty() ? "" : " at " + Location;
}

/// One image, loaded on one device.
class Program {
public:
  /// `Assembled`, unless it is empty, stands in for the payload.
  static Result<std::shared_ptr<Program>> load(const Image &Code, Device &Dev, Tracer *Trace,
                                               std::string_view Assembled = {}) {
    const TraceScope Loading(Trace, "build", "load", Code.view().Arch);
    const Result<ModuleId> Module =
        Dev.backend().loadModule(Dev.id(), Assembled.empty() ? Code.view().Payload : Assembled);
    if (Module.failed())
      return Module.status();
    return std::make_shared<Program>(Dev.backend(), *Module, Code.view());
  }

  Program(Backend &TheBackend, ModuleId Module, const ImageView &View)
      : TheBackend(TheBackend), Module(Module), KernelList(View.Kernels), GlobalList(View.Globals),
        InputList(View.Inputs), SymbolList(View.Symbols), Arch(View.Arch), Checksum(View.Checksum),
        Compiler(View.Compiler) {}
  ~Program() { (void)TheBackend.unloadModule(Module); }

  Result<const KernelCode *> find(const KernelOrigin &Origin) {
    const std::string &Symbol = Origin.Identity->Traits.Symbol;
    const auto Found = Kernels.get(Symbol, [&]() -> Result<std::shared_ptr<KernelCode>> {
      const auto Facts = findFacts(KernelList, Symbol);
      if (!Facts)
        return Status(FALX_ERRC_BUILD, "its image does not list it; compile the file again");
      const std::string EntrySymbol(findEntrySymbol(SymbolList, Symbol));
      Result<LoadedKernel> Entry = TheBackend.findKernel(Module, EntrySymbol.c_str(), *Facts);
      if (Entry.failed())
        return Entry.status();
      Entry->Globals = findLine(GlobalList, Symbol);
      return std::make_shared<KernelCode>(
          KernelCode{*Entry, Origin, Arch, Checksum, Compiler, findLine(InputList, Symbol)});
    });
    if (Found.failed())
      return Found.status();
    return Found->get();
  }

private:
  Backend &TheBackend;
  const ModuleId Module;
  const std::string KernelList, GlobalList, InputList, SymbolList, Arch, Checksum, Compiler;
  OnceMap<std::string, std::shared_ptr<KernelCode>> Kernels;
};

Result<Loader::SharedProgram> Loader::choose(std::string_view Symbol, registry::Site Definition,
                                             Device &Dev, Constants Values) {
  const CodeTarget &Target = Dev.backend().codeTarget(Dev.id());
  const std::optional<NativeImage> Native = findNativeImage(Definition, Target);
  std::optional<Result<Sources>> Ir;
  if (!Values.empty() && (!Native || Native->UsesConstants)) {
    if (Ir = Builds->gather(Definition, &Target); Ir->failed())
      return Ir->status();
    std::erase_if(Values, [&](const auto &Each) { return !(*Ir)->readsConstant(Each.first); });
  }

  if (Native && (Values.empty() || !Native->UsesConstants)) {
    Result<SharedProgram> Ready =
        Loaded.get({Dev.ordinal(), Native->Place.Checksum}, [&]() -> Result<SharedProgram> {
          const Result<SharedImage> Code = Native->Place.read();
          // A null program sends every thread that waits here on to the JIT.
          return Code.failed() ? SharedProgram() : Program::load(**Code, Dev, Trace);
        });
    if (Ready.failed() || *Ready)
      return Ready;
    // An intact copy of the image may turn up under the same checksum.
    Loaded.eraseIf([](const SharedProgram &Each) { return !Each; });
  }

  if (!Ir)
    Ir = Builds->gather(Definition, &Target);
  const Result<SharedImage> Code =
      Ir->failed() ? Ir->status() : Builds->build(**Ir, Symbol, Values, Target, Trace);
  if (Code.failed())
    return Code.status();
  return Loaded.get({Dev.ordinal(), std::string((*Code)->view().Checksum)},
                    [&] { return Program::load(**Code, Dev, Trace); });
}

Result<SharedKernel> Loader::findIn(const Result<SharedProgram> &Holder,
                                    const KernelOrigin &Origin) {
  const Result<const KernelCode *> Entry =
      Holder.failed() ? Holder.status() : (*Holder)->find(Origin);
  if (Entry.failed())
    return Entry.status();
  if (Trace)
    Trace->nameKernel(**Entry, Origin.Identity->name(), findLocation(Origin.Definition));
  return SharedKernel(*Holder, *Entry);
}

Result<SharedKernel> Loader::load(const KernelIdentity &Kernel, registry::Site Definition,
                                  Device &Dev, Constants Values) {
  if (Status Fit = Kernel.check(Dev); Fit.failed())
    return Fit;
  const TraceScope Preparing(Trace, "build", Trace ? "prepare " + Kernel.name() : "");
  const Result<SharedKernel> Entry = findIn(choose(Kernel.Traits.Symbol, Definition, Dev, Values),
                                            {&Kernel, Definition, &Dev, Values});
  if (Entry.failed())
    return Status(Entry.status().code(),
                  "cannot prepare kernel '" + Kernel.name() + "'" + atLocation(Definition) +
                      " for " + Dev.backend().codeTarget(Dev.id()).Arch + " (" +
                      describeImages(Definition) + "): " + Entry.status().message());
  return Entry;
}

/// An older GPU's PTX may be serving, and a variant must come from the same IR.
static CodeTarget targetOfVariants(const KernelCode &General) {
  CodeTarget Target = General.Dev->backend().codeTarget(General.Dev->id());
  Target.Arch = General.Arch;
  return Target;
}

SharedImage Loader::findVariant(const KernelCode &General,
                                std::span<const format::Assumption> Assumed) {
  const CodeTarget Target = targetOfVariants(General);
  const Result<Sources> Ir = Builds->gather(General.Definition, &Target);
  if (Ir.failed())
    return nullptr;
  return Builds->findBuilt(*Ir, General.Identity->Traits.Symbol, General.Values, Target, Assumed);
}

Result<SharedImage> Loader::buildVariant(const KernelCode &General,
                                         std::span<const format::Assumption> Assumed) {
  const CodeTarget Target = targetOfVariants(General);
  // A fork may come during the long compile and leave its child usable, but not during this.
  std::optional<RuntimeCall> Gathering(std::in_place);
  const Result<Sources> Ir = Builds->gather(General.Definition, &Target);
  Gathering.reset();
  if (Ir.failed())
    return Ir.status();
  return Builds->build(*Ir, General.Identity->Traits.Symbol, General.Values, Target, Trace,
                       Assumed);
}

std::string Loader::assemble(const Image &Code, Device &Dev) const {
  Backend &TheBackend = Dev.backend();
  const Digest Key = Digest()
                         .add(Code.view().Checksum)
                         .add(TheBackend.codeTarget(Dev.id()).Arch)
                         .add(Dev.facts().driver_version);
  if (std::string Kept = Builds->disk().findNote(Key); !Kept.empty())
    return Kept;
  const Result<std::string> Made = TheBackend.assemble(Dev.id(), Code.view().Payload);
  if (Made.failed() || Made->empty())
    return {};
  Builds->disk().storeNote(Key, *Made);
  return *Made;
}

Result<SharedKernel> Loader::loadVariant(const KernelCode &General, const SharedImage &Variant) {
  const RuntimeCall Loading;
  Device &Dev = *General.Dev;
  const auto Load = [&] { return Program::load(*Variant, Dev, Trace, assemble(*Variant, Dev)); };
  return findIn(Loaded.get({Dev.ordinal(), std::string(Variant->view().Checksum)}, Load), General);
}

} // namespace falx
