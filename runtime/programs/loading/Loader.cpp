#include "runtime/programs/loading/Loader.h"

#include "runtime/devices/Device.h"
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
  static Result<std::shared_ptr<Program>> load(const Image &Code, Device &Dev, Tracer *Trace) {
    const TraceScope Loading(Trace, "build", "load", Code.view().Arch);
    const Result<ModuleId> Module = Dev.backend().loadModule(Dev.id(), Code.view().Payload);
    if (Module.failed())
      return Module.status();
    return std::make_shared<Program>(Dev.backend(), *Module, Code.view());
  }

  Program(Backend &TheBackend, ModuleId Module, const ImageView &View)
      : TheBackend(TheBackend), Module(Module), KernelList(View.Kernels), GlobalList(View.Globals) {
  }
  ~Program() { (void)TheBackend.unloadModule(Module); }

  Result<const LoadedKernel *> find(const std::string &Symbol) {
    const auto Found = Kernels.get(Symbol, [&]() -> Result<std::shared_ptr<LoadedKernel>> {
      const auto Facts = findFacts(KernelList, Symbol);
      if (!Facts)
        return Status(FALX_ERRC_BUILD, "its image does not list it; compile the file again");
      Result<LoadedKernel> Entry = TheBackend.findKernel(Module, Symbol.c_str(), *Facts);
      if (Entry.failed())
        return Entry.status();
      Entry->Globals = findGlobals(GlobalList, Symbol);
      return std::make_shared<LoadedKernel>(*Entry);
    });
    if (Found.failed())
      return Found.status();
    return Found->get();
  }

private:
  Backend &TheBackend;
  const ModuleId Module;
  const std::string KernelList, GlobalList;
  OnceMap<std::string, std::shared_ptr<LoadedKernel>> Kernels;
};

Result<Loader::SharedProgram> Loader::loadOnce(const SharedImage &Code, Device &Dev) {
  return Loaded.get({Dev.ordinal(), std::string(Code->view().Checksum)},
                    [&] { return Program::load(*Code, Dev, Trace); });
}

Result<Loader::SharedProgram> Loader::choose(std::string_view Symbol, registry::Site Definition,
                                             Device &Dev, Constants Values) {
  const CodeTarget &Target = Dev.backend().codeTarget(Dev.id());
  const std::optional<NativeImage> Native = findNativeImage(Definition, Target);
  std::optional<Result<Sources>> Ir;
  if (!Values.empty() && (!Native || Native->UsesConstants)) {
    if (Ir = Builds->gather(Definition); Ir->failed())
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
    Ir = Builds->gather(Definition);
  const Result<SharedImage> Code =
      Ir->failed() ? Ir->status() : Builds->build(**Ir, Symbol, Values, Target, Trace);
  if (Code.failed())
    return Code.status();
  return loadOnce(*Code, Dev);
}

Result<SharedKernel> Loader::load(const KernelIdentity &Kernel, registry::Site Definition,
                                  Device &Dev, Constants Values) {
  if (Status Fit = Kernel.check(Dev); Fit.failed())
    return Fit;
  const TraceScope Preparing(Trace, "build", Trace ? "prepare " + Kernel.name() : "");
  const std::string &Symbol = Kernel.Traits.Symbol;
  const Result<SharedProgram> Holder = choose(Symbol, Definition, Dev, std::move(Values));
  const Result<const LoadedKernel *> Entry =
      Holder.failed() ? Holder.status() : (*Holder)->find(Symbol);
  if (Entry.failed())
    return Status(Entry.status().code(),
                  "cannot prepare kernel '" + Kernel.name() + "'" + atLocation(Definition) +
                      " for " + Dev.backend().codeTarget(Dev.id()).Arch + " (" +
                      describeImages(Definition) + "): " + Entry.status().message());
  if (Trace)
    Trace->nameKernel(**Entry, Kernel.name(), findLocation(Definition));
  return SharedKernel(*Holder, *Entry);
}

} // namespace falx
