#include "runtime/log/Formatting.h"

#include <algorithm>
#include <bit>
#include <cstdio>

namespace falx {
namespace {

/// Bounds the memory that a stray width or precision can take.
constexpr int MaxField = 1 << 16;

template <typename... Args> void append(std::string &Out, const std::string &Spec, Args... Values) {
  const int Length = std::snprintf(nullptr, 0, Spec.c_str(), Values...);
  if (Length <= 0)
    return;
  const std::size_t End = Out.size();
  Out.resize(End + Length);
  std::snprintf(Out.data() + End, Length + 1, Spec.c_str(), Values...);
}

int fieldSize(std::uint64_t Bits) { return std::clamp(int(Bits), -MaxField, MaxField); }

unsigned long long truncated(std::uint64_t Bits, int Width) {
  return Bits << (64 - Width) >> (64 - Width);
}

long long extended(std::uint64_t Bits, int Width) {
  return std::int64_t(Bits << (64 - Width)) >> (64 - Width);
}

bool isOneOf(char Letter, std::string_view Letters) { return Letters.find(Letter) != Letters.npos; }

/// Reads one printf call's format and arguments from front to back.
class FormatReader {
public:
  FormatReader(std::string_view Format, std::span<const LoggedValue> Arguments)
      : Rest(Format), Arguments(Arguments) {}

  void appendTo(std::string &Out) {
    while (!Rest.empty()) {
      Out += take(Rest.find('%'));
      const std::string_view Start = Rest;
      if (!Rest.empty() && !convert(Out))
        Out += Start.substr(0, Start.size() - Rest.size());
    }
  }

private:
  std::string_view take(std::size_t Count) {
    const std::string_view Taken = Rest.substr(0, Count);
    Rest.remove_prefix(Taken.size());
    return Taken;
  }
  std::string_view takeAll(std::string_view Letters) {
    return take(Rest.find_first_not_of(Letters));
  }

  const LoggedValue *nextArgument() {
    return Used < Arguments.size() ? &Arguments[Used++] : nullptr;
  }

  /// A width or a precision.
  int takeSize() {
    if (Rest.starts_with('*')) {
      take(1);
      const LoggedValue *Size = nextArgument();
      return Size ? fieldSize(Size->Bits) : 0;
    }
    int Size = 0;
    for (char Digit : takeAll("0123456789"))
      Size = std::min(Size * 10 + (Digit - '0'), MaxField);
    return Size;
  }

  /// Consumes one conversion. The C library sees only specifications that are rebuilt here.
  bool convert(std::string &Out) {
    take(1);
    const std::string Spec = "%" + std::string(takeAll("-+ #0")) + "*.*";
    const int Width = takeSize();
    const int Precision = Rest.starts_with('.') ? (take(1), takeSize()) : -1;
    const std::string_view Length = takeAll("hlLjzt");
    const int Bits = Length.empty() ? 32 : Length == "hh" ? 8 : Length == "h" ? 16 : 64;
    if (Rest.empty())
      return false;
    const char Letter = take(1).front();
    if (Letter == '%') {
      Out += '%';
      return true;
    }

    const LoggedValue *Value = nextArgument();
    if (!Value || (Value->Kind == FALX_LOG_TEXT) != (Letter == 's') ||
        (Value->Kind == FALX_LOG_REAL) != isOneOf(Letter, "aAeEfFgG"))
      return false;
    if (Value->Kind == FALX_LOG_TEXT)
      append(Out, Spec + Letter, Width, Precision, std::string(Value->Text).c_str());
    else if (Value->Kind == FALX_LOG_REAL)
      append(Out, Spec + Letter, Width, Precision, std::bit_cast<double>(Value->Bits));
    else if (isOneOf(Letter, "di"))
      append(Out, Spec + "lld", Width, Precision, extended(Value->Bits, Bits));
    else if (isOneOf(Letter, "ouxX"))
      append(Out, Spec + "ll" + Letter, Width, Precision, truncated(Value->Bits, Bits));
    else if (Letter == 'c')
      append(Out, Spec + Letter, Width, -1, int(Value->Bits));
    else if (Letter == 'p')
      append(Out, Spec + Letter, Width, -1, std::bit_cast<void *>(Value->Bits));
    else
      return false;
    return true;
  }

  std::string_view Rest;
  std::span<const LoggedValue> Arguments;
  std::size_t Used = 0;
};

} // namespace

void appendFormatted(std::string_view Format, std::span<const LoggedValue> Arguments,
                     std::string &Out) {
  FormatReader(Format, Arguments).appendTo(Out);
}

void StreamStyle::appendInteger(const LoggedValue &Value, std::string &Out) const {
  if (Base == 'd' && Value.Kind != FALX_LOG_UNSIGNED)
    return append(Out, ShowsSign ? "%+*lld" : "%*lld", Width, extended(Value.Bits, 64));
  const int Bits = Value.Kind == FALX_LOG_INT16 ? 16 : Value.Kind == FALX_LOG_INT32 ? 32 : 64;
  const std::string Spec = ShowsBase && Base != 'd' ? "%#*ll" : "%*ll";
  append(Out, Spec + (Base == 'd' ? 'u' : Base), Width, truncated(Value.Bits, Bits));
}

void StreamStyle::appendReal(double Value, std::string &Out) const {
  const std::string Spec = ShowsSign ? "%+*.*" : "%*.*";
  append(Out, Spec + Notation, Width, Notation == 'a' ? -1 : Precision, Value);
}

void StreamStyle::apply(const LoggedValue &Value, std::string &Out) {
  const falx_log_kind Kind = Value.Kind;
  switch (Kind) {
  case FALX_LOG_INT16:
  case FALX_LOG_INT32:
  case FALX_LOG_INT64:
  case FALX_LOG_UNSIGNED:
    return appendInteger(Value, Out);
  case FALX_LOG_REAL:
    return appendReal(std::bit_cast<double>(Value.Bits), Out);
  case FALX_LOG_BOOLEAN:
    return append(Out, "%*s", Width, Value.Bits ? "true" : "false");
  case FALX_LOG_POINTER:
    return append(Out, "0x%llx", truncated(Value.Bits, 64));
  case FALX_LOG_CHARACTER:
    return Out.push_back(char(Value.Bits));
  case FALX_LOG_ENDL:
    return Out.push_back('\n');
  case FALX_LOG_TEXT:
    Out += Value.Text;
    break;
  case FALX_LOG_PRECISION:
    Precision = fieldSize(Value.Bits);
    break;
  case FALX_LOG_WIDTH:
    Width = std::max(fieldSize(Value.Bits), 0);
    break;
  case FALX_LOG_DEC:
  case FALX_LOG_HEX:
  case FALX_LOG_OCT:
    Base = "dxo"[Kind - FALX_LOG_DEC];
    break;
  case FALX_LOG_FIXED:
  case FALX_LOG_SCIENTIFIC:
  case FALX_LOG_HEXFLOAT:
  case FALX_LOG_DEFAULTFLOAT:
    Notation = "feag"[Kind - FALX_LOG_FIXED];
    break;
  case FALX_LOG_NOSHOWBASE:
  case FALX_LOG_SHOWBASE:
    ShowsBase = Kind == FALX_LOG_SHOWBASE;
    break;
  case FALX_LOG_NOSHOWPOS:
  case FALX_LOG_SHOWPOS:
    ShowsSign = Kind == FALX_LOG_SHOWPOS;
    break;
  case FALX_LOG_RESET:
    *this = {};
    break;
  case FALX_LOG_FORMAT:
  case FALX_LOG_FLUSH:
    break;
  }
}

} // namespace falx
