#include "device-compiler/cpu/common/GridReader.h"

#include "format/Launch.h"

#include "llvm/IR/MDBuilder.h"

using namespace llvm;

namespace falx::compiler::cpu {

LoadInst *GridReader::field(Type *Ty, size_t Offset) const {
  LoadInst *Load = B.CreateLoad(Ty, B.offset(Grid, Offset));
  Load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(B.getContext(), {}));
  Load->setMetadata(LLVMContext::MD_noundef, MDNode::get(B.getContext(), {}));
  return Load;
}

Value *GridReader::extent(unsigned Axis) const {
  if (Axis >= Dimensions)
    return B.getInt64(1);
  return field(B.getInt64Ty(), offsetof(format::Grid, Extent) + Axis * sizeof(uint64_t));
}

Value *GridReader::offset(unsigned Axis) const {
  return field(B.getInt64Ty(), offsetof(format::Grid, Offset) + Axis * sizeof(uint64_t));
}

Value *GridReader::groupSize(unsigned Axis) const {
  if (Axis >= Dimensions)
    return B.getInt32(1);
  if (Required[Axis])
    return B.getInt32(Required[Axis]);
  LoadInst *Size =
      field(B.getInt32Ty(), offsetof(format::Grid, GroupSize) + Axis * sizeof(uint32_t));
  Size->setMetadata(
      LLVMContext::MD_range,
      MDBuilder(B.getContext()).createRange(APInt(32, 1), APInt(32, format::MaxGroupSize + 1)));
  return Size;
}

Value *GridReader::groupItems() const {
  Value *Items = groupSize(0);
  for (unsigned Axis = 1; Axis < Dimensions; ++Axis)
    Items = B.CreateNUWMul(Items, groupSize(Axis));
  return Items;
}

Value *GridReader::log() const { return field(B.getPtrTy(), offsetof(format::Grid, Log)); }

// Divides by multiplying with a reciprocal, which is exact for numbers as small as these.
std::array<Value *, 3> GridReader::localIds(Value *Linear) const {
  constexpr unsigned Shift = 20;
  static_assert(format::MaxGroupSize * format::MaxGroupSize <= 1U << Shift);
  std::array<Value *, 3> Ids{Linear, B.getInt32(0), B.getInt32(0)};
  for (unsigned Axis = 0; Axis + 1 < Dimensions; ++Axis) {
    Value *Size = groupSize(Axis);
    Value *Reciprocal =
        B.CreateAdd(B.CreateUDiv(B.getInt32((1U << Shift) - 1), Size), B.getInt32(1));
    Ids[Axis + 1] = B.CreateLShr(B.CreateMul(Ids[Axis], Reciprocal), Shift);
    Ids[Axis] = B.CreateSub(Ids[Axis], B.CreateMul(Ids[Axis + 1], Size));
  }
  return Ids;
}

} // namespace falx::compiler::cpu
