// Gives each region of a body a function of its own.
//
// After splitAtBarriers the body starts with a switch that says where to resume. A region is all
// that one case of that switch can reach: the code from one barrier to the next. The entry wraps a
// loop over gangs round each region, so this copies the region's blocks, and no others, into a
// function with the body's parameters.
//
// Regions overlap where a barrier is conditional. If the copies would be far larger than the body,
// none is made, and the entry calls the body itself.
#include "device-compiler/cpu/Steps.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

/// The copies may have this many times the body's instructions, and a few more.
constexpr size_t MaxGrowth = 3, Allowance = 4000;

bool overlapTooMuch(SwitchInst &Dispatch) {
  const size_t Limit = MaxGrowth * Dispatch.getFunction()->getInstructionCount() + Allowance;
  size_t Total = 0;
  for (BasicBlock *First : successors(&Dispatch))
    for (const BasicBlock *Block : depth_first(First))
      if ((Total += Block->size()) > Limit)
        return true;
  return false;
}

Function *copyRegion(Function &Body, BasicBlock *First, const Twine &Name) {
  Function *Region =
      Function::Create(Body.getFunctionType(), Body.getLinkage(), Name, Body.getParent());
  Region->copyAttributesFrom(&Body);
  Region->setSubprogram(Body.getSubprogram());
  ValueToValueMapTy Copies;
  for (auto [Old, New] : zip_equal(Body.args(), Region->args())) {
    New.setName(Old.getName());
    Copies[&Old] = &New;
  }

  BasicBlock *Start = BasicBlock::Create(Body.getContext(), "", Region);
  Copies[&Body.getEntryBlock()] = Start;
  for (Instruction &I : drop_end(Body.getEntryBlock())) {
    Instruction *Copy = I.clone();
    Copy->insertInto(Start, Start->end());
    Copy->cloneDebugInfoFrom(&I);
    Copies[&I] = Copy;
  }
  BranchInst::Create(First, Start);
  for (const BasicBlock *Block : depth_first(First))
    Copies[Block] = CloneBasicBlock(Block, Copies, "", Region);

  for (Instruction &I : instructions(Region)) {
    if (auto *Phi = dyn_cast<PHINode>(&I))
      Phi->removeIncomingValueIf(
          [&](unsigned Edge) { return !Copies.count(Phi->getIncomingBlock(Edge)); });
    RemapInstruction(&I, Copies, RF_NoModuleLevelChanges);
    RemapDbgRecordRange(Body.getParent(), I.getDbgRecordRange(), Copies, RF_NoModuleLevelChanges);
  }
  return Region;
}

} // namespace

void separateRegions(Gang &G) {
  // Sub-groups pass their own barriers at their own pace, so no loop over all gangs can hold one.
  if (!G.hasBarriers() || G.SubGroupBarriers)
    return;
  auto &Dispatch = cast<SwitchInst>(*G.Body->getEntryBlock().getTerminator());
  assert(Dispatch.getNumSuccessors() == G.Stops.size() && "successor N starts region N");
  if (overlapTooMuch(Dispatch))
    return;
  for (const auto &[Number, First] : enumerate(successors(&Dispatch)))
    G.Regions.push_back(copyRegion(*G.Body, First, G.Body->getName() + "." + Twine(Number)));
}

} // namespace falx::compiler::cpu
