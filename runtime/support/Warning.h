// Messages that no exception can carry, because no call of the program's is there to fail.
#pragma once

#include <cstdio>
#include <functional>
#include <string>

namespace falx {

/// Is called with no lock held.
using WarningHandler = std::function<void(const std::string &Message)>;

inline void printWarning(const std::string &Message) {
  std::fprintf(stderr, "falx: %s\n", Message.c_str());
}

} // namespace falx
