#include "runtime/programs/jit/Builder.h"

#include "runtime/support/Text.h"
#include "runtime/trace/Tracer.h"

#include <algorithm>

namespace falx {

bool Sources::readsConstant(std::string_view Name) const {
  return std::any_of(Images.begin(), Images.end(), [&](const SharedImage &Each) {
    const std::string_view Read = Each->view().Constants;
    return Name.empty() ? !Read.empty() : listContains(Read, '\n', Name);
  });
}

Result<SharedImage> Builder::readIr(const ImagePlace &Place) {
  return IrByChecksum.get(Place.Checksum, [&] { return Place.read(); });
}

Result<Sources> Builder::gather(registry::Site Kernel, const CodeTarget *Target) {
  const Result<ImagePlace> Own = findKernelIr(Kernel, Target);
  if (Own.failed())
    return Own.status();

  Sources All;
  std::set<std::string_view> Settled; // Defined so far, or already looked for.
  for (std::vector<ImagePlace> Next{*Own}; !Next.empty();) {
    std::vector<std::string_view> Imports;
    for (const ImagePlace &Place : Next) {
      const Result<SharedImage> Ir = readIr(Place);
      if (Ir.failed())
        return Ir.status();
      const ImageView &View = All.Images.emplace_back(*Ir)->view();
      for (const std::string_view Function : splitList(View.Exports, '\n'))
        Settled.insert(Function);
      for (const std::string_view Function : splitList(View.Imports, '\n'))
        Imports.push_back(Function);
    }
    std::set<std::string_view> Wanted;
    for (const std::string_view Function : Imports)
      if (Settled.insert(Function).second)
        Wanted.insert(Function);
    Next = findDefinitions(std::move(Wanted), Kernel.Module, Target);
  }
  return All;
}

static unsigned codeObjectFor(const CodeTarget &Target) {
  return Target.NewestCodeObject ? std::min(Target.NewestCodeObject, format::CodeObjectVersion)
                                 : format::CodeObjectVersion;
}

static Result<SharedImage> compile(Jit &Compiler, const Sources &From, std::string_view Symbol,
                                   const Constants &Values, const CodeTarget &Target,
                                   std::span<const format::Assumption> Assumed) {
  std::vector<std::string_view> Modules;
  for (const SharedImage &Each : From.Images) {
    if (const unsigned Writer = Each->view().LlvmVersion; Writer > format::JitLlvmVersion)
      return Status(FALX_ERRC_BUILD, "its kernel IR was written by LLVM " + std::to_string(Writer) +
                                         ", and this JIT has LLVM " +
                                         std::to_string(format::JitLlvmVersion) +
                                         "; install a newer Falx runtime");
    Modules.push_back(Each->view().Payload);
  }
  std::vector<format::JitConstant> Folded;
  for (const auto &[Name, Bytes] : Values)
    Folded.push_back({Name, Bytes});
  Result<std::string> Output = Compiler.compile({Modules,
                                                 {&Symbol, 1},
                                                 Folded,
                                                 Target.Triple,
                                                 Target.Arch,
                                                 codeObjectFor(Target),
                                                 /*AheadOfTime=*/false,
                                                 Assumed});
  if (Output.failed())
    return Output.status();
  return Image::verify(std::move(*Output));
}

Digest Builder::keyOf(const Sources &From, std::string_view Symbol, const Constants &Values,
                      const CodeTarget &Target, std::span<const format::Assumption> Assumed) const {
  // The user's options are inside the IR.
  Digest Key = digestOf(Values);
  Key.add(Compiler->identity())
      .add(Symbol)
      .add(Target.Triple)
      .add(Target.Arch)
      .add(Target.Features)
      .add(std::to_string(codeObjectFor(Target)));
  for (const SharedImage &Each : From.Images)
    Key.add(Each->view().Checksum);
  for (const auto &[Of, Value] : Assumed)
    for (const std::uint64_t Number :
         std::initializer_list<std::uint64_t>{Of.Kind, Of.Offset, Of.Size, Value})
      Key.add(std::to_string(Number));
  return Key;
}

Result<SharedImage> Builder::build(const Sources &From, std::string_view Symbol,
                                   const Constants &Values, const CodeTarget &Target, Tracer *Trace,
                                   std::span<const format::Assumption> Assumed) {
  const Digest Key = keyOf(From, Symbol, Values, Target, Assumed);
  return Built.get(Key, [&]() -> Result<SharedImage> {
    if (SharedImage Kept = Disk.find(Key))
      return Kept;
    const TraceScope Compiling(Trace, "build", "compile", Target.Arch);
    Result<SharedImage> Fresh = compile(*Compiler, From, Symbol, Values, Target, Assumed);
    if (!Fresh.failed())
      Disk.store(Key, **Fresh);
    return Fresh;
  });
}

} // namespace falx
