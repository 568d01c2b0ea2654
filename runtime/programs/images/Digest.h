// Content hashes, which key loaded code and the disk cache.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace falx {

struct Digest {
  std::uint64_t Low = 0;
  std::uint64_t High = 0;

  /// Mixes in one field. Where a field ends is part of the hash.
  Digest &add(std::string_view Field);
  /// 32 hexadecimal digits.
  std::string text() const;

  friend auto operator<=>(const Digest &, const Digest &) = default;
};

/// The value of format::key::Checksum for `Image`, in which `Digits` is that value's place.
std::string imageChecksum(std::string_view Image, std::string_view Digits);

} // namespace falx
