// Finds the shape of each value, and the places where lanes part and meet again.
#pragma once

#include "device-compiler/cpu/plan/Shape.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

namespace falx::compiler::cpu {

/// Whether every cycle of F is a loop with one entry.
bool isReducible(llvm::Function &F);

bool hasLoops(const llvm::Function &F);

/// Whether F uses the result of an atomic, by which a work-item can wait for another.
bool canSynchronise(const llvm::Function &F);

/// The function must be reducible, with simplified loops in LCSSA form.
///
/// Blocks form a tree. It is the dominator tree, except that a block outside a loop is never the
/// child of one inside, but a follower of that loop. Walking it visits each loop in one piece, and
/// each block after all that lead to it.
class Divergence {
public:
  /// Whether the lanes are work-items of a gang, or stand for the gangs of a work-group.
  enum class Among { Lanes, Gangs };

  Divergence(llvm::Function &F, llvm::ArrayRef<Shape> Parameters, unsigned Width, Among Level);

  Shape shape(const llvm::Value *V) const;
  ShapeRule rule(const llvm::Instruction &I) const;

  const llvm::DominatorTree &dominators() const { return Dominators; }
  const llvm::LoopInfo &loops() const { return Loops; }
  /// The blocks as a walk of the tree meets them, which is the order in which a gang runs them.
  llvm::ArrayRef<llvm::BasicBlock *> order() const { return Order; }
  llvm::ArrayRef<llvm::BasicBlock *> children(const llvm::BasicBlock *Block) const {
    return info(Block).Children;
  }
  llvm::ArrayRef<llvm::BasicBlock *> followers(const llvm::Loop &L) const {
    return info(L.getHeader()).Followers;
  }

  /// Lanes may arrive by different edges, or in different iterations.
  bool isJoin(const llvm::BasicBlock *Block) const { return info(Block).Join; }
  /// Only some of the lanes that entered its parent may arrive. Otherwise all do, or none.
  bool hasOwnMask(const llvm::BasicBlock *Block) const { return info(Block).OwnMask; }
  /// Only some of all lanes may arrive.
  bool isPartial(const llvm::BasicBlock *Block) const { return info(Block).Partial; }
  /// Lanes may leave in different iterations.
  bool isDivergent(const llvm::Loop &L) const { return info(L.getHeader()).DivergentLoop; }
  /// Where all lanes that part at the end of Block are together again, if anywhere.
  llvm::BasicBlock *reunion(const llvm::BasicBlock *Block) const { return info(Block).Reunion; }

private:
  struct BlockInfo {
    llvm::SmallVector<llvm::BasicBlock *, 2> Children, Followers;
    /// The parent, or the header of the loop that it follows.
    llvm::BasicBlock *Anchor = nullptr;
    llvm::BasicBlock *Reunion = nullptr;
    unsigned Position = 0;
    bool Join = false, OwnMask = false, Partial = false, DivergentLoop = false;
    bool EndsInDivergentBranch = false;
  };

  const BlockInfo &info(const llvm::BasicBlock *Block) const { return Blocks[Block->getNumber()]; }
  BlockInfo &info(const llvm::BasicBlock *Block) { return Blocks[Block->getNumber()]; }

  void buildTree(llvm::Function &F);
  bool update(llvm::BasicBlock &Block);
  Shape compute(const llvm::Instruction &I) const;
  bool isSteady(const llvm::LoadInst &Load) const;
  Shape computePhi(const llvm::PHINode &Phi) const;
  void followPartedLanes(llvm::BasicBlock &Branch);

  unsigned Width;
  Among Level;
  bool Synchronises;
  llvm::DominatorTree Dominators;
  llvm::LoopInfo Loops;
  std::vector<BlockInfo> Blocks;
  std::vector<llvm::BasicBlock *> Order;
  llvm::DenseMap<const llvm::Value *, Shape> Shapes;
};

/// The divergence among a gang's lanes. It first rewrites loop indices so that more are affine.
std::unique_ptr<Divergence> compareLanes(llvm::Function &F, llvm::ArrayRef<Shape> Parameters,
                                         unsigned Width);

} // namespace falx::compiler::cpu
