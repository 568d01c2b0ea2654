// Recognises, finds and declares the device builtins that Builtins.def lists.
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class CallInst;
class Function;
class Module;
class Value;
} // namespace llvm

#pragma GCC visibility push(default)
namespace falx::compiler {

enum class Builtin {
  /// Not a builtin.
  None,
#define FALX_BUILTIN(Enumerator, Name, Constants, Callers) Enumerator,
#include "device-compiler/Builtins.def"
};

/// The work-items that must make a call together.
enum class Callers {
  AnyItem,
  /// A part of a sub-group, while the rest may be anywhere.
  SomeLanes,
  WholeSubGroup,
  /// The sub-group or the work-group, as the first argument says.
  WholeTeam,
};

struct BuiltinFacts {
  /// Such as "__falx_barrier".
  llvm::StringLiteral Symbol;
  /// How many leading arguments are constants once the kernel is inlined. The shared pipeline
  /// refuses any other call, so a target may count on it.
  unsigned ConstantArguments;
  Callers CalledBy;
};

const BuiltinFacts &factsOf(Builtin Which);

/// The builtin with this symbol, or None.
Builtin builtinNamed(llvm::StringRef Symbol);

/// The builtin that `V` calls, or None. A builtin that a target's library has defined is an
/// ordinary function from then on.
Builtin calledBuiltin(const llvm::Value &V);

/// The reductions and scans, of any type.
constexpr bool isCollective(Builtin Which) {
  return Which >= Builtin::CollectiveI32 && Which <= Builtin::CollectiveF64;
}

/// A copy of the list, so the caller may erase the calls as it goes.
llvm::SmallVector<llvm::CallInst *> callsOf(llvm::Module &M, Builtin Which);

/// Finds or adds the builtin's declaration, with the type that its header gives it.
llvm::Function &declareBuiltin(llvm::Module &M, Builtin Which);

} // namespace falx::compiler
#pragma GCC visibility pop
