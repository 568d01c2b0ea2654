// The flags of DPC++ that need nothing of the plugin. docs/using/flags.md lists them.
#pragma once

#include "tools/falx++/Words.h"

#include <optional>

namespace falx::driver {

/// What to give Clang in place of `Flag`, which may be nothing. Has no value for a flag that is
/// not one of these.
std::optional<Words> replaceDpcppFlag(llvm::StringRef Flag);

} // namespace falx::driver
