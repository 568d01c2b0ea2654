#include "device-compiler/gpu/Merging.h"

#include "device-compiler/Passes.h"
#include "device-compiler/Retarget.h"
#include "device-compiler/gpu/EarlyLoads.h"
#include "device-compiler/gpu/Parameters.h"

#include "format/Launch.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

bool usesLocalMemory(const Instruction &I) {
  return any_of(I.operands(), [](const Value *Operand) {
    if (const auto *Cast = dyn_cast<AddrSpaceCastOperator>(Operand))
      Operand = Cast->getPointerOperand();
    return Operand->getType()->isPointerTy() &&
           Operand->getType()->getPointerAddressSpace() == LocalSpace;
  });
}

class Merger {
public:
  Merger(Function &Entry, const Merge &Plan, const Vendor &Gpu)
      : Entry(Entry), Plan(Plan), Gpu(Gpu), Early(Entry, Plan.BytesAhead),
        Builder(Entry.getContext()) {}

  void run() {
    Builder.SetInsertPoint(
        BasicBlock::Create(Entry.getContext(), "merged", &Entry, &Entry.front()));
    for (const LoadInst *Load : Early.loads())
      for (unsigned Part = 0; Part < Plan.Blocks; ++Part)
        Slots[Load].push_back(Builder.CreateAlloca(Load->getType()));
    Instruction *Id = Builder.CreateIntrinsic(Gpu.BlockId[Plan.Axis], {});
    FirstId = Builder.CreateNUWMul(Id, Builder.getInt32(Plan.Blocks));

    for (unsigned Depth = 1; Depth <= EarlyLoads::MostDepth; ++Depth)
      if (const Blocks Needed = blocksLeadingToLoads(Depth); !Needed.empty())
        for (unsigned Part = 0; Part < Plan.Blocks; ++Part)
          loadAhead(Part, Depth, Needed);
    repeatBody();
  }

private:
  using Blocks = SmallPtrSet<const BasicBlock *, 8>;

  BasicBlock *addBlock(StringRef Name) {
    return BasicBlock::Create(Entry.getContext(), Name, &Entry);
  }

  bool isBlockId(const Instruction &I) const {
    const auto *Call = dyn_cast<IntrinsicInst>(&I);
    return Call && Call->getIntrinsicID() == Gpu.BlockId[Plan.Axis];
  }

  /// Goes to `Start` if the part exists, and otherwise to `Skip`. Returns the part's block id. A
  /// range kernel has fewer blocks than its extent, and makes a finer test of its own.
  Value *enterPart(Value *Part, BasicBlock *Start, BasicBlock *Skip) {
    Value *Id = Builder.CreateAdd(FirstId, Part, "", /*HasNUW=*/true, /*HasNSW=*/true);
    Value *Exists = Builder.getTrue();
    if (Plan.IsRagged) {
      // The extent of a small launch fits its lower half.
      Value *Extent = Builder.CreateConstInBoundsGEP1_64(
          Builder.getInt8Ty(), Entry.getArg(GridParameter),
          offsetof(format::Grid, Extent) + sizeof(uint64_t) * Plan.Axis);
      Exists = Builder.CreateICmpULT(Id, Builder.CreateLoad(Id->getType(), Extent));
    }
    Builder.CreateCondBr(Exists, Start, Skip);
    return Id;
  }

  Blocks blocksLeadingToLoads(unsigned Depth) const {
    Blocks Needed;
    for (const LoadInst *Load : Early.loads())
      if (Early.depthOf(Load) == Depth)
        Needed.insert(Load->getParent());
    for (const BasicBlock *Block : reverse(Early.blocks()))
      if (Needed.contains(Block))
        Needed.insert_range(predecessors(Block));
    return Needed;
  }

