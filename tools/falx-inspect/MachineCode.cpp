#include "tools/falx-inspect/MachineCode.h"

#include "llvm-c/Disassembler.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;
using namespace llvm::object;

namespace falx::inspect {
namespace {

struct Function {
  StringRef Name, Bytes;
  SectionedAddress Start;
};

Expected<ELF64LEObjectFile> open(const ImageView &Holder) {
  return ELF64LEObjectFile::create(MemoryBufferRef(Holder.Payload, "image"));
}

/// The entry, and the functions that a CPU kernel keeps beside it as "entry.part".
std::vector<Function> functionsOf(const ELF64LEObjectFile &File, StringRef Entry) {
  std::vector<Function> Found;
  for (const ELFSymbolRef Symbol : File.symbols()) {
    const StringRef Name = expectedToOptional(Symbol.getName()).value_or("");
    const auto Section = expectedToOptional(Symbol.getSection());
    if (Symbol.getELFType() != ELF::STT_FUNC || Name.split('.').first != Entry || !Section ||
        *Section == File.section_end())
      continue;
    const uint64_t Address = expectedToOptional(Symbol.getAddress()).value_or(0);
    const StringRef Text = expectedToOptional((*Section)->getContents()).value_or("");
    Found.push_back({Name,
                     Text.substr(Address - (*Section)->getAddress(), Symbol.getSize()),
                     {Address, (*Section)->getIndex()}});
  }
  return Found;
}

Expected<StringRef> metadataNote(const ELFFile<ELF64LE> &File) {
  auto Sections = File.sections();
  if (!Sections)
    return Sections.takeError();
  StringRef Found;
  for (const ELF64LE::Shdr &Section : *Sections) {
    if (Section.sh_type != ELF::SHT_NOTE)
      continue;
    Error Problem = Error::success();
    for (const ELF64LE::Note &Note : File.notes(Section, Problem))
      if (Note.getType() == ELF::NT_AMDGPU_METADATA)
        Found = Note.getDescAsStringRef(Section.sh_addralign);
    if (Problem)
      return Problem;
  }
  return Found;
}

std::string ptxEntry(StringRef Module, StringRef Symbol) {
  const StringRef Entry = Module.substr(Module.find((".entry " + Symbol + "(").str()));
  return (Entry.split("\n}\n").first + "\n}\n").str();
}

void writeInstructions(raw_ostream &Out, const Function &F, LLVMDisasmContextRef Decoder,
                       DWARFContext &Debug) {
  Out << F.Name << ":\n";
  std::string LastLine;
  for (uint64_t Offset = 0, Size = 0; Offset < F.Bytes.size(); Offset += Size) {
    const uint64_t Address = F.Start.Address + Offset;
    const auto Source = Debug.getLineInfoForAddress({Address, F.Start.SectionIndex});
    if (Source && Source->Line != 0) {
      const std::string Line = formatv("; {}:{}\n", Source->FileName, Source->Line);
      if (std::exchange(LastLine, Line) != Line)
        Out << Line;
    }
    char Text[256];
    Size = LLVMDisasmInstruction(Decoder, const_cast<uint8_t *>(F.Bytes.bytes_begin()) + Offset,
                                 F.Bytes.size() - Offset, Address, Text, sizeof Text);
    Out << formatv("{0,8:x-}:{1}\n", Address, Size ? Text : "\t<unknown>");
    Size = std::max<uint64_t>(Size, 1);
  }
}

} // namespace

Expected<Registers> readRegisters(const ImageView &CodeObject, StringRef Symbol) {
  auto File = open(CodeObject);
  if (!File)
    return File.takeError();
  Expected<StringRef> Note = metadataNote(File->getELFFile());
  if (!Note)
    return Note.takeError();
  msgpack::Document Metadata;
  Metadata.readFromBlob(*Note, /*Multi=*/false);
  constexpr bool Convert = true;
  for (auto &Entry : Metadata.getRoot().getMap(Convert)["amdhsa.kernels"].getArray(Convert)) {
    msgpack::MapDocNode &Fields = Entry.getMap(Convert);
    if (Fields[".name"].getKind() != msgpack::Type::String || Fields[".name"].getString() != Symbol)
      continue;
    const auto Number = [&](StringRef Key) -> unsigned {
      return Fields[Key].getKind() == msgpack::Type::UInt ? Fields[Key].getUInt() : 0;
    };
    return Registers{Number(".vgpr_count"),
                     Number(".agpr_count"),
                     Number(".sgpr_count"),
                     Number(".vgpr_spill_count"),
                     Number(".sgpr_spill_count"),
                     std::max(Number(".max_flat_workgroup_size"), 1U),
                     !Fields[".reqd_workgroup_size"].isEmpty()};
  }
  return createStringError("a code object has no metadata for " + Symbol);
}

Expected<uint64_t> codeBytes(const ImageView &Holder, StringRef Symbol) {
  auto File = open(Holder);
  if (!File)
    return File.takeError();
  uint64_t Bytes = 0;
  for (const Function &F : functionsOf(*File, Symbol))
    Bytes += F.Bytes.size();
  return Bytes;
}

Expected<std::unique_ptr<MCSubtargetInfo>> processorOf(const Code &Compiled) {
  const ImageView &Holder = Compiled.Holder->view();
  const Triple Parsed{StringRef(Holder.Triple)};
  const StringRef Name = StringRef(Holder.Arch).split(':').first;
  std::string Message;
  const Target *Found = TargetRegistry::lookupTarget(Parsed, Message);
  if (!Found)
    return createStringError(Message);
  // Before gfx10 a wave has 64 lanes, whatever the sub-group's size.
  const bool ChoosesWave = Parsed.isAMDGCN() && AMDGPU::getIsaVersion(Name).Major >= 10;
  const std::string Features =
      ChoosesWave ? "+wavefrontsize" + utostr(Compiled.Facts.SubGroupSize) : "";
  return std::unique_ptr<MCSubtargetInfo>(Found->createMCSubtargetInfo(Parsed, Name, Features));
}

Expected<std::string> disassemble(const Code &Compiled, StringRef Symbol) {
  const ImageView &Holder = Compiled.Holder->view();
  if (Holder.Triple == format::NvidiaTriple)
    return ptxEntry(Holder.Payload, Symbol);
  auto Processor = processorOf(Compiled);
  if (!Processor)
    return Processor.takeError();
  auto File = open(Holder);
  if (!File)
    return File.takeError();
  const LLVMDisasmContextRef Decoder = LLVMCreateDisasmCPUFeatures(
      std::string(Holder.Triple).c_str(), (*Processor)->getCPU().str().c_str(),
      (*Processor)->getFeatureString().str().c_str(), nullptr, 0, nullptr, nullptr);
  if (!Decoder)
    return createStringError("this build of LLVM cannot disassemble for " + Twine(Holder.Arch));
  const scope_exit Dispose([&] { LLVMDisasmDispose(Decoder); });

  const std::unique_ptr<DWARFContext> Debug = DWARFContext::create(*File);
  std::string Text;
  raw_string_ostream Out(Text);
  for (const Function &F : functionsOf(*File, Symbol))
    writeInstructions(Out, F, Decoder, *Debug);
  return Text;
}

} // namespace falx::inspect
