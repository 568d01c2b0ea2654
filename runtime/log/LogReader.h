// Prints one log buffer while kernels may still be appending to it.
#pragma once

#include "format/Log.h"
#include "runtime/log/Formatting.h"

#include <map>
#include <vector>

namespace falx {

/// Not thread-safe. Kernels can overwrite the buffer by mistake, so no size in it is trusted.
class LogReader {
public:
  /// Makes an empty log in `Memory`, which has `Bytes` bytes and outlives the reader.
  LogReader(void *Memory, std::size_t Bytes);

  format::LogHeader &header() const { return *Header; }
  std::size_t bytes() const { return sizeof(*Header) + Capacity; }
  bool isUntouched() const;

  /// Prints the complete lines to stdout. If an assertion has failed, reports it and aborts.
  void printReady();
  /// No kernel uses the log any longer. Prints all that is left, and empties it.
  void finish();

private:
  /// What one work-item has written to one channel and not yet flushed.
  struct Writer {
    StreamStyle Style;
    std::string Text;
    std::vector<LoggedValue> Arguments;
  };

  std::string readEntries();
  void accept(const format::LogEntry &Entry, const LoggedValue &Value, std::string &Out);
  std::string takeUnflushed();
  void reportDropped();

  format::LogHeader *const Header;
  const std::uint64_t Capacity;
  std::uint64_t Consumed = 0;
  std::uint64_t DropsReported = 0;
  /// By channel and work-item.
  std::map<std::pair<std::uint32_t, std::uint64_t>, Writer> Writers;
};

} // namespace falx
