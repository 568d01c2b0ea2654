// Repeats a pattern in memory that the host can write.
#pragma once

#include <algorithm>
#include <cstring>

namespace falx {

inline void fillBytes(void *Memory, std::size_t Bytes, const void *Pattern,
                      std::size_t PatternBytes) {
  char *const To = static_cast<char *>(Memory);
  const char *First = static_cast<const char *>(Pattern);
  if (std::memcmp(First, First + 1, PatternBytes - 1) == 0) {
    std::memset(To, *First, Bytes);
    return;
  }
  // The filled part doubles while it fits the first-level cache, and is then repeated.
  constexpr std::size_t CachedBytes = 16 * 1024;
  std::memcpy(To, Pattern, PatternBytes);
  for (std::size_t Done = PatternBytes, Source = PatternBytes; Done < Bytes;) {
    const std::size_t Step = std::min(Source, Bytes - Done);
    std::memcpy(To + Done, To, Step);
    Done += Step;
    if (Done <= CachedBytes)
      Source = Done;
  }
}

} // namespace falx
