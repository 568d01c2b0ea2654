// Reads the images of format/Image.h. Any bytes at all are safe to pass in.
#pragma once

#include "format/Image.h"
#include "runtime/support/Status.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace falx {

/// An image's parts, which point into its bytes. Enough to choose an image, but not to trust it.
struct ImageView {
  std::string_view Bytes, Payload;
  std::string_view Triple, Arch, Features, Checksum;
  std::string_view Kernels, Exports, Imports, Constants, Locations, Globals;
  std::string_view Inputs, Assumptions, Compiler, Symbols;
  /// See format::key::Llvm.
  std::uint32_t LlvmVersion = 22;

  /// Checks the structure and the version, and does not touch the payload.
  static Result<ImageView> parse(std::string_view Bytes);
};

/// Reads one line of ImageView::Kernels. Nothing if the list lacks the kernel.
std::optional<format::KernelFacts> findFacts(std::string_view Kernels, std::string_view Kernel);

/// What follows the kernel's name in ImageView::Globals or Inputs, if anything.
std::string_view findLine(std::string_view Lines, std::string_view Kernel);

/// The symbol of a kernel's entry, given ImageView::Symbols.
std::string_view findEntrySymbol(std::string_view Symbols, std::string_view Kernel);

/// An image whose checksum is right. It owns its bytes, so it outlives the library it came from.
class Image {
public:
  static Result<std::shared_ptr<const Image>> verify(std::string Bytes);

  Image(const Image &) = delete;
  const ImageView &view() const { return View; }

private:
  explicit Image(std::string Bytes) : Bytes(std::move(Bytes)) {}

  std::string Bytes;
  ImageView View;
};

using SharedImage = std::shared_ptr<const Image>;

} // namespace falx
