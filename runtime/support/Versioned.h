// Reads a structure of the C ABI that starts with its own size.
#pragma once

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

} // namespace falx
