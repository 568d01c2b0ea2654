#include "tools/falx-inspect/Catalogue.h"

#include "runtime/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Object/OffloadBinary.h"

using namespace llvm;
using namespace llvm::object;

namespace falx::inspect {

bool Kernel::has(std::string_view Arch) const {
  return any_of(Targets, [&](const Code &Each) { return Each.Holder->view().Arch == Arch; });
}

Expected<Catalogue> Catalogue::read(StringRef Path) {
  const auto Bytes = MemoryBuffer::getFile(Path);
  if (!Bytes)
    return createFileError(Path, Bytes.getError());
  Catalogue Found;
  if (Error Problem = Found.readBinary(**Bytes))
    return createFileError(Path, std::move(Problem));
  return Found;
}

Error Catalogue::readBinary(MemoryBufferRef Bytes) {
  const file_magic Kind = identify_magic(Bytes.getBuffer());
  if (Kind == file_magic::bitcode)
    return createStringError("an object built with -flto is not read; inspect the linked program");
  if (Kind == file_magic::archive) {
    auto Members = Archive::create(Bytes);
    if (!Members)
      return Members.takeError();
    Error Broken = Error::success();
    for (const Archive::Child &Member : (*Members)->children(Broken)) {
      Expected<MemoryBufferRef> Contents = Member.getMemoryBufferRef();
      if (Error Problem = Contents ? readBinary(*Contents) : Contents.takeError())
        return joinErrors(std::move(Problem), std::move(Broken));
    }
    return Broken;
  }

  auto File = ObjectFile::createObjectFile(Bytes);
  if (!File)
    return File.takeError();
  for (const SectionRef &Section : (*File)->sections()) {
    if (expectedToOptional(Section.getName()) != ".falx.images")
      continue;
    Expected<StringRef> Contents = Section.getContents();
    if (Error Problem = Contents ? readSection(*Contents) : Contents.takeError())
      return Problem;
  }
  return Error::success();
}

/// Each translation unit has its kernel IR and then its other images, with zeros between them.
Error Catalogue::readSection(StringRef Bytes) {
  while (!(Bytes = Bytes.ltrim('\0')).empty()) {
    OffloadBinary::Header Head{};
    copy(Bytes.take_front(sizeof Head), reinterpret_cast<char *>(&Head));
    const Result<SharedImage> Next = Image::verify(Bytes.take_front(Head.Size).str());
    if (Next.failed())
      return createStringError(Next.status().message());
    if ((*Next)->view().Triple == format::KernelIrTriple)
      addKernelIr(*Next);
    else
      addCode(*Next);
    Bytes = Bytes.drop_front(Head.Size);
  }
  return Error::success();
}

void Catalogue::addKernelIr(const SharedImage &Ir) {
  if (!Ir->view().Exports.empty())
    Providers.push_back(Ir);
  StringRef Location, Locations = Ir->view().Locations;
  for (const std::string_view Symbol : splitList(Ir->view().Kernels, '\n')) {
    std::tie(Location, Locations) = Locations.split('\n');
    // A kernel in a header is in every file that launches it.
    const auto Known = Latest.find(Symbol);
    if (Known != Latest.end() && Kernels[Known->second].Location == Location)
      continue;
    Latest[std::string(Symbol)] = Kernels.size();
    Kernels.push_back({std::string(Symbol), readableName(Symbol), Location.str(), Ir, {}, {}});
  }
}

void Catalogue::addCode(const SharedImage &Holder) {
  for (const std::string_view Line : splitList(Holder->view().Kernels, '\n')) {
    const std::string_view Symbol = Line.substr(0, Line.find(' '));
    const auto Known = Latest.find(Symbol);
    const std::optional<format::KernelFacts> Facts = findFacts(Line, Symbol);
    if (Known != Latest.end() && Facts && !Kernels[Known->second].has(Holder->view().Arch))
      Kernels[Known->second].Targets.push_back({Holder, *Facts});
  }
}

void Catalogue::keepMatching(StringRef Text) {
  Latest.clear();
  erase_if(Kernels, [&](const Kernel &K) {
    return !StringRef(K.Name + '\n' + K.Symbol + '\n' + K.Location).contains(Text);
  });
}

void Catalogue::addTarget(const compiler::Target &For) {
  for (Kernel &K : Kernels) {
    if (K.has(For.Arch))
      continue;
    compiler::Request Work{{K.Ir->view().Payload}, {K.Symbol}, {}, For};
    for (const SharedImage &Provider : Providers)
      if (Provider != K.Ir && !K.Ir->view().Imports.empty())
        Work.Modules.push_back(Provider->view().Payload);
    Expected<compiler::Image> Built = compiler::compile(Work);
    if (!Built) {
      K.Problems.push_back(For.Arch + ": " + toString(Built.takeError()));
      continue;
    }
    const SharedImage Holder = *Image::verify(std::move(Built->Bytes));
    K.Targets.push_back({Holder, *findFacts(Holder->view().Kernels, K.Symbol), false});
  }
}

} // namespace falx::inspect
