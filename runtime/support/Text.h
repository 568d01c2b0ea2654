// The lists and names that images and records hold as text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace falx {

/// The pieces of `List` that are not empty.
std::vector<std::string_view> splitList(std::string_view List, char Separator);

bool listContains(std::string_view List, char Separator, std::string_view Item);

/// A mangled kernel name as the source spells it. An unnamed kernel is called after its function
/// object: "solver::step", or "lambda in main".
std::string readableName(std::string_view Mangled);

} // namespace falx
