// The values given to specialization constants.
#pragma once

#include "runtime/programs/images/Digest.h"

#include <falx/queue.h>

#include <map>
#include <span>
#include <string>

namespace falx {

/// Bytes by name. A constant that is absent has its default.
using Constants = std::map<std::string, std::string, std::less<>>;

inline std::string_view bytesOf(const falx_constant &Given) {
  return {static_cast<const char *>(Given.value), Given.size};
}

inline Constants copyOf(std::span<const falx_constant> Given) {
  Constants Values;
  for (const falx_constant &Each : Given)
    Values[Each.name] = bytesOf(Each);
  return Values;
}

inline Digest digestOf(std::span<const falx_constant> Given) {
  Digest Hash;
  for (const falx_constant &Each : Given)
    Hash.add(Each.name).add(bytesOf(Each));
  return Hash;
}

inline Digest digestOf(const Constants &Values) {
  Digest Hash;
  for (const auto &[Name, Bytes] : Values)
    Hash.add(Name).add(Bytes);
  return Hash;
}

} // namespace falx
