// The report on a binary's kernels. docs/using/inspecting.md describes its fields.
#pragma once

#include "tools/falx-inspect/Catalogue.h"

#include "llvm/Support/JSON.h"

namespace falx::inspect {

struct Questions {
  /// The launch for which occupancy is worked out. A kernel's own limits come first.
  unsigned GroupSize = 0;
  uint64_t AccessorBytes = 0;
  bool Disassemble = false;
};

llvm::Expected<llvm::json::Array> describe(llvm::ArrayRef<Kernel> Kernels, const Questions &Asked);

/// Writes what `describe` returned as a table for each kernel.
void printTables(llvm::raw_ostream &Out, const llvm::json::Array &Kernels);

} // namespace falx::inspect
