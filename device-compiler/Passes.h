// Runs LLVM's optimiser and code generators.
#pragma once

#include "device-compiler/Compiler.h"

#include <memory>

namespace llvm {
class Function;
class TargetMachine;
} // namespace llvm

namespace falx::compiler {

/// For the rest of the process, which compiles one request.
void setLlvmOption(llvm::StringRef Name, llvm::StringRef Value);

/// A machine for position-independent code. `Features` is like "+avx2,-fma".
llvm::Expected<std::unique_ptr<llvm::TargetMachine>> makeTargetMachine(llvm::StringRef Triple,
                                                                       llvm::StringRef Processor,
                                                                       llvm::StringRef Features,
                                                                       unsigned OptLevel);

/// Runs a pipeline written as for `opt -passes=`. A pipeline that does not parse is a bug.
void runPasses(llvm::Module &M, llvm::StringRef Pipeline, llvm::TargetMachine *Machine = nullptr);
void runPasses(llvm::Function &F, llvm::StringRef Pipeline, llvm::TargetMachine &Machine);
void runPasses(llvm::Function &F, llvm::StringRef Pipeline);

/// Returns whether it changed the function.
using Simplifier = llvm::function_ref<bool(llvm::Function &)>;

/// Runs LLVM's default pipeline, with its vectorisers from level 2. `Simplify` joins each round of
/// simplification.
void optimize(llvm::Module &M, llvm::TargetMachine &Machine, unsigned OptLevel,
              Simplifier Simplify = {});

/// Inlines every call to a defined function, drops unused internal ones, and simplifies what is
/// left. It copies no code, except to unroll short loops of fixed length. The constant arguments of
/// builtins are constants afterwards.
void flatten(llvm::Module &M);

/// Like flatten, but no two accesses to memory become one, so each keeps its source line.
void flattenForChecking(llvm::Module &M);

/// Gives each access through a generic pointer the address space that the pointer was cast from.
/// Stack slots stay generic: the optimiser may yet replace one with the memory that it is a copy
/// of, and would leave the cast behind.
void inferAddressSpaces(llvm::Function &F);

/// Whether `M` was built with -O0 -g, so that a debugger should find its variables.
bool isDebugBuild(const llvm::Module &M, const Options &Choices);

/// Like flatten, but the user's statements and variables stay as Clang emitted them.
void flattenForDebugging(llvm::Module &M);

enum class OutputKind { Object, Assembly };

/// Errors that the code generator reports go to the context, and LlvmFailures has their text.
llvm::Expected<std::string> emit(llvm::Module &M, llvm::TargetMachine &Machine, OutputKind Kind);

} // namespace falx::compiler
