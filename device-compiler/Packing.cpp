#include "device-compiler/Packing.h"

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

} // namespace

void packKernelIr(Image &Ir, ArrayRef<std::string> ConstantNames, ArrayRef<KernelTraits> Traits) {
  const std::string Kernels = lines(Ir.Kernels), Exports = lines(Ir.Exports),
                    Imports = lines(Ir.Imports), Constants = lines(ConstantNames);
  std::string Locations;
  for (const KernelTraits &Each : Traits)
    Locations += join(split(Each.Location, '\n'), " ") + '\n';
  Strings Entries;
  Entries[format::key::Triple] = format::KernelIrTriple;
  Entries[format::key::Arch] = "";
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

Image packTargetCode(TargetCode Code, const Target &For, ArrayRef<Kernel> Kernels) {
  Image Result;
  std::string Table, Globals;
  for (const Kernel &K : Kernels) {
    Result.Kernels.push_back(K.Traits.Name);
    Table += formatv("{} {} {} {} {} {}\n", K.Traits.Name, K.Facts.Flags, K.Facts.SubGroupSize,
                     K.Facts.StaticLocalBytes, K.Facts.PrivateBytes, K.Facts.ItemsPerThread);
    if (!K.Globals.empty())
      Globals += K.Traits.Name + ' ' + join(K.Globals, " ") + '\n';
  }
  Strings Entries;
  Entries[format::key::Triple] = For.Triple;
  Entries[format::key::Arch] = For.Arch;
  Entries[format::key::Kernels] = Table;
  if (!Globals.empty())
    Entries[format::key::Globals] = Globals;
  if (For.Triple == format::CpuTriple)
    Entries[format::key::Features] = Code.Features;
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
