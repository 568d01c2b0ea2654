#include "device-compiler/amd/CodeObject.h"

#include "device-compiler/Passes.h"
#include "device-compiler/SharedObject.h"

#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <map>

using namespace llvm;

namespace falx::compiler::amd {
namespace {

/// A SIMD of CDNA 2 and later.
constexpr unsigned VectorRegisters = 512, RegisterGranule = 8, MaxWaves = 8;

/// The result is not linked yet.
Expected<CodeObject> emitObject(Module &M, TargetMachine &Machine) {
  CodeObject Made;
  if (Error Problem = emit(M, Machine, OutputKind::Object).moveInto(Made.Bytes))
    return Problem;
  auto File = object::ObjectFile::createObjectFile(MemoryBufferRef(Made.Bytes, "code object"));
  if (!File)
    return File.takeError();
  for (const object::SymbolRef &Symbol : (*File)->symbols()) {
    StringRef Name = cantFail(Symbol.getName());
    if (!Name.consume_back(".kd"))
      continue;
    const object::SectionRef Section = *cantFail(Symbol.getSection());
    const uint64_t Offset = cantFail(Symbol.getAddress()) - Section.getAddress();
    memcpy(&Made.Descriptors[Name], cantFail(Section.getContents()).data() + Offset,
           sizeof(amdhsa::kernel_descriptor_t));
  }
  return Made;
}

/// The kernels that one granule of registers less would give more waves, and how many.
std::map<StringRef, unsigned> findNearMisses(const CodeObject &Code) {
  std::map<StringRef, unsigned> Found;
  for (const auto &[Name, Descriptor] : Code.Descriptors) {
    const unsigned Fewer =
        RegisterGranule * AMDHSA_BITS_GET(Descriptor.compute_pgm_rsrc1,
                                          amdhsa::COMPUTE_PGM_RSRC1_GRANULATED_WORKITEM_VGPR_COUNT);
    if (Fewer >= VectorRegisters / MaxWaves && Descriptor.private_segment_fixed_size == 0 &&
        VectorRegisters / Fewer > VectorRegisters / (Fewer + RegisterGranule))
      Found[Name] = VectorRegisters / Fewer;
  }
  return Found;
}

Expected<CodeObject> emitWithMostWaves(Module &M, TargetMachine &Machine) {
  if (!Machine.getMCSubtargetInfo()->checkFeatures("+gfx90a-insts"))
    return emitObject(M, Machine);
  Expected<CodeObject> First = emitObject(*CloneModule(M), Machine);
  if (!First)
    return First;
  for (std::map<StringRef, unsigned> Wanted = findNearMisses(*First); !Wanted.empty();) {
    const std::unique_ptr<Module> Copy = CloneModule(M);
    for (const auto &[Name, Waves] : Wanted)
      Copy->getFunction(Name)->addFnAttr("amdgpu-waves-per-eu", std::to_string(Waves));
    Expected<CodeObject> Tighter = emitObject(*Copy, Machine);
    const auto Spills = [&](const auto &Each) {
      return Tighter->Descriptors[Each.first].private_segment_fixed_size != 0;
    };
    if (!Tighter || std::erase_if(Wanted, Spills) == 0)
      return Tighter;
  }
  return First;
}

} // namespace

Expected<CodeObject> generate(Module &M, TargetMachine &Machine) {
  Expected<CodeObject> Code = emitWithMostWaves(M, Machine);
  if (Code)
    if (Error Problem = linkSharedObject(Code->Bytes, {"--no-undefined"}).moveInto(Code->Bytes))
      return Problem;
  return Code;
}

} // namespace falx::compiler::amd
