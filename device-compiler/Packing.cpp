#include "device-compiler/Packing.h"

#include "device-compiler/library/Embedded.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Object/OffloadBinary.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::object;

namespace falx::compiler {
namespace {

using Strings = MapVector<StringRef, StringRef>;

std::string pack(ImageKind Kind, StringRef Payload, const Strings &Entries) {
  constexpr StringLiteral BlankChecksum = "0000000000000000";
  const std::string Version = std::to_string(format::ImageVersion);

  OffloadBinary::OffloadingImage Contents{Kind, OFK_SYCL, /*Flags=*/0, Entries,
                                          MemoryBuffer::getMemBuffer(Payload, "", false)};
  Contents.StringData[format::key::Version] = Version;
  Contents.StringData[format::key::Checksum] = BlankChecksum;
  SmallString<0> Bytes = OffloadBinary::write(Contents);

  const std::string Checksum = utohexstr(xxh3_64bits(arrayRefFromStringRef(Bytes)),
                                         /*LowerCase=*/true, BlankChecksum.size());
  const auto Written = cantFail(OffloadBinary::create(MemoryBufferRef(Bytes, "")));
  copy(Checksum, Bytes.begin() + (Written->getString(format::key::Checksum).data() - Bytes.data()));
  return std::string(Bytes);
}

std::string lines(ArrayRef<std::string> Items) {
  std::string Text;
  for (const std::string &Item : Items)
    Text += Item + '\n';
  return Text;
}

std::string inputText(format::Input Of) {
  return formatv(" {0} {1} {2}", Of.Kind, Of.Offset, Of.Size);
}

std::string inputLines(ArrayRef<Kernel> Kernels) {
  std::string Text;
  for (const Kernel &K : Kernels)
    if (!K.Inputs.empty())
      Text += K.Traits.Name + join(map_range(K.Inputs, inputText), "") + '\n';
  return Text;
}

std::string assumptionText(ArrayRef<format::Assumption> Assumptions) {
  std::string Text;
  for (const auto &[Of, Value] : Assumptions)
    Text += inputText(Of) + ' ' + utostr(Value);
  return Text;
}

/// A kernel's arithmetic comes from the device library, and from how Falx and LLVM lower it.
std::string compilerFingerprint() {
  // This goes up with each change to how GPU kernels are rounded, outside the libraries.
  constexpr unsigned ArithmeticRevision = 2;
  return formatv(FALX_VERSION " " LLVM_VERSION_STRING " {0} {1:x} {2:x} {3:x}", ArithmeticRevision,
                 xxh3_64bits(library::Common), xxh3_64bits(library::Amd),
                 xxh3_64bits(library::Nvidia));
}

} // namespace

void packKernelIr(Image &Ir, ArrayRef<std::string> ConstantNames, ArrayRef<KernelTraits> Traits,
                  StringRef Arch) {
  const std::string Kernels = lines(Ir.Kernels), Exports = lines(Ir.Exports),
                    Imports = lines(Ir.Imports), Constants = lines(ConstantNames);
  std::string Locations;
  for (const KernelTraits &Each : Traits)
    Locations += join(split(Each.Location, '\n'), " ") + '\n';
  Strings Entries;
  Entries[format::key::Triple] = format::KernelIrTriple;
  Entries[format::key::Arch] = Arch;
  Entries[format::key::Kernels] = Kernels;
  Entries[format::key::Exports] = Exports;
  Entries[format::key::Imports] = Imports;
  Entries[format::key::Constants] = Constants;
  Entries[format::key::Locations] = Locations;
  static_assert(LLVM_VERSION_MAJOR == format::JitLlvmVersion);
  const std::string Llvm = std::to_string(LLVM_VERSION_MAJOR);
  Entries[format::key::Llvm] = Llvm;
  Ir.Bytes = pack(IMG_Bitcode, Ir.Payload, Entries);
}

Image packTargetCode(TargetCode Code, const Unit &Work) {
  const Target &For = Work.For;
  Image Result;
  std::string Table, Globals, Symbols;
  for (const Kernel &K : Work.Kernels) {
    Result.Kernels.push_back(K.Traits.Name);
    Table += formatv("{} {} {} {} {} {} {} {}\n", K.Traits.Name, K.Facts.Flags,
                     K.Facts.SubGroupSize, K.Facts.StaticLocalBytes, K.Facts.PrivateBytes,
                     K.Facts.ItemsPerThread, K.Facts.MergedBlocks, K.Facts.MergeAxis);
    if (!K.Globals.empty())
      Globals += K.Traits.Name + ' ' + join(K.Globals, " ") + '\n';
    if (K.Symbol != K.Traits.Name)
      Symbols += K.Traits.Name + ' ' + K.Symbol + '\n';
  }
  const std::string Compiler = compilerFingerprint(), Inputs = inputLines(Work.Kernels),
                    Assumptions = assumptionText(Work.Assumptions);
  Strings Entries;
  Entries[format::key::Triple] = For.Triple;
  Entries[format::key::Arch] = For.Arch;
  Entries[format::key::Kernels] = Table;
  if (!Globals.empty())
    Entries[format::key::Globals] = Globals;
  if (!Symbols.empty())
    Entries[format::key::Symbols] = Symbols;
  if (For.Triple == format::CpuTriple)
    Entries[format::key::Features] = Code.Features;
  else
    Entries[format::key::Compiler] = Compiler;
  if (!Inputs.empty())
    Entries[format::key::Inputs] = Inputs;
  if (!Assumptions.empty())
    Entries[format::key::Assumptions] = Assumptions;
  Result.Payload = std::move(Code.Payload);
  Result.Bytes =
      pack(For.Triple == format::NvidiaTriple ? IMG_PTX : IMG_Object, Result.Payload, Entries);
  return Result;
}

Expected<Image> unpackTargetCode(std::string Bytes) {
  auto Binary = OffloadBinary::create(MemoryBufferRef(Bytes, "image"));
  if (!Binary)
    return Binary.takeError();
  Image Result;
  Result.Payload = (*Binary)->getImage();
  for (StringRef Line : split((*Binary)->getString(format::key::Kernels), '\n'))
    if (!Line.empty())
      Result.Kernels.emplace_back(Line.split(' ').first);
  Result.Bytes = std::move(Bytes);
  return Result;
}

} // namespace falx::compiler
