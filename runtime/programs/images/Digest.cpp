#include "runtime/programs/images/Digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cinttypes>
#include <cstdio>

namespace falx {

static std::string hexadecimal(std::uint64_t Value) {
  char Text[17];
  std::snprintf(Text, sizeof Text, "%016" PRIx64, Value);
  return Text;
}

Digest &Digest::add(std::string_view Field) {
  const XXH128_hash_t Part = XXH3_128bits(Field.data(), Field.size());
  const std::uint64_t Both[] = {Low, High, Part.low64, Part.high64};
  const XXH128_hash_t Whole = XXH3_128bits(Both, sizeof Both);
  return *this = {Whole.low64, Whole.high64};
}

std::string Digest::text() const { return hexadecimal(High) + hexadecimal(Low); }

std::string imageChecksum(std::string_view Image, std::string_view Digits) {
  const std::string Zeros(Digits.size(), '0');
  const std::size_t Start = Digits.data() - Image.data();
  XXH3_state_t State;
  XXH3_INITSTATE(&State);
  XXH3_64bits_reset(&State);
  for (const std::string_view Part :
       {Image.substr(0, Start), std::string_view(Zeros), Image.substr(Start + Digits.size())})
    XXH3_64bits_update(&State, Part.data(), Part.size());
  return hexadecimal(XXH3_64bits_digest(&State));
}

} // namespace falx
