// Finds images among the registered modules. It reads their strings and none of their code.
#pragma once

#include "runtime/backends/Backend.h"
#include "runtime/programs/images/ImageReader.h"
#include "runtime/programs/registry/Registry.h"

#include <set>

namespace falx {

/// An image that has not been verified.
struct ImagePlace {
  std::uint64_t Module = 0;
  std::uint64_t Index = 0;
  std::string Checksum;

  /// Copies and verifies it.
  Result<SharedImage> read() const;
};

struct NativeImage {
  ImagePlace Place;
  bool UsesConstants = false;
  std::size_t CodeBytes = 0;
};

/// The best image that holds the kernel, built ahead of time.
std::optional<NativeImage> findNativeImage(registry::Site Kernel, const CodeTarget &Target);

/// The kernel IR that holds the kernel and suits `Target` best. See rankKernelIr.
Result<ImagePlace> findKernelIr(registry::Site Kernel, const CodeTarget *Target);

/// The kernel IR nearest to `Module` that defines each function. One that none defines is skipped.
std::vector<ImagePlace> findDefinitions(std::set<std::string_view> Functions, std::uint64_t Module,
                                        const CodeTarget *Target);

/// "app.cpp:12", or nothing.
std::string findLocation(registry::Site Kernel);

/// "app.cpp has code for gfx90a, x86-64-v3", for messages.
std::string describeImages(registry::Site Kernel);

} // namespace falx
