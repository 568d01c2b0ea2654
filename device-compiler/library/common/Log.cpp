// Appends entries to the log of format/Log.h.

#include "format/Log.h"
#include "device-compiler/library/common/Counter.h"

#include <falx/log.h>
#include <sycl/detail/device_builtins.hpp>

using namespace falx::format;
using namespace sycl::detail;

namespace {

void append(falx_log_kind Kind, std::uint32_t Channel, std::uint64_t Value, const char *Text,
            std::uint64_t TextBytes) {
  auto *Log = static_cast<LogHeader *>(__falx_log());
  const std::uint64_t Bytes = logEntryBytes(TextBytes);
  const std::uint64_t Offset = addToCounter(Log->Reserved, Bytes);
  if (Offset + Bytes > Log->Capacity) {
    addToCounter(Log->Dropped, 1);
    return;
  }

  auto *Entry = reinterpret_cast<LogEntry *>(reinterpret_cast<char *>(Log + 1) + Offset);
  Entry->Channel = Channel;
  Entry->Item =
      (__falx_global_id(2) * __falx_global_size(1) + __falx_global_id(1)) * __falx_global_size(0) +
      __falx_global_id(0);
  Entry->Value = Value;
#pragma nounroll
  for (std::uint64_t I = 0; I < TextBytes; ++I)
    reinterpret_cast<char *>(Entry + 1)[I] = Text[I];
  __atomic_store_n(&Entry->Kind, Kind, __ATOMIC_RELEASE);
}

} // namespace

void __falx_log_value(falx_log_kind Kind, std::uint32_t Channel, std::uint64_t Value) {
  append(Kind, Channel, Value, nullptr, 0);
}

void __falx_log_text(falx_log_kind Kind, std::uint32_t Channel, const char *Text) {
  std::uint64_t Length = 0;
  while (Text[Length])
    ++Length;
  append(Kind, Channel, Length, Text, Length);
}
