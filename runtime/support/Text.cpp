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

/// Where `Wanted` first stands outside all brackets, from `Start` on.
static std::size_t findOutside(std::string_view Text, std::string_view Wanted,
                               std::size_t Start = 0) {
  int Depth = 0;
  for (std::size_t At = Start; At < Text.size(); ++At) {
    if (Depth == 0 && Text.substr(At).starts_with(Wanted))
      return At;
    Depth += int(std::string_view("<({").find(Text[At]) != std::string_view::npos) -
             int(std::string_view(">)}").find(Text[At]) != std::string_view::npos);
  }
  return std::string_view::npos;
}

/// A kernel without a name is known by the headers' wrappers around its function object.
static std::string_view withoutWrappers(std::string_view Name) {
  const std::size_t Open = Name.find('<') + 1;
  if (!Name.starts_with("sycl::detail::") || !Name.substr(0, Open).ends_with("_body<"))
    return Name;
  const std::string_view Arguments =
      Name.substr(Open, Name.find_last_not_of(' ', Name.size() - 2) + 1 - Open);
  return withoutWrappers(Arguments.substr(0, findOutside(Arguments, ",")));
}

/// Leaves out the lambdas that a type is declared in, such as a command group's.
static std::string withoutLambdas(std::string_view Name) {
  std::string Kept;
  bool IsInLambda = false;
  for (std::size_t Start = 0; Start < Name.size();) {
    const std::size_t End = std::min(findOutside(Name, "::", Start), Name.size());
    const std::string_view Scope = Name.substr(Start, End - Start);
    IsInLambda = Scope.starts_with("{lambda") || (IsInLambda && Scope.starts_with("operator()"));
    if (!IsInLambda)
      Kept.append(Kept.empty() ? "" : "::").append(Scope);
    Start = End + 2;
  }
  if (!IsInLambda)
    return Kept;
  return Kept.empty() ? "lambda" : "lambda in " + Kept;
}

std::string readableName(std::string_view Mangled) {
  constexpr std::string_view TypeName = "_ZTS";
  if (!Mangled.starts_with(TypeName))
    return std::string(Mangled);
  const std::string Type(format::withoutSuffix(Mangled).substr(TypeName.size()));
  const std::unique_ptr<char, void (*)(void *)> Text(
      abi::__cxa_demangle(Type.c_str(), nullptr, nullptr, nullptr), std::free);
  return Text ? withoutLambdas(withoutWrappers(Text.get())) : std::string(Mangled);
}

} // namespace falx
