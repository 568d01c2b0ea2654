// Turns logged values into text.
#pragma once

#include <falx/log.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace falx {

struct LoggedValue {
  falx_log_kind Kind;
  std::uint64_t Bits;
  /// For FALX_LOG_TEXT. It points into the log.
  std::string_view Text;
};

/// The manipulators in force in a statement that writes to a sycl::stream.
class StreamStyle {
public:
  /// Appends a value to `Out`, or takes note of a manipulator.
  void apply(const LoggedValue &Value, std::string &Out);

private:
  void appendInteger(const LoggedValue &Value, std::string &Out) const;
  void appendReal(double Value, std::string &Out) const;

  /// printf's letters.
  char Base = 'd', Notation = 'g';
  bool ShowsBase = false, ShowsSign = false;
  int Width = 0, Precision = 6;
};

/// Appends what printf would print. A conversion that has no fitting argument appears as written.
void appendFormatted(std::string_view Format, std::span<const LoggedValue> Arguments,
                     std::string &Out);

} // namespace falx
