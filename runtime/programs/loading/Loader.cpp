#include "runtime/programs/loading/Loader.h"

#include "runtime/platform/Runtime.h"
#include "runtime/trace/Tracer.h"

#include <algorithm>

namespace falx {

static Tracer *tracerOf(const Device &Where) { return Where.platform().runtime().tracer(); }

static std::string atLocation(registry::Site Kernel) {
  const std::string Location = findLocation(Kernel);
  return Location.empty() ? "" : " at " + Location;
}

/// One image, loaded on one device.
class Program {
public:
  static Result<std::shared_ptr<Program>> load(const Image &Code, Device &Where) {
    const TraceScope Loading(tracerOf(Where), "build", "load", Code.view().Arch);
    const Result<ModuleId> Module = Where.backend().loadModule(Where.id(), Code.view().Payload);
    if (Module.failed())
      return Module.status();
    return std::make_shared<Program>(Where.backend(), *Module, Code.view());
  }

  Program(Backend &Driver, ModuleId Module, const ImageView &View)
      : Driver(Driver), Module(Module), KernelList(View.Kernels), GlobalList(View.Globals) {}
  ~Program() { (void)unload(); }

  Status unload() {
    return Module == ModuleId{} ? Status::ok() : Driver.unloadModule(std::exchange(Module, {}));
  }

  Result<const LoadedKernel *> find(const std::string &Symbol) {
    const auto Found = Kernels.get(Symbol, [&]() -> Result<std::shared_ptr<LoadedKernel>> {
      const auto Facts = findFacts(KernelList, Symbol);
      if (!Facts)
        return Status(FALX_ERRC_BUILD, "its image does not list it; compile the file again");
      Result<LoadedKernel> Entry = Driver.findKernel(Module, Symbol.c_str(), *Facts);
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
  Backend &Driver;
  ModuleId Module;
  const std::string KernelList, GlobalList;
  OnceMap<std::string, std::shared_ptr<LoadedKernel>> Kernels;
};

Result<Loader::SharedProgram> Loader::loadOnce(const SharedImage &Code, Device &Where) {
  return Loaded.get({Where.ordinal(), std::string(Code->view().Checksum)},
                    [&] { return Program::load(*Code, Where); });
}

Result<Loader::SharedProgram> Loader::choose(std::string_view Symbol, registry::Site Definition,
                                             Device &Where, Constants Values) {
  const CodeTarget &Target = Where.backend().codeTarget(Where.id());
  const std::optional<NativeImage> Native = findNativeImage(Definition, Target);
  std::optional<Result<Sources>> Ir;
  if (!Values.empty() && (!Native || Native->UsesConstants)) {
    if (Ir = Source->gather(Definition); Ir->failed())
      return Ir->status();
    std::erase_if(Values, [&](const auto &Each) { return !(*Ir)->readsConstant(Each.first); });
  }

  if (Native && (Values.empty() || !Native->UsesConstants)) {
    Result<SharedProgram> Ready =
        Loaded.get({Where.ordinal(), Native->Place.Checksum}, [&]() -> Result<SharedProgram> {
          const Result<SharedImage> Code = Native->Place.read();
          // A null program sends every thread that waits here on to the JIT.
          return Code.failed() ? SharedProgram() : Program::load(**Code, Where);
        });
    if (Ready.failed() || *Ready)
      return Ready;
    // An intact copy of the image may turn up under the same checksum.
    Loaded.eraseIf([](const SharedProgram &Each) { return !Each; });
  }

  if (!Ir)
    Ir = Source->gather(Definition);
  const Result<SharedImage> Code =
      Ir->failed() ? Ir->status() : Source->build(**Ir, Symbol, Values, Target, tracerOf(Where));
  if (Code.failed())
    return Code.status();
  return loadOnce(*Code, Where);
}

Result<SharedKernel> Loader::load(const KernelIdentity &Kernel, registry::Site Definition,
                                  Device &Where, Constants Values) {
  if (Status Fit = Kernel.check(Where); Fit.failed())
    return Fit;
  Tracer *const Trace = tracerOf(Where);
  const TraceScope Preparing(Trace, "build", Trace ? "prepare " + Kernel.name() : "");
  const std::string &Symbol = Kernel.Traits.Symbol;
  const Result<SharedProgram> Holder = choose(Symbol, Definition, Where, std::move(Values));
  const Result<const LoadedKernel *> Entry =
      Holder.failed() ? Holder.status() : (*Holder)->find(Symbol);
  if (Entry.failed())
    return Status(Entry.status().code(),
                  "cannot prepare kernel '" + Kernel.name() + "'" + atLocation(Definition) +
                      " for " + Where.backend().codeTarget(Where.id()).Arch + " (" +
                      describeImages(Definition) + "): " + Entry.status().message());
  if (Trace)
    Trace->nameKernel(**Entry, Kernel.name(), findLocation(Definition));
  return SharedKernel(*Holder, *Entry);
}

Status Loader::unload(std::vector<SharedKernel> Kernels) {
  const std::set<std::weak_ptr<const void>, std::owner_less<>> Candidates(Kernels.begin(),
                                                                          Kernels.end());
  Kernels.clear();
  std::vector<SharedProgram> Unused;
  Loaded.eraseIf([&](const SharedProgram &Each) {
    if (Each.use_count() != 1 || !Candidates.contains(Each))
      return false;
    Unused.push_back(Each);
    return true;
  });
  Source->forget();

  Status Outcome;
  for (const SharedProgram &Each : Unused)
    if (Status Unloaded = Each->unload(); Unloaded.failed())
      Outcome = std::move(Unloaded);
  return Outcome;
}

} // namespace falx
