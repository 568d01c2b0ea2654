// An IRBuilder with structured control flow.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/IRBuilder.h"

namespace falx::compiler::cpu {

/// The methods that branch need the insertion point at the end of an unfinished block, and leave
/// it so.
class Builder : public llvm::IRBuilder<> {
public:
  using IRBuilder::IRBuilder;
  using Action = llvm::function_ref<void()>;
  using Producer = llvm::function_ref<llvm::Value *()>;

  llvm::BasicBlock *block(const llvm::Twine &Name = "");

  /// A stack slot, which the optimiser turns into SSA values.
  llvm::AllocaInst *variable(llvm::Type *Ty);
  llvm::AllocaInst *variable(llvm::Value *Initial);
  llvm::Value *get(llvm::AllocaInst *Variable);
  void set(llvm::AllocaInst *Variable, llvm::Value *V) { CreateStore(V, Variable); }

  /// A constant condition emits only its own side.
  void when(llvm::Value *Condition, Action Then, Action Else = nullptr, bool Likely = false);

  /// The value of Then if Likely holds, and otherwise that of Else. Both may give null.
  llvm::Value *either(llvm::Value *Likely, Producer Then, Producer Else);

  /// Runs Body until it gives false. Returns the back edge.
  llvm::BranchInst *repeat(Producer Body);

  /// Runs Body for Begin, Begin + Step and so on below End, and at least once.
  llvm::BranchInst *count(llvm::Value *Begin, llvm::Value *End, unsigned Step,
                          llvm::function_ref<void(llvm::Value *)> Body);

  /// A condition that is safe to branch on, even if it was poison.
  llvm::Value *freeze(llvm::Value *Condition) {
    return llvm::isa<llvm::ConstantInt>(Condition) ? Condition : CreateFreeze(Condition);
  }

  llvm::Value *offset(llvm::Value *Pointer, uint64_t Bytes) {
    return CreateConstInBoundsGEP1_64(getInt8Ty(), Pointer, Bytes);
  }
  llvm::Value *umin(llvm::Value *A, llvm::Value *B) {
    return CreateBinaryIntrinsic(llvm::Intrinsic::umin, A, B);
  }
};

/// Asks the optimiser to leave the loop with this back edge as small as it is.
void keepRolled(llvm::BranchInst *BackEdge);

} // namespace falx::compiler::cpu
