// Which images a device can run, and which of them is best.
#pragma once

#include "runtime/backends/Backend.h"
#include "runtime/programs/images/ImageReader.h"

#include <optional>

namespace falx {

/// Nothing if `Target` cannot run the image. Of two that it can, the higher rank is better.
std::optional<unsigned> rankImage(const ImageView &Candidate, const CodeTarget &Target);

/// The same for kernel IR. What was made for a GPU suits the devices that its code would, and
/// better than the portable IR. Without a target any suits, and the portable IR best.
std::optional<unsigned> rankKernelIr(const ImageView &Candidate, const CodeTarget *Target);

} // namespace falx
