// Products use PTX's mma, whose layouts are documented, and not wmma, whose layouts are not.
//
// In all of them lane l has line l / 4 of each band of eight, and takes turn l % 4 along it. A turn
// is one register of an operand, or two elements of an accumulator.
#include "device-compiler/nvidia/TensorCores.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace falx::compiler::matrix;

namespace falx::compiler::nvidia {
namespace {

using namespace Intrinsic;
using enum Element;

constexpr unsigned WarpSize = 32, Lines = 8, Sharers = 4, WordBytes = 4;

constexpr Multiplier Turing[] = {{fp16, fp16, nvvm_mma_m16n8k8_row_col_f32_f32, 2, 2},
                                 {sint8, sint8, nvvm_mma_m8n8k16_row_col_s8, 4},
                                 {sint8, uint8, nvvm_mma_m8n8k16_row_col_s8_u8, 4},
                                 {uint8, sint8, nvvm_mma_m8n8k16_row_col_u8_s8, 4},
                                 {uint8, uint8, nvvm_mma_m8n8k16_row_col_u8, 4}};

constexpr Multiplier Ampere[] = {{fp16, fp16, nvvm_mma_m16n8k8_row_col_f32_f32, 2, 2},
                                 {fp16, fp16, nvvm_mma_m16n8k16_row_col_f32_f32, 4, 2},
                                 {bf16, bf16, nvvm_mma_m16n8k8_row_col_bf16, 2, 2},
                                 {bf16, bf16, nvvm_mma_m16n8k16_row_col_bf16, 4, 2},
                                 {sint8, sint8, nvvm_mma_m16n8k16_row_col_s8, 4, 2},
                                 {sint8, sint8, nvvm_mma_m16n8k32_row_col_s8, 8, 2},
                                 {sint8, uint8, nvvm_mma_m16n8k16_row_col_s8_u8, 4, 2},
                                 {sint8, uint8, nvvm_mma_m16n8k32_row_col_s8_u8, 8, 2},
                                 {uint8, sint8, nvvm_mma_m16n8k16_row_col_u8_s8, 4, 2},
                                 {uint8, sint8, nvvm_mma_m16n8k32_row_col_u8_s8, 8, 2},
                                 {uint8, uint8, nvvm_mma_m16n8k16_row_col_u8, 4, 2},
                                 {uint8, uint8, nvvm_mma_m16n8k32_row_col_u8, 8, 2},
                                 {tf32, tf32, nvvm_mma_m16n8k8_row_col_tf32, 2, 2},
                                 {fp64, fp64, nvvm_mma_m8n8k4_row_col_f64, 1}};

unsigned elementsInRegister(Element Of) { return std::max(WordBytes / bytesOf(Of), 1u); }

/// The ldmatrix for 1, 2 or 4 registers.
ID loadOf(unsigned Registers, bool Transposes) {
  constexpr ID ByCount[][2] = {
      {nvvm_ldmatrix_sync_aligned_m8n8_x1_b16, nvvm_ldmatrix_sync_aligned_m8n8_x1_trans_b16},
      {nvvm_ldmatrix_sync_aligned_m8n8_x2_b16, nvvm_ldmatrix_sync_aligned_m8n8_x2_trans_b16},
      {nvvm_ldmatrix_sync_aligned_m8n8_x4_b16, nvvm_ldmatrix_sync_aligned_m8n8_x4_trans_b16}};
  return ByCount[Log2_32(Registers)][Transposes];
}

/// Where the block with this number goes. The GPU keeps the results of one ldmatrix in consecutive
/// registers, as it does an operand of mma, so A's blocks come in the order that mma takes them.
Value *firstSlotOf(Builder &B, const Layout &How, Value *Block) {
  Value *Register = Block;
  if (How.Of.use == Role::a && How.bands() % 2 == 0) {
    Value *InBand = B.getInt32(How.slotsInBand() / How.Run), *Pair = B.CreateLShr(Block, 1);
    Value *Band = B.CreateAdd(B.CreateShl(B.CreateUDiv(Pair, InBand), 1), B.CreateAnd(Block, 1));
    Register = B.CreateAdd(B.CreateMul(Band, InBand), B.CreateURem(Pair, InBand));
  }
  return B.CreateMul(Register, B.getInt32(How.Run));
}

class TensorCores final : public Hardware {
public:
  explicit TensorCores(ArrayRef<Multiplier> Table) : Hardware(WarpSize), Table(Table) {}

  ArrayRef<Multiplier> multipliers() const override { return Table; }

