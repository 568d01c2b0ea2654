// The flags that falx++ has and Clang has not. docs/using/flags.md lists them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace falx::driver {

/// Appends to `Command` what Clang needs for the arguments of falx++. `Headers` is the folder of
/// sycl/. Throws
/// std::invalid_argument for one that Falx cannot honour.
void translate(const std::vector<std::string_view> &Given, const std::string &Headers,
               std::vector<std::string> &Command);

} // namespace falx::driver
