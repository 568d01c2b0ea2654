#include "runtime/support/Text.h"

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

/// A kernel without a name is known by the headers' wrapper around its function object.
static std::string withoutWrapper(std::string_view Name) {
  constexpr std::string_view Wrapper = "_body<";
  const std::size_t Open = Name.find('<') + 1;
  if (!Name.starts_with("sycl::detail::") || !Name.substr(0, Open).ends_with(Wrapper))
    return std::string(Name);
  std::string_view Inner =
      Name.substr(Open, Name.find_last_not_of(' ', Name.size() - 2) + 1 - Open);
  const std::string_view Scope = Inner.substr(0, Inner.find("::{lambda"));
  if (Scope != Inner && std::ranges::count(Scope, '<') == std::ranges::count(Scope, '>'))
    return "lambda in " + std::string(Scope);
  if (Inner.ends_with(", 1") || Inner.ends_with(", 2") || Inner.ends_with(", 3"))
    Inner.remove_suffix(3);
  return std::string(Inner);
}

std::string readableName(std::string_view Mangled) {
  constexpr std::string_view TypeName = "_ZTS";
  if (!Mangled.starts_with(TypeName))
    return std::string(Mangled);
  const std::string Type(format::withoutSuffix(Mangled).substr(TypeName.size()));
  const std::unique_ptr<char, void (*)(void *)> Text(
      abi::__cxa_demangle(Type.c_str(), nullptr, nullptr, nullptr), std::free);
  return Text ? withoutWrapper(Text.get()) : std::string(Mangled);
}

} // namespace falx
