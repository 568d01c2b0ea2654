// Every product is made of the instructions for 16 by 16. A's type does not say how wide B is, so
// it cannot choose between those and the ones for 32 by 32.
#include "device-compiler/amd/MatrixCores.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace llvm;
using namespace falx::compiler::matrix;

namespace falx::compiler::amd {
namespace {

using namespace Intrinsic;
using enum Element;

constexpr unsigned Side = 16;

constexpr Multiplier Cdna1[] = {{fp16, fp16, amdgcn_mfma_f32_16x16x16f16, 4},
                                {bf16, bf16, amdgcn_mfma_f32_16x16x8bf16, 2},
                                {sint8, sint8, amdgcn_mfma_i32_16x16x16i8, 4},
                                {tf32, tf32, amdgcn_mfma_f32_16x16x4f32, 1},
                                {fp32, fp32, amdgcn_mfma_f32_16x16x4f32, 1}};

constexpr Multiplier Cdna2[] = {
    {fp16, fp16, amdgcn_mfma_f32_16x16x16f16, 4},  {bf16, bf16, amdgcn_mfma_f32_16x16x16bf16_1k, 4},
    {sint8, sint8, amdgcn_mfma_i32_16x16x16i8, 4}, {tf32, tf32, amdgcn_mfma_f32_16x16x4f32, 1},
    {fp32, fp32, amdgcn_mfma_f32_16x16x4f32, 1},   {fp64, fp64, amdgcn_mfma_f64_16x16x4f64, 1}};

constexpr Multiplier Cdna3[] = {{fp16, fp16, amdgcn_mfma_f32_16x16x16f16, 4},
                                {bf16, bf16, amdgcn_mfma_f32_16x16x16bf16_1k, 4},
                                {sint8, sint8, amdgcn_mfma_i32_16x16x32_i8, 8},
                                {tf32, tf32, amdgcn_mfma_f32_16x16x8_xf32, 2},
                                {fp32, fp32, amdgcn_mfma_f32_16x16x4f32, 1},
                                {fp64, fp64, amdgcn_mfma_f64_16x16x4f64, 1}};

constexpr Multiplier Cdna4[] = {{fp16, fp16, amdgcn_mfma_f32_16x16x16f16, 4},
                                {fp16, fp16, amdgcn_mfma_f32_16x16x32_f16, 8},
                                {bf16, bf16, amdgcn_mfma_f32_16x16x16bf16_1k, 4},
                                {bf16, bf16, amdgcn_mfma_f32_16x16x32_bf16, 8},
                                {sint8, sint8, amdgcn_mfma_i32_16x16x32_i8, 8},
                                {sint8, sint8, amdgcn_mfma_i32_16x16x64_i8, 16},
                                {tf32, tf32, amdgcn_mfma_f32_16x16x4f32, 1},
                                {fp32, fp32, amdgcn_mfma_f32_16x16x4f32, 1},
                                {fp64, fp64, amdgcn_mfma_f64_16x16x4f64, 1}};

constexpr Multiplier Rdna[] = {{fp16, fp16, amdgcn_wmma_f32_16x16x16_f16, 8},
                               {bf16, bf16, amdgcn_wmma_f32_16x16x16_bf16, 8},
                               {sint8, sint8, amdgcn_wmma_i32_16x16x16_iu8, 8},
                               {sint8, uint8, amdgcn_wmma_i32_16x16x16_iu8, 8},
                               {uint8, sint8, amdgcn_wmma_i32_16x16x16_iu8, 8},
                               {uint8, uint8, amdgcn_wmma_i32_16x16x16_iu8, 8}};

/// A lane takes as long a run of its line as one load can read.
Spread operandSpread(const Kind &Of, unsigned Sharers) {
  constexpr unsigned WidestLoad = 16;
  const bool IsA = Of.use == Role::a;
  const unsigned Share = bit_ceil(divideCeil(IsA ? Of.columns : Of.rows, Sharers));
  return {IsA, Side, Sharers, std::min(Share, WidestLoad / bytesOf(Of.placed_as))};
}

class Mfma final : public Hardware {
public:
  explicit Mfma(ArrayRef<Multiplier> Table) : Hardware(64), Table(Table) {}

  ArrayRef<Multiplier> multipliers() const override { return Table; }

