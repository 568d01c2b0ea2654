#include "runtime/programs/images/ImageReader.h"

#include "runtime/programs/images/Digest.h"
#include "runtime/support/Text.h"

#include <charconv>
#include <cstring>

namespace falx {
namespace {

// Version 1 of LLVM's offload binary. Offsets count from its start.
struct Header {
  char Magic[4];
  std::uint32_t Version;
  std::uint64_t Size, EntryOffset, EntrySize;
};
struct Entry {
  std::uint16_t ImageKind, OffloadKind;
  std::uint32_t Flags;
  std::uint64_t StringOffset, StringCount, PayloadOffset, PayloadSize;
};
struct StringEntry {
  std::uint64_t KeyOffset, ValueOffset;
};
constexpr std::string_view Magic = "\x10\xFF\x10\xAD";
constexpr std::uint32_t ContainerVersion = 1;
constexpr std::size_t ChecksumDigits = 16;

bool holds(std::string_view Bytes, std::uint64_t Offset, std::uint64_t Size) {
  return Offset <= Bytes.size() && Size <= Bytes.size() - Offset;
}

template <typename T> std::optional<T> readAt(std::string_view Bytes, std::uint64_t Offset) {
  if (!holds(Bytes, Offset, sizeof(T)))
    return std::nullopt;
  T Value;
  std::memcpy(&Value, Bytes.data() + Offset, sizeof Value);
  return Value;
}

std::optional<std::string_view> stringAt(std::string_view Bytes, std::uint64_t Offset) {
  const std::size_t End = Bytes.find('\0', Offset);
  if (End == std::string_view::npos)
    return std::nullopt;
  return Bytes.substr(Offset, End - Offset);
}

bool readNumber(std::string_view Text, std::uint32_t &Value) {
  const char *End = Text.data() + Text.size();
  const auto [Stop, Error] = std::from_chars(Text.data(), End, Value);
  return Error == std::errc() && Stop == End;
}

Status damaged(const std::string &Symptom) {
  return {FALX_ERRC_BUILD, "an image is damaged (" + Symptom + "); rebuild the file that holds it"};
}

Status tooNew(const std::string &What, std::uint32_t Found, std::uint32_t Known) {
  return {FALX_ERRC_BUILD, "an image has " + What + " version " + std::to_string(Found) +
                               ", and Falx " FALX_VERSION " reads up to version " +
                               std::to_string(Known) + "; install a newer Falx runtime"};
}

/// Keys that a later compiler adds are skipped.
Status readStrings(const Entry &Table, ImageView &View) {
  namespace key = format::key;
  std::string_view Version, Llvm;
  const std::pair<std::string_view, std::string_view *> Fields[] = {
      {key::Version, &Version},          {key::Triple, &View.Triple},
      {key::Arch, &View.Arch},           {key::Features, &View.Features},
      {key::Checksum, &View.Checksum},   {key::Kernels, &View.Kernels},
      {key::Exports, &View.Exports},     {key::Imports, &View.Imports},
      {key::Constants, &View.Constants}, {key::Locations, &View.Locations},
      {key::Globals, &View.Globals},     {key::Llvm, &Llvm},
      {key::Inputs, &View.Inputs},       {key::Assumptions, &View.Assumptions},
      {key::Compiler, &View.Compiler},   {key::Symbols, &View.Symbols}};

  for (std::uint64_t I = 0; I != Table.StringCount; ++I) {
    const auto Pair = readAt<StringEntry>(View.Bytes, Table.StringOffset + I * sizeof(StringEntry));
    const auto Key = Pair ? stringAt(View.Bytes, Pair->KeyOffset) : std::nullopt;
    const auto Value = Pair ? stringAt(View.Bytes, Pair->ValueOffset) : std::nullopt;
    if (!Key || !Value)
      return damaged("a string lies outside it");
    for (const auto &[Name, Field] : Fields)
      if (Name == *Key)
        *Field = *Value;
  }

  std::uint32_t Number = 0;
  if (!readNumber(Version, Number) || Number == 0)
    return damaged("it has no version");
  if (Number > format::ImageVersion)
    return tooNew("format", Number, format::ImageVersion);
  if (!Llvm.empty() && !readNumber(Llvm, View.LlvmVersion))
    return damaged("its LLVM version is no number");
  if (View.Checksum.size() != ChecksumDigits)
    return damaged("it has no checksum");
  return Status::ok();
}

} // namespace

Result<ImageView> ImageView::parse(std::string_view Bytes) {
  const auto Head = readAt<Header>(Bytes, 0);
  if (!Head || !Bytes.starts_with(Magic))
    return damaged("it is not an offload binary");
  if (Head->Version > ContainerVersion)
    return tooNew("container", Head->Version, ContainerVersion);
  if (Head->Size != Bytes.size())
    return damaged("it has " + std::to_string(Bytes.size()) + " bytes and should have " +
                   std::to_string(Head->Size));
  const auto Table = readAt<Entry>(Bytes, Head->EntryOffset);
  if (!Table || !holds(Bytes, Table->PayloadOffset, Table->PayloadSize))
    return damaged("its payload lies outside it");

  ImageView View;
  View.Bytes = Bytes;
  View.Payload = Bytes.substr(Table->PayloadOffset, Table->PayloadSize);
  if (Status Read = readStrings(*Table, View); Read.failed())
    return Read;
  return View;
}

std::optional<format::KernelFacts> findFacts(std::string_view Kernels, std::string_view Kernel) {
  for (const std::string_view Line : splitList(Kernels, '\n')) {
    if (Line.substr(0, Line.find(' ')) != Kernel)
      continue;
    // An older image lacks the last fields, and a newer one has more.
    format::KernelFacts Facts;
    std::uint32_t *Fields[] = {&Facts.Flags,        &Facts.SubGroupSize,   &Facts.StaticLocalBytes,
                               &Facts.PrivateBytes, &Facts.ItemsPerThread, &Facts.MergedBlocks,
                               &Facts.MergeAxis};
    const auto Numbers = splitList(Line.substr(Kernel.size()), ' ');
    for (std::size_t I = 0; I != Numbers.size() && I != std::size(Fields); ++I)
      if (!readNumber(Numbers[I], *Fields[I]))
        return std::nullopt;
    return Facts;
  }
  return std::nullopt;
}

std::string_view findLine(std::string_view Lines, std::string_view Kernel) {
  for (const std::string_view Line : splitList(Lines, '\n'))
    if (Line.starts_with(Kernel) && Line.substr(Kernel.size()).starts_with(' '))
      return Line.substr(Kernel.size() + 1);
  return {};
}

std::string_view findEntrySymbol(std::string_view Symbols, std::string_view Kernel) {
  const std::string_view Listed = findLine(Symbols, Kernel);
  return Listed.empty() ? Kernel : Listed;
}

Result<SharedImage> Image::verify(std::string Bytes) {
  const std::shared_ptr<Image> Copy(new Image(std::move(Bytes)));
  const Result<ImageView> View = ImageView::parse(Copy->Bytes);
  if (View.failed())
    return View.status();
  if (imageChecksum(View->Bytes, View->Checksum) != View->Checksum)
    return damaged("its checksum is wrong");
  Copy->View = *View;
  return SharedImage(Copy);
}

} // namespace falx
