// The flags that falx++ has and Clang has not. docs/using/flags.md lists them.
#pragma once

#include "tools/falx++/Words.h"

namespace falx::driver {

/// The arguments that Clang needs for those of falx++. `Headers` is the folder that holds sycl/.
/// Throws std::invalid_argument for one that Falx cannot honour.
Words translate(const Words &Given, const std::string &Headers);

} // namespace falx::driver
