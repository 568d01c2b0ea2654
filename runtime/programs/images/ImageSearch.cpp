#include "runtime/programs/images/ImageSearch.h"

#include "runtime/programs/images/Targets.h"
#include "runtime/support/Text.h"

#include <algorithm>

namespace falx {
namespace {

std::string_view bytesOf(const falx_image_record &Record) {
  return {reinterpret_cast<const char *>(Record.data), Record.size};
}

Status libraryClosed() {
  return {FALX_ERRC_BUILD, "a library that holds its code has been closed; open it again"};
}

/// Calls `Visit` with the place and the view of each image for the kernel's run. Returns why one
/// of them could not be read, if any.
template <typename Visitor> Status visitImages(registry::Site Kernel, Visitor Visit) {
  Status Outcome = libraryClosed();
  registry::visit(Kernel.Module, [&](const falx_module_record &Module) {
    Outcome = Status::ok();
    for (std::uint64_t I = 0; I != Module.image_count; ++I) {
      const falx_image_record &Each = Module.images[I];
      if (Kernel.Index < Each.first_kernel || Kernel.Index - Each.first_kernel >= Each.kernel_count)
        continue;
      const Result<ImageView> View = ImageView::parse(bytesOf(Each));
      if (View.failed())
        Outcome = View.status();
      else
        Visit(ImagePlace{Kernel.Module, I, std::string(View->Checksum)}, *View,
              Module.kernels[Kernel.Index].name);
    }
  });
  return Outcome;
}

} // namespace

Result<SharedImage> ImagePlace::read() const {
  std::optional<std::string> Bytes;
  registry::visit(Module,
                  [&](const falx_module_record &Owner) { Bytes = bytesOf(Owner.images[Index]); });
  if (!Bytes)
    return libraryClosed();
  return Image::verify(std::move(*Bytes));
}

std::optional<NativeImage> findNativeImage(registry::Site Kernel, const CodeTarget &Target) {
  std::optional<NativeImage> Best;
  std::optional<unsigned> BestRank;
  // The JIT stands in for an image that cannot be read.
  (void)visitImages(Kernel, [&](ImagePlace Place, const ImageView &View, const char *Symbol) {
    const std::optional<unsigned> Rank = rankImage(View, Target);
    if (Rank <= BestRank)
      return;
    if (const auto Facts = findFacts(View.Kernels, Symbol)) {
      Best = {std::move(Place), (Facts->Flags & format::UsesConstants) != 0, View.Payload.size()};
      BestRank = Rank;
    }
  });
  return Best;
}

Result<ImagePlace> findKernelIr(registry::Site Kernel, const CodeTarget *Target) {
  std::optional<ImagePlace> Found;
  std::optional<unsigned> BestRank;
  bool IsForGpusAlone = false;
  Status Read =
      visitImages(Kernel, [&](ImagePlace Place, const ImageView &View, const char *Symbol) {
        IsForGpusAlone |= View.Triple == format::KernelIrTriple && !View.Arch.empty();
        const std::optional<unsigned> Rank = rankKernelIr(View, Target);
        if (Rank > BestRank && (View.Arch.empty() || listContains(View.Kernels, '\n', Symbol))) {
          Found = std::move(Place);
          BestRank = Rank;
        }
      });
  if (Found)
    return std::move(*Found);
  if (Read.failed())
    return Read;
  if (IsForGpusAlone)
    return Status(FALX_ERRC_BUILD, "its file compiles only for the GPUs that it was built for; add "
                                   "this device to -fsycl-targets (spir64 for the CPU)");
  return Status(FALX_ERRC_BUILD, "there is no kernel IR for the JIT; compile the file again");
}

std::vector<ImagePlace> findDefinitions(std::set<std::string_view> Functions, std::uint64_t Module,
                                        const CodeTarget *Target) {
  std::vector<ImagePlace> Found;
  registry::visitOutwards(Module, [&](const falx_module_record &Each) {
    std::optional<ImageView> Best;
    std::optional<unsigned> BestRank;
    std::uint64_t BestIndex = 0;
    for (std::uint64_t I = 0; I != Each.image_count && !Functions.empty(); ++I)
      if (const Result<ImageView> View = ImageView::parse(bytesOf(Each.images[I])); !View.failed())
        if (const std::optional<unsigned> Rank = rankKernelIr(*View, Target); Rank > BestRank)
          std::tie(Best, BestRank, BestIndex) = std::tuple(*View, Rank, I);
    if (!Best)
      return;
    const std::size_t Missing = Functions.size();
    for (const std::string_view Export : splitList(Best->Exports, '\n'))
      Functions.erase(Export);
    if (Functions.size() != Missing)
      Found.push_back({registry::serialOf(Each), BestIndex, std::string(Best->Checksum)});
  });
  return Found;
}

std::string findLocation(registry::Site Kernel) {
  std::string Location;
  (void)visitImages(Kernel, [&](const ImagePlace &, const ImageView &View, const char *Symbol) {
    const auto Names = splitList(View.Kernels, '\n'), Lines = splitList(View.Locations, '\n');
    if (const auto Found = std::ranges::find(Names, Symbol);
        Found != Names.end() && Lines.size() == Names.size())
      Location = Lines[Found - Names.begin()];
  });
  return Location;
}

std::string describeImages(registry::Site Kernel) {
  std::string Source = "its file", Targets;
  registry::visit(Kernel.Module, [&](const falx_module_record &Module) { Source = Module.source; });
  (void)visitImages(Kernel, [&](const ImagePlace &, const ImageView &View, const char *) {
    if (View.Triple != format::KernelIrTriple)
      Targets.append(Targets.empty() ? "" : ", ").append(View.Arch);
  });
  return Source + " was compiled for " + (Targets.empty() ? "no device" : Targets);
}

} // namespace falx
