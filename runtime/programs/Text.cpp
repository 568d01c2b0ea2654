#include "runtime/programs/Text.h"

#include "format/Image.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace falx {

std::vector<std::string_view> splitList(std::string_view List, char Separator) {
  std::vector<std::string_view> Items;
  for (std::size_t Start = 0; Start < List.size();) {
    const std::size_t End = std::min(List.find(Separator, Start), List.size());
    if (End != Start)
      Items.push_back(List.substr(Start, End - Start));
    Start = End + 1;
  }
  return Items;
}

bool listContains(std::string_view List, char Separator, std::string_view Item) {
  const auto Items = splitList(List, Separator);
  return std::find(Items.begin(), Items.end(), Item) != Items.end();
}

std::string readableName(std::string_view Mangled) {
  constexpr std::string_view TypeName = "_ZTS";
  if (!Mangled.starts_with(TypeName))
    return std::string(Mangled);
  const std::string Type(format::withoutSuffix(Mangled).substr(TypeName.size()));
  const std::unique_ptr<char, void (*)(void *)> Text(
      abi::__cxa_demangle(Type.c_str(), nullptr, nullptr, nullptr), std::free);
  return Text ? Text.get() : std::string(Mangled);
}

} // namespace falx
