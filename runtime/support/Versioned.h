// Reads a structure of the C ABI that starts with its own size.
#pragma once

#include <algorithm>
#include <cstring>

namespace falx {

/// The fields that an older caller does not have are zero.
template <typename T> T readVersioned(const T &Given) {
  if (Given.struct_size >= sizeof(T))
    return Given;
  T Padded{};
  std::memcpy(&Padded, &Given, Given.struct_size);
  return Padded;
}

/// Whether a later caller has put anything but zero in the fields that `T` does not have yet.
template <typename T> bool setsUnknownFields(const T &Given) {
  const char *const Bytes = reinterpret_cast<const char *>(&Given);
  return Given.struct_size > sizeof(T) &&
         std::any_of(Bytes + sizeof(T), Bytes + Given.struct_size, [](char Byte) { return Byte; });
}

} // namespace falx
