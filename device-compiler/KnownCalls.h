// Removes the calls that inlining alone cannot: recursion that ends, and calls through pointers
// that can only point to known functions.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace falx::compiler {

/// Whether a flattened module has a call that is not inlined, or a RefusalMark. If not, there is
/// nothing for resolveKnownCalls to do.
bool hasDoubtfulCalls(const llvm::Module &M);

/// Simplifies a flattened module further, and flattens what that uncovers. What it cannot remove,
/// it leaves for others to refuse.
void resolveKnownCalls(llvm::Module &M);

} // namespace falx::compiler