  Values multiply(Builder &B, const Multiplier &Using, Value *, const Values &Left,
                  const Values &Right, const Values &Sums) const override {
    Function *Mma = getOrInsertDeclaration(B.GetInsertBlock()->getModule(), Using.Id);
    // LLVM 22 does not know that the whole warp must run this together.
    Mma->setConvergent();
    const unsigned Run = elementsInRegister(Using.A);
    Values Arguments;
    const auto AddRegister = [&](ArrayRef<Value *> Slots, unsigned First) {
      Arguments.push_back(pack(B, Slots.slice(First, Run), Mma->getArg(0)->getType()));
    };
    // A's registers alternate between its bands.
    for (unsigned First = 0; First < Using.Depth; First += Run)
      for (unsigned Band = 0; Band < Using.BandsOfA; ++Band)
        AddRegister(Left, Band * Using.Depth + First);
    for (unsigned First = 0; First < Using.Depth; First += Run)
      AddRegister(Right, First);
    Arguments.append(Sums);
    return unpack(B, B.CreateCall(Mma, Arguments), Sums[0]->getType());
  }

  bool needsAlignment() const override { return true; }

  /// ldmatrix reads blocks of 8 rows of 16 bytes, and can transpose those of 16-bit elements.
  bool canLoadTogether(const Layout &How, const Memory &From) const override {
    const unsigned Bytes = bytesOf(How.Of.element);
    return How.Run * Bytes == WordBytes && !How.hasPadding() && From.isLocal() &&
           (How.LinesAreRows != From.IsColumnMajor || Bytes == 2);
  }

  /// Each block fills one register in every lane. Lane l gives the address of row l % 8 of
  /// block l / 8.
  Values loadTogether(Builder &B, const Layout &How, Value *Lane,
                      const Memory &From) const override {
    Type *Each = typeOf(How.Of.element, B);
    Value *Stride = B.CreateTrunc(From.Stride, B.getInt32Ty());
    const unsigned Registers = How.slots() / How.Run;
    Values Slots(How.slots());
    for (unsigned Done = 0, Count = 0; Done < Registers; Done += Count) {
      Count = bit_floor(std::min(Registers - Done, 4u));
      Value *Block = B.CreateAdd(B.getInt32(Done), B.CreateAnd(B.CreateLShr(Lane, 3), Count - 1));
      auto [Major, Minor] = How.slotPart(B, firstSlotOf(B, How, Block));
      if (From.IsColumnMajor)
        std::swap(Major, Minor);
      Value *RowStart = B.CreateMul(B.CreateAdd(Major, B.CreateAnd(Lane, 7)), Stride);
      Value *Address = B.CreateGEP(Each, From.Start, B.CreateAdd(RowStart, Minor));
      const ID Load = loadOf(Count, /*Transposes=*/How.LinesAreRows == From.IsColumnMajor);
      const Values Loaded =
          unpack(B, B.CreateIntrinsic(Load, {Address->getType()}, {Address}), Each);
      for (const auto [Index, Held] : enumerate(Loaded)) {
        Value *First = firstSlotOf(B, How, B.getInt32(Done + Index / How.Run));
        Slots[cast<ConstantInt>(First)->getZExtValue() + Index % How.Run] = Held;
      }
    }
    return Slots;
  }

private:
  Spread spreadOf(const Kind &Of) const override {
    const unsigned Run = Of.use == Role::accumulator ? 2 : elementsInRegister(Of.placed_as);
    return {Of.use != Role::b, Lines, Sharers, Run, /*SharersAreAdjacent=*/true};
  }

  ArrayRef<Multiplier> Table;
};

} // namespace

void keepProductLoopsRolled(Function &Entry) {
  const DominatorTree Dominators(Entry);
  const LoopInfo Loops(Dominators);
  for (const Instruction &I : instructions(Entry))
    if (const auto *Call = dyn_cast<IntrinsicInst>(&I);
        Call && Call->getCalledFunction()->getName().starts_with("llvm.nvvm.mma"))
      if (Loop *Around = Loops.getLoopFor(I.getParent()))
        addStringMetadataToLoop(Around, "llvm.loop.unroll.count", 1);
}

std::unique_ptr<Hardware> matrixHardware(const Architecture &Arch) {
  if (Arch.Name == "sm_70" || Arch.Name == "sm_72")
    return std::make_unique<Hardware>(WarpSize);
  if (Arch.Name == "sm_75")
    return std::make_unique<TensorCores>(Turing);
  return std::make_unique<TensorCores>(Ampere);
}

} // namespace falx::compiler::nvidia
