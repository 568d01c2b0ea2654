// Writes images as the device compiler would, without LLVM.
#pragma once

#include "format/Image.h"
#include "runtime/programs/images/Digest.h"

#include <cstdint>
#include <map>
#include <string>

namespace falx::test {

using ImageStrings = std::map<std::string_view, std::string>;

/// Adds the version, unless `Strings` has one, and the checksum.
inline std::string packImage(ImageStrings Strings, std::string_view Payload) {
  Strings.emplace(format::key::Version, std::to_string(format::ImageVersion));
  Strings[format::key::Checksum] = std::string(16, '0');

  constexpr std::uint64_t EntryOffset = 32, EntrySize = 40, TableOffset = EntryOffset + EntrySize;
  const auto Words = [](std::initializer_list<std::uint64_t> Values) {
    return std::string(reinterpret_cast<const char *>(Values.begin()), 8 * Values.size());
  };
  const std::uint64_t TextOffset = TableOffset + 16 * Strings.size();
  std::string Table, Text;
  std::size_t ChecksumOffset = 0;
  for (const auto &[Key, Value] : Strings) {
    const std::uint64_t KeyOffset = TextOffset + Text.size();
    Table += Words({KeyOffset, KeyOffset + Key.size() + 1});
    if (Key == format::key::Checksum)
      ChecksumOffset = KeyOffset + Key.size() + 1;
    Text.append(Key).append(1, '\0').append(Value).append(1, '\0');
  }

  const std::uint64_t PayloadOffset = TextOffset + Text.size();
  std::string Bytes =
      Words({0x1'AD10FF10, PayloadOffset + Payload.size(), EntryOffset, EntrySize}) +
      Words({0, TableOffset, Strings.size(), PayloadOffset, Payload.size()}) + Table + Text +
      std::string(Payload);
  const std::string_view View = Bytes;
  return Bytes.replace(ChecksumOffset, 16, imageChecksum(View, View.substr(ChecksumOffset, 16)));
}

} // namespace falx::test
