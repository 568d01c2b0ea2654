// Which images a device can run, and which of them is best.
#pragma once

#include "runtime/backends/Backend.h"
#include "runtime/programs/images/ImageReader.h"

#include <optional>

namespace falx {

/// Nothing if `Target` cannot run the image. Of two that it can, the higher rank is better.
std::optional<unsigned> rankImage(const ImageView &Candidate, const CodeTarget &Target);

} // namespace falx
