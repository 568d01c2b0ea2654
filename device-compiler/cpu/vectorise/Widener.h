// Translates the instructions of one work-item into those of a gang.
#pragma once

#include "device-compiler/cpu/common/Calls.h"
#include "device-compiler/cpu/plan/Accesses.h"
#include "device-compiler/cpu/plan/Bundles.h"

namespace falx::compiler::cpu {

/// The active lanes. Code only runs when there is at least one.
struct Mask {
  llvm::Value *Lanes; ///< <Width x i1>
  llvm::Value *Bits;  ///< The same as an integer.

  bool isFull() const {
    const auto *Known = llvm::dyn_cast<llvm::Constant>(Bits);
    return Known && Known->isAllOnesValue();
  }
};

/// An instruction may be emitted more than once, as in the masked and unmasked copies of a block.
/// Its users get the latest copy.
class Widener {
public:
  Widener(Builder &B, const Divergence &Flow, const Gang &G, Isa Level)
      : B(B), Flow(Flow), Bundled(Flow, Level), Width(G.Width), SpansRows(G.SpansRows),
        Level(Level), LastLane(B.getInt64(Width - 1)) {}

  /// Makes a partial gang's mask, and lets the guards ignore the lanes that have no work-item.
  Mask useFirstLanes(llvm::Value *Count);

  /// For anything but a phi or a terminator.
  void emit(llvm::Instruction &I, Mask Active);

  /// The form in which a value is kept: its first lane if its shape is exact, all lanes if it is
  /// varying, and both with the guard if it is guarded.
  llvm::Type *keptType(const llvm::Value &V) const;
  /// Input, in the form in which Phi is kept.
  llvm::Value *toKeep(const llvm::PHINode &Phi, llvm::Value *Input);
  void keep(const llvm::Value &V, llvm::Value *Kept);

  /// An affine value in lane 0, whether or not that lane is active.
  llvm::Value *first(llvm::Value *V) const;
  /// Whether this gang's V has its affine shape. It is never poison.
  llvm::Value *guard(llvm::Value *V) const;
  /// A vector. For a type that cannot be an element, an aggregate with a vector for each part.
  llvm::Value *vector(llvm::Value *V);
  /// The value in one active lane.
  llvm::Value *lane(llvm::Value *V, llvm::Value *Index);

  /// New in the active lanes, and Old in the others.
  llvm::Value *blend(Mask Active, llvm::Value *New, llvm::Value *Old);
  Mask makeMask(llvm::Value *Lanes);
  Mask fullMask();
  /// 0, Stride, 2 * Stride and so on.
  llvm::Constant *steps(llvm::Type *Ty, int64_t Stride) const;

private:
  struct Forms {
    llvm::Value *First = nullptr, *Guard = nullptr, *Vector = nullptr;
  };
  using Substitute = llvm::function_ref<llvm::Value *(llvm::Value *)>;

  // Widener.cpp
  llvm::Type *wide(llvm::Type *Ty) const;
  llvm::Value *splat(llvm::Value *Scalar);
  llvm::Value *extract(llvm::Type *Ty, llvm::Value *Wide, llvm::Value *Index);
  llvm::Value *insert(llvm::Value *Wide, llvm::Value *Scalar, llvm::Value *Index);
  llvm::Value *advance(llvm::Value *First, llvm::Value *Distance);
  llvm::Value *lane(llvm::Value *V, llvm::Value *Index, int &Budget);
  llvm::Instruction *copy(const llvm::Instruction &I, Substitute Operand);
  llvm::Value *copyForAnyLane(const llvm::Instruction &I, Substitute Operand);
  llvm::Value *emitGuard(llvm::Instruction &I, llvm::Value *First);
  llvm::Value *emitCheck(llvm::Instruction &I, llvm::Value *First);
  llvm::Value *widen(llvm::Instruction &I, Mask Active);
  llvm::Value *widenArithmetic(llvm::Instruction &I, Mask Active);
  llvm::Value *widenCall(llvm::CallInst &Call, Mask Active);
  llvm::Value *divide(llvm::BinaryOperator &I, Mask Active);
  llvm::Value *divideAsDoubles(llvm::BinaryOperator &I, llvm::Value *X, llvm::Value *Y);
  /// A loop over the active lanes, which can do any instruction.
  llvm::Value *laneByLane(llvm::Instruction &I, Mask Active);

  // WidenMemory.cpp
  llvm::Value *load(llvm::LoadInst &Load, Mask Active);
  llvm::Value *loadAffine(llvm::LoadInst &Load, int64_t Step, Mask Active);
  void store(llvm::StoreInst &Store, Mask Active);
  void storeAffine(llvm::StoreInst &Store, int64_t Step, Mask Active);
  void storeLastLane(llvm::StoreInst &Store, Mask Active);
  llvm::Value *update(llvm::AtomicRMWInst &Update, Mask Active);
  llvm::Value *gather(llvm::LoadInst &Load, Mask Active);
  llvm::Value *eachLane(llvm::Instruction &I, Mask Active);

  // WidenBundles.cpp
  llvm::SmallVector<llvm::Value *> startsOf(const Bundle &Group, Mask Active);
  void loadBundle(const Bundle &Group, Mask Active);
  void storeBundle(const Bundle &Group, Mask Active);

  // WidenCollectives.cpp
  llvm::Value *collective(llvm::CallInst &Call, Mask Active);
  llvm::Value *permute(llvm::Value *Vector, llvm::Value *Sources);

  Builder &B;
  const Divergence &Flow;
  const Bundles Bundled;
  unsigned Width;
  bool SpansRows;
  Isa Level;
  /// The number of the last lane that has a work-item.
  llvm::Value *LastLane;
  llvm::DenseMap<const llvm::Value *, Forms> Values;
  /// Where laneByLane gathers its results, by element type.
  llvm::DenseMap<llvm::Type *, llvm::AllocaInst *> Buffers;
};

inline bool isElement(llvm::Type *Ty) { return llvm::VectorType::isValidElementType(Ty); }

} // namespace falx::compiler::cpu
