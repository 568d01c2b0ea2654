// Links bitcode, and says who defines the symbols that kernel IR leaves undefined.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace llvm {
class Function;
class GlobalValue;
class Module;
} // namespace llvm

namespace falx::compiler {

/// Copies into `M` the definitions that it lacks and `Bitcode` has. Reads no other function.
llvm::Error linkNeeded(llvm::Module &M, llvm::StringRef Bitcode);

/// Like linkNeeded, for a part of the device library. What it adds is internal, and takes on the
/// triple of `M`.
llvm::Error linkLibrary(llvm::Module &M, llvm::StringRef Bitcode);

/// Defines what `M` uses of the functions that all targets share.
llvm::Error linkCommonLibrary(llvm::Module &M);

/// Whether `Name` is a float or double function of the C maths library, which targets define.
bool isMathFunction(llvm::StringRef Name);

/// Whether `Symbol` is undefined, and not for a target to define.
bool isUnresolved(const llvm::GlobalValue &Symbol);

/// The symbols that `M` uses and another translation unit must define.
llvm::Expected<std::vector<std::string>> findImports(const llvm::Module &M);

/// The functions and variables that `F` refers to, directly or through other ones.
std::vector<const llvm::GlobalValue *> reachableFrom(const llvm::Function &F);

/// Whether the user is an instruction of `F`, and not a constant or another function's.
bool isUseIn(const llvm::Use &Each, const llvm::Function &F);

} // namespace falx::compiler