  /// Copies as much of the kernel as it takes to make one part's loads of that depth.
  void loadAhead(unsigned Part, unsigned Depth, const Blocks &Needed) {
    BasicBlock *const Done = addBlock("loaded");
    ValueToValueMapTy Copies;
    for (const BasicBlock *Block : Early.blocks())
      Copies[Block] = Needed.contains(Block) ? addBlock("ahead") : Done;
    const auto CopyOf = [&](const BasicBlock *Block) { return cast<BasicBlock>(Copies[Block]); };
    Value *Id = enterPart(Builder.getInt32(Part), CopyOf(Early.blocks().front()), Done);

    for (BasicBlock *Block : Early.blocks()) {
      if (!Needed.contains(Block))
        continue;
      Builder.SetInsertPoint(CopyOf(Block));
      const auto Copy = [&](const Instruction &I) {
        Instruction *Made = Builder.Insert(I.clone());
        RemapInstruction(Made, Copies, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
        return Copies[&I] = Made;
      };
      for (const Instruction &I : drop_end(*Block)) {
        const auto Slot = Slots.find(&I);
        if (isBlockId(I))
          Copies[&I] = Id;
        else if (Early.depthOf(&I) < Depth)
          Copies[&I] =
              Slot == Slots.end() ? &*Copy(I) : Builder.CreateLoad(I.getType(), Slot->second[Part]);
        else if (Early.depthOf(&I) == Depth && Slot != Slots.end())
          Builder.CreateStore(Copy(I), Slot->second[Part]);
      }
      if (any_of(successors(Block), [&](const BasicBlock *Next) { return Needed.contains(Next); }))
        Copy(Block->back());
      else
        Builder.CreateBr(Done);
    }
    Builder.SetInsertPoint(Done);
  }

  /// Puts the kernel's own code in a loop over the parts. It reads its early loads from the first
  /// slot of each, and every turn moves the others down.
  void repeatBody() {
    BasicBlock *const Before = Builder.GetInsertBlock();
    BasicBlock *const Header = addBlock("part"), *const Latch = addBlock("next"),
                      *const Done = addBlock("done");
    Builder.CreateBr(Header);
    Builder.SetInsertPoint(Header);
    PHINode *Part = Builder.CreatePHI(Builder.getInt32Ty(), 2);
    Value *Id = enterPart(Part, Early.blocks().front(), Done);

    bool SharesLocalMemory = false;
    for (BasicBlock *Block : Early.blocks())
      for (Instruction &I : make_early_inc_range(*Block)) {
        SharesLocalMemory |= usesLocalMemory(I);
        Builder.SetInsertPoint(&I);
        if (isBlockId(I))
          I.replaceAllUsesWith(Id);
        else if (const auto Slot = Slots.find(&I); Slot != Slots.end())
          I.replaceAllUsesWith(Builder.CreateLoad(I.getType(), Slot->second.front()));
        else if (isa<ReturnInst>(I))
          Builder.CreateBr(Latch)->getNextNode()->eraseFromParent();
      }

    Builder.SetInsertPoint(Latch);
    if (SharesLocalMemory)
      Gpu.AddBarrier(Builder);
    for (const LoadInst *Load : Early.loads())
      for (const auto &[To, From] : zip(Slots[Load], drop_begin(Slots[Load])))
        Builder.CreateStore(Builder.CreateLoad(Load->getType(), From), To);
    Value *Next = Builder.CreateNUWAdd(Part, Builder.getInt32(1));
    Part->addIncoming(Builder.getInt32(0), Before);
    Part->addIncoming(Next, Latch);
    Builder.CreateCondBr(Builder.CreateICmpULT(Next, Builder.getInt32(Plan.Blocks)), Header, Done)
        ->setMetadata(LLVMContext::MD_loop,
                      loopHint(Entry.getContext(), Plan.Unrolls ? "llvm.loop.unroll.full"
                                                                : "llvm.loop.unroll.disable"));
    ReturnInst::Create(Entry.getContext(), Done);
  }

  Function &Entry;
  const Merge &Plan;
  const Vendor &Gpu;
  const EarlyLoads Early;
  IRBuilder<> Builder;
  /// Where each part keeps the value of an early load.
  DenseMap<const Value *, SmallVector<AllocaInst *>> Slots;
  Value *FirstId = nullptr;
};

} // namespace

void mergeBlocks(Kernel &K, const Merge &Plan, const Vendor &Gpu) {
  Merger(*K.Entry, Plan, Gpu).run();
  K.Facts.MergedBlocks = Plan.Blocks;
  K.Facts.MergeAxis = Plan.Axis;
  // InstCombine would move the loads back down to their uses.
  runPasses(*K.Entry, "mem2reg,adce,simplifycfg,loop-unroll<O2;no-runtime;no-partial;no-peeling>,"
                      "early-cse,simplifycfg,adce");
}

} // namespace falx::compiler::gpu
