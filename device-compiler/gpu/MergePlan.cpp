// Decides whether to merge a variant's thread blocks, and how many.
#include "device-compiler/gpu/EarlyLoads.h"
#include "device-compiler/gpu/Merging.h"
#include "device-compiler/gpu/Specialization.h"

#include "falx/records.h"
#include "format/Launch.h"

#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using falx::format::Input;

namespace falx::compiler::gpu {
namespace {

// These limits were measured on an H200, over 110 kernels of HeCBench.
/// A longer kernel keeps the GPU busy without help, unless its blocks are small.
constexpr unsigned LongestKernel = 200, LongestInSmallBlocks = 400, ShortKernel = 64;
constexpr unsigned SmallBlockItems = 64, MostBlocks = 8;
/// What a thread may load ahead for all the parts together. More would cost it too many registers.
constexpr unsigned MostBytesAhead = 128;
constexpr unsigned LongestUnrolled = 800;

/// Whether `I` means the same in each part of a merged block. `IsAlwaysRun` is of its basic block.
bool canRepeat(const Instruction &I, bool IsAlwaysRun) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call)
    // Work-groups that signal to one another count on running side by side.
    return !isa<AllocaInst>(I) && !I.isVolatile() && !(I.isAtomic() && isa<LoadInst>(I));
  // Programs let some threads return ahead of a barrier, which works only if they really end.
  if (!isa<IntrinsicInst>(Call) || (Call->isConvergent() && !IsAlwaysRun))
    return false;
  // These tell the number of blocks, or end the thread.
  const StringRef Name = Call->getCalledFunction()->getName();
  return none_of(
      ArrayRef<StringRef>{"nctaid", "cluster", "dispatch", "implicitarg", "exit", "endpgm"},
      [&](StringRef Part) { return Name.contains(Part); });
}

bool canRepeat(Function &Entry) {
  const PostDominatorTree Later(Entry);
  return all_of(instructions(Entry), [&](const Instruction &I) {
    return canRepeat(I, Later.dominates(I.getParent(), &Entry.front()));
  });
}

/// About how many instructions a thread runs. Nothing if it is likely to enter a loop.
std::optional<unsigned> estimateLength(Function &Entry) {
  const DominatorTree Dominators(Entry);
  const LoopInfo Loops(Dominators);
  const BranchProbabilityInfo Odds(Entry, Loops);
  const BlockFrequencyInfo Frequencies(Entry, Odds, Loops);
  const auto Runs = [&](const BasicBlock *Block) {
    return double(Frequencies.getBlockFreq(Block).getFrequency()) /
           double(Frequencies.getEntryFreq().getFrequency());
  };
  constexpr double Rarely = 0.05;
  double Length = 0;
  for (const BasicBlock &Block : Entry) {
    if (Loops.isLoopHeader(&Block) && Runs(Dominators[&Block]->getIDom()->getBlock()) > Rarely)
      return std::nullopt;
    Length += Runs(&Block) * double(Block.size());
  }
  return Length;
}

/// The fewer bytes a thread reads, the more blocks it takes to keep memory busy.
unsigned blocksWorthMerging(unsigned Length, unsigned Bytes, unsigned BlockItems) {
  if (BlockItems <= SmallBlockItems && Length <= LongestInSmallBlocks && Bytes <= 64)
    return Length <= LongestKernel ? 4 : 2;
  if (Length > LongestKernel || Bytes > 64)
    return 1;
  if (Bytes > 16)
    return 2;
  return Bytes == 4 && Length <= ShortKernel ? MostBlocks : 4;
}

/// The first axis whose blocks are many, or else divide evenly.
bool chooseAxis(Merge &Plan, const Kernel &K, const Unit &Work) {
  const bool IsRange = K.Traits.Kind == FALX_KERNEL_RANGE;
  for (Plan.Axis = 0; Plan.Axis < K.Traits.Dimensions; ++Plan.Axis) {
    const uint64_t Extent = assumedValue(Work, {Input::Extent, Plan.Axis});
    const uint64_t FewestBlocks = IsRange ? Extent / format::MaxRangeGroupSize : Extent;
    Plan.IsRagged = IsRange || Extent == 0 || Extent % Plan.Blocks != 0;
    if (!Plan.IsRagged || FewestBlocks >= 4 * uint64_t{Plan.Blocks} || K.Traits.Dimensions == 1)
      return true;
  }
  return false;
}

} // namespace

std::optional<Merge> planMerge(const Kernel &K, const Unit &Work) {
  const uint64_t Fullness =
      std::min<uint64_t>(assumedValue(Work, {Input::Fullness}), format::MostFullness);
  if (Fullness < 2 || !assumedValue(Work, {Input::IsSmall}) || K.Facts.ItemsPerThread > 1 ||
      !canRepeat(*K.Entry))
    return std::nullopt;
  const std::optional<unsigned> Length = estimateLength(*K.Entry);
  if (!Length)
    return std::nullopt;
  const unsigned Assumed = assumedGroupItems(Work);
  const unsigned Worthwhile =
      blocksWorthMerging(*Length, EarlyLoads(*K.Entry, MostBytesAhead).bytes(),
                         Assumed ? Assumed : maxGroupItems(K.Traits));
  Merge Plan;
  // The merged blocks must still fill the device twice over.
  Plan.Blocks = std::min(Worthwhile, 1u << (Fullness - 1));
  Plan.BytesAhead = MostBytesAhead / Plan.Blocks;
  Plan.Unrolls = K.Entry->getInstructionCount() * Plan.Blocks <= LongestUnrolled;
  if (Plan.Blocks == 1 || !chooseAxis(Plan, K, Work))
    return std::nullopt;
  return Plan;
}

} // namespace falx::compiler::gpu
