// The host-visible buffer at Grid::Log, which kernels append to and the runtime prints.
//
// Compiled images hold this layout, so a change to it needs a new ImageVersion.
#pragma once

#include <cstdint>

namespace falx::format {

/// The first assertion that failed. It has a place of its own, so that a full log cannot lose it.
struct FailedAssertion {
  static constexpr unsigned TextBytes = 512;
  enum Part { File, Function, Condition, Parts };

  /// Stored last, with release order. Zero until then.
  std::uint32_t IsReady;
  std::uint32_t Line;
  /// The work-item and the launch, by axis.
  std::uint64_t Id[3], Extent[3];
  /// Each ends in NUL.
  char Text[Parts][TextBytes];
};

/// The runtime zeroes the whole buffer and sets Capacity. Entries follow the header.
struct LogHeader {
  /// The bytes that entries may take.
  std::uint64_t Capacity;
  /// The bytes handed out. It passes Capacity once the log is full.
  std::uint64_t Reserved;
  /// The entries that did not fit.
  std::uint64_t Dropped;
  /// The work-items that failed an assertion.
  std::uint64_t Failures;
  FailedAssertion Assertion;
};

/// The text of FALX_LOG_TEXT and FALX_LOG_FORMAT follows the entry, and Value is its length.
struct LogEntry {
  /// A falx_log_kind. Stored last, with release order. Zero until then.
  std::uint32_t Kind;
  std::uint32_t Channel;
  /// The linear global id of the writer.
  std::uint64_t Item;
  std::uint64_t Value;
};

constexpr std::uint64_t logEntryBytes(std::uint64_t TextBytes) {
  return sizeof(LogEntry) + (TextBytes + 7) / 8 * 8;
}

} // namespace falx::format
