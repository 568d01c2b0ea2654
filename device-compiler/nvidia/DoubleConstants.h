#pragma once

namespace llvm {
class Module;
}

namespace falx::compiler::nvidia {

/// Moves the constant operands of arithmetic on doubles to constant memory.
///
/// An instruction has room for only the upper half of a double. ptxas builds any other with two
/// more instructions at every use, even in a loop, so a polynomial takes three for each term. It
/// loads from constant memory with at most one, and can keep what it has loaded.
void poolDoubleConstants(llvm::Module &M);

} // namespace falx::compiler::nvidia
