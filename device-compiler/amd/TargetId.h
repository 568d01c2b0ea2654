// AMD's names for a processor and its modes, such as "gfx90a:sramecc+:xnack-".
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <string>

namespace falx::compiler::amd {

/// The processors that LLVM knows and code object v5 can name, from gfx801 on.
llvm::SmallVector<llvm::StringRef> processors();

struct TargetId {
  std::string Processor;
  /// Code suits both states of a mode that is not listed.
  std::map<std::string, bool> Modes;

  static llvm::Expected<TargetId> parse(llvm::StringRef Name);

  /// The canonical spelling.
  std::string name() const;
  /// The modes as LLVM features, each followed by a comma.
  std::string features() const;
  /// 9 for gfx90a, 11 for gfx1100.
  unsigned generation() const;
  bool hasWaveSize(unsigned Size) const;
  /// The wave that runs sub-groups of this size. It holds two of 32 if it can have no fewer lanes.
  unsigned waveSizeFor(unsigned SubGroupSize) const {
    return hasWaveSize(SubGroupSize) ? SubGroupSize : 64;
  }
};

} // namespace falx::compiler::amd
