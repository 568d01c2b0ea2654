// Cuts a very large function into several, so that the time to compile it grows with its size.
//
// Several of LLVM's passes take time that is quadratic in a function's blocks, and every call in a
// kernel is inlined. A block together with those that it dominates has one way in, so it can become
// a function. This walks up the dominator tree counting blocks, and wherever the count passes the
// size of a piece, it cuts off the largest subtrees. A loop that fits in a piece is never cut, so
// no call lands in a small inner loop.
#include "device-compiler/cpu/Steps.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

/// A function of up to this many pieces stays whole, since a cut hides facts from the optimiser.
constexpr unsigned MaxPiecesUncut = 8;

/// Whether a call could stand in for Block without being made in each turn of a small loop.
bool canCutAt(const BasicBlock *Block, const LoopInfo &Loops, unsigned PieceBlocks) {
  const Loop *Around = Loops.getLoopFor(Block);
  if (Loops.isLoopHeader(Block))
    Around = Around->getParentLoop();
  return !Around || Around->getNumBlocks() > PieceBlocks;
}

/// The first block of each piece. A piece comes before the one that will call it.
SmallVector<BasicBlock *> chooseCuts(const DominatorTree &Dominators, unsigned PieceBlocks) {
  const LoopInfo Loops(Dominators);
  SmallVector<BasicBlock *> Cuts;
  DenseMap<const DomTreeNode *, unsigned> Uncut;
  for (const DomTreeNode *Node : post_order(Dominators.getRootNode())) {
    SmallVector<const DomTreeNode *> Children(Node->children());
    sort(Children, [&](const DomTreeNode *A, const DomTreeNode *B) {
      return std::pair(Uncut.at(A), A->getBlock()->getNumber()) >
             std::pair(Uncut.at(B), B->getBlock()->getNumber());
    });
    unsigned Blocks = 1;
    for (const DomTreeNode *Child : Children)
      Blocks += Uncut.at(Child);
    for (const DomTreeNode *Child : Children) {
      if (Blocks <= PieceBlocks || Uncut.at(Child) <= 2 ||
          !canCutAt(Child->getBlock(), Loops, PieceBlocks))
        continue;
      Cuts.push_back(Child->getBlock());
      Blocks -= Uncut.at(Child) - 1;
    }
    Uncut[Node] = Blocks;
  }
  return Cuts;
}

} // namespace

SmallVector<Function *> cutIntoPieces(Function &F, unsigned PieceBlocks) {
  SmallVector<Function *> Pieces{&F};
  if (F.size() <= MaxPiecesUncut * PieceBlocks)
    return Pieces;
  removeUnreachableBlocks(F);
  DominatorTree Dominators(F);
  for (BasicBlock *First : chooseCuts(Dominators, PieceBlocks)) {
    SmallVector<BasicBlock *> Blocks;
    Dominators.getDescendants(First, Blocks);
    erase_if(Blocks, [](BasicBlock *Block) { return isa<ReturnInst>(Block->getTerminator()); });
    if (Function *Piece = CodeExtractor(Blocks).extractCodeRegion(CodeExtractorAnalysisCache(F)))
      Pieces.push_back(Piece);
    Dominators.recalculate(F);
  }
  return Pieces;
}

} // namespace falx::compiler::cpu
