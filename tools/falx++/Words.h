// A command line, and the questions that falx++ asks of one.
#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace falx::driver {

using Words = std::vector<std::string>;

inline bool has(const Words &Given, llvm::StringRef Flag) {
  return llvm::is_contained(Given, Flag);
}

inline bool hasPrefix(const Words &Given, llvm::StringRef Prefix) {
  return llvm::any_of(Given, [&](llvm::StringRef Word) { return Word.starts_with(Prefix); });
}

/// Whether the user chose an optimisation level, or asked for debug information and so expects -O0.
inline bool decidesOptimization(const Words &Given) {
  return hasPrefix(Given, "-O") || hasPrefix(Given, "-ggdb") || hasPrefix(Given, "-gdwarf") ||
         has(Given, "-g") || has(Given, "-g2") || has(Given, "-g3");
}

/// `Flags`, between the two that stop Clang from warning if it has no use for them, as in a link.
inline Words quietly(Words Flags) {
  Flags.insert(Flags.begin(), "--start-no-unused-arguments");
  Flags.emplace_back("--end-no-unused-arguments");
  return Flags;
}

} // namespace falx::driver
