// Recognises and makes calls of the builtins that outlive makeBody, and does their arithmetic.
#pragma once

#include "device-compiler/cpu/Builder.h"
#include "device-compiler/cpu/Gang.h"

#include <array>

namespace falx::compiler::cpu {

/// For a call of __falx_NAME this is NAME, and otherwise empty.
llvm::StringRef builtinName(const llvm::Value &V);

/// The calls of builtins in F.
llvm::SmallVector<llvm::CallInst *> builtinCalls(llvm::Function &F);

/// An argument that the builtin's contract makes constant.
template <typename Enum> Enum constantArgument(const llvm::CallInst &Call, unsigned Index) {
  return Enum(llvm::cast<llvm::ConstantInt>(Call.getArgOperand(Index))->getZExtValue());
}

/// The team that must make this call together, if any.
std::optional<Team> teamOf(const llvm::Value &V);

void replaceCall(llvm::CallInst &Call, llvm::Value *Result);

/// A combiner, with what it needs to know about its operands.
struct Operation {
  Combiner Op;
  bool Signed;

  static Operation of(const llvm::CallInst &Collective);
  llvm::Constant *identity(llvm::Type *Ty) const;
  llvm::Value *apply(Builder &B, llvm::Value *X, llvm::Value *Y) const;
  /// Combines the elements of a vector.
  llvm::Value *reduce(Builder &B, llvm::Value *Vector) const;
  llvm::Value *inclusiveScan(Builder &B, llvm::Value *Vector) const;
};

/// Moves each element up by one place, and fills the gap from the constant vector Fill.
llvm::Value *shiftUp(Builder &B, llvm::Value *Vector, llvm::Constant *Fill);

/// Marks an access to memory in which every lane, active or not, has an element beside the others'
/// that no other thread uses. If the address is consecutive it then needs no mask.
void markLanesOwn(llvm::Instruction &Access);
bool isLanesOwn(const llvm::Instruction &Access);

void callBarrier(Builder &B, Team Scope);

/// The fields of format::Grid. Sizes that the kernel fixes become constants.
class GridReader {
public:
  GridReader(Builder &B, llvm::Value *Grid, unsigned Dimensions, std::array<unsigned, 3> Required)
      : B(B), Grid(Grid), Dimensions(Dimensions), Required(Required) {}

  llvm::Value *extent(unsigned Axis) const;
  llvm::Value *offset(unsigned Axis) const;
  llvm::Value *groupSize(unsigned Axis) const;
  llvm::Value *groupItems() const;
  llvm::Value *log() const;
  std::array<llvm::Value *, 3> localIds(llvm::Value *Linear) const;

private:
  llvm::LoadInst *field(llvm::Type *Ty, size_t Offset) const;

  Builder &B;
  llvm::Value *Grid;
  unsigned Dimensions;
  std::array<unsigned, 3> Required;
};

} // namespace falx::compiler::cpu
