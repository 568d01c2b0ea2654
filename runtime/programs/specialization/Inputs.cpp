#include "runtime/programs/specialization/Inputs.h"

#include "runtime/support/Text.h"

#include <charconv>

namespace falx {

using format::Input;

static bool isKnown(Input Of) {
  if (Of.Kind == Input::Integer || Of.Kind == Input::IsAligned)
    return Of.Size <= sizeof(std::uint64_t);
  return Of.Kind <= Input::IsSmall && Of.Offset < 3;
}

/// Each entry is the three numbers of an input, and then a value if `HasValues`.
static Assumptions parse(std::string_view Text, bool HasValues) {
  const auto Words = splitList(Text, ' ');
  const std::size_t PerEntry = HasValues ? 4 : 3;
  const auto Read = [&](std::size_t Index, auto &Number) {
    return Index < Words.size() &&
           std::from_chars(Words[Index].begin(), Words[Index].end(), Number).ec == std::errc();
  };
  Assumptions All;
  for (std::size_t At = 0; At < Words.size(); At += PerEntry) {
    auto &[Of, Value] = All.emplace_back();
    if (!Read(At, Of.Kind) || !Read(At + 1, Of.Offset) || !Read(At + 2, Of.Size) ||
        (HasValues && !Read(At + 3, Value)) || !isKnown(Of))
      return {};
  }
  return All;
}

std::vector<Input> parseInputs(std::string_view Text) {
  std::vector<Input> Inputs;
  for (const format::Assumption &Each : parse(Text, /*HasValues=*/false))
    Inputs.push_back(Each.Of);
  return Inputs;
}

Assumptions parseAssumptions(std::string_view Text) { return parse(Text, /*HasValues=*/true); }

static std::string describe(Input Of, std::uint64_t Value) {
  const std::string Offset = std::to_string(Of.Offset), Equals = " = " + std::to_string(Value);
  switch (Of.Kind) {
  case Input::GroupSize:
    return "group size " + Offset + Equals;
  case Input::Extent:
    return "extent " + Offset + Equals;
  case Input::GlobalOffset:
    return "offset " + Offset + Equals;
  case Input::IsSmall:
    return "32-bit ids";
  case Input::Integer:
    return "bytes " + Offset + " to " + std::to_string(Of.Offset + Of.Size - 1) + Equals;
  default:
    return "aligned pointer at " + Offset;
  }
}

std::string describe(const Assumptions &Assumed) {
  std::string Text;
  for (const auto &[Of, Value] : Assumed)
    Text += (Text.empty() ? "" : ", ") + describe(Of, Value);
  return Text;
}

} // namespace falx