  Values multiply(Builder &B, const Multiplier &Using, Value *, const Values &Left,
                  const Values &Right, const Values &Sums) const override {
    Type *Operand = getType(B.getContext(), Using.Id)->getParamType(0);
    // The last three would broadcast or swizzle the operands.
    Value *Plain = B.getInt32(0);
    Value *Result = B.CreateIntrinsic(Using.Id, {pack(B, Left, Operand), pack(B, Right, Operand),
                                                 pack(B, Sums), Plain, Plain, Plain});
    return unpack(B, Result, Sums[0]->getType());
  }

private:
  Spread spreadOf(const Kind &Of) const override {
    if (Of.use != Role::accumulator)
      return operandSpread(Of, 4);
    return {/*LinesAreRows=*/false, Side, /*Sharers=*/4, /*Run=*/Of.placed_as == fp64 ? 1u : 4u};
  }

  ArrayRef<Multiplier> Table;
};

class Wmma final : public Hardware {
public:
  explicit Wmma(bool IsRdna3) : Hardware(32), IsRdna3(IsRdna3) {}

  ArrayRef<Multiplier> multipliers() const override { return Rdna; }

  Values multiply(Builder &B, const Multiplier &Using, Value *Lane, const Values &Left,
                  const Values &Right, const Values &Sums) const override {
    Value *X = operand(B, Lane, Left), *Y = operand(B, Lane, Right), *Addend = pack(B, Sums);
    Values Arguments{X, Y, Addend};
    if (Using.Id == amdgcn_wmma_i32_16x16x16_iu8)
      Arguments = {B.getInt1(Using.A == sint8), X, B.getInt1(Using.B == sint8), Y, Addend,
                   /*clamp*/ B.getFalse()};
    return unpack(B, B.CreateIntrinsic(Addend->getType(), Using.Id, Arguments), Sums[0]->getType());
  }

private:
  Spread spreadOf(const Kind &Of) const override {
    if (Of.use != Role::accumulator)
      return operandSpread(Of, 2);
    return {/*LinesAreRows=*/false, Side, /*Sharers=*/2, /*Run=*/IsRdna3 ? 1u : 8u};
  }

  /// RDNA 3 wants the whole line in both of the lanes that share it.
  static Values joinHalves(Builder &B, Value *Lane, const Values &Own) {
    Value *IsFirst = B.CreateICmpULT(Lane, B.getInt32(Side));
    Values First, Second;
    for (Value *Word : Own) {
      // The two constants give each lane the one at its own place in the other half.
      Value *Other =
          B.CreateIntrinsic(Word->getType(), amdgcn_permlanex16,
                            {PoisonValue::get(Word->getType()), Word, B.getInt32(0x76543210),
                             B.getInt32(0xfedcba98), B.getFalse(), B.getFalse()});
      First.push_back(B.CreateSelect(IsFirst, Word, Other));
      Second.push_back(B.CreateSelect(IsFirst, Other, Word));
    }
    First.append(Second);
    return First;
  }

  Value *operand(Builder &B, Value *Lane, const Values &Slots) const {
    Values Words = unpack(B, pack(B, Slots), B.getInt32Ty());
    if (IsRdna3)
      Words = joinHalves(B, Lane, Words);
    Type *Each = Slots[0]->getType();
    return pack(B, Words,
                Each->isIntegerTy(8) ? nullptr : FixedVectorType::get(Each, 2 * Words.size()));
  }

  bool IsRdna3;
};

} // namespace

std::unique_ptr<Hardware> matrixHardware(const TargetId &Id, unsigned SubGroupSize) {
  const StringRef Name = Id.Processor;
  const auto Table = StringSwitch<ArrayRef<Multiplier>>(Name)
                         .Case("gfx908", Cdna1)
                         .Case("gfx90a", Cdna2)
                         .Case("gfx942", Cdna3)
                         .Case("gfx950", Cdna4)
                         .Default({});
  if (!Table.empty() && SubGroupSize == 64)
    return std::make_unique<Mfma>(Table);
  const bool IsRdna3 = Name.starts_with("gfx110") || Name.starts_with("gfx115");
  if ((IsRdna3 || Name.starts_with("gfx120")) && SubGroupSize == 32)
    return std::make_unique<Wmma>(IsRdna3);
  return std::make_unique<Hardware>(SubGroupSize);
}

} // namespace falx::compiler::amd
