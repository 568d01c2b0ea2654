#include "device-compiler/matrix/Elements.h"

using namespace llvm;

namespace falx::compiler::matrix {
namespace {

bool isInteger(Element Of) { return Of >= Element::sint8; }
bool isSigned(Element Of) { return Of < Element::uint8; }

Value *widenBfloat16(Builder &B, Value *Bits) {
  return B.CreateBitCast(B.CreateShl(B.CreateZExt(Bits, B.getInt32Ty()), 16), B.getFloatTy());
}

/// Rounds as the class bfloat16 does. LLVM's own conversion is a library call on some targets.
Value *roundToBfloat16(Builder &B, Value *Float) {
  Value *Bits = B.CreateBitCast(Float, B.getInt32Ty());
  Value *IsOdd = B.CreateAnd(B.CreateLShr(Bits, 16), 1);
  Value *Rounded = B.CreateAdd(B.CreateAdd(Bits, B.getInt32(0x7fff)), IsOdd);
  Value *IsNan = B.CreateICmpUGT(B.CreateAnd(Bits, 0x7fffffff), B.getInt32(0x7f800000));
  Value *Chosen = B.CreateSelect(IsNan, B.CreateOr(Bits, 0x400000), Rounded);
  return B.CreateTrunc(B.CreateLShr(Chosen, 16), B.getInt16Ty());
}

} // namespace

unsigned bytesOf(Element Of) {
  if (isInteger(Of))
    return 1 << (unsigned(Of) - unsigned(isSigned(Of) ? Element::sint8 : Element::uint8));
  if (Of == Element::bf16 || Of == Element::fp16)
    return 2;
  return Of == Element::fp64 ? 8 : 4;
}

Type *typeOf(Element Of, Builder &B) {
  if (isInteger(Of) || Of == Element::bf16)
    return B.getIntNTy(8 * bytesOf(Of));
  if (Of == Element::fp16)
    return B.getHalfTy();
  return Of == Element::fp64 ? B.getDoubleTy() : B.getFloatTy();
}

Element sumTypeOf(ArrayRef<Element> Operands) {
  const bool IsWide = any_of(Operands, [](Element Each) { return bytesOf(Each) == 8; });
  if (isInteger(Operands.front()))
    return IsWide ? Element::sint64 : Element::sint32;
  return IsWide ? Element::fp64 : Element::fp32;
}

Value *convert(Builder &B, Value *V, Element From, Element To) {
  if (From == To)
    return V;
  if (From == Element::bf16)
    return convert(B, widenBfloat16(B, V), Element::fp32, To);
  if (To == Element::bf16)
    return roundToBfloat16(B, convert(B, V, From, Element::fp32));
  Type *Wanted = typeOf(To, B);
  return B.CreateCast(CastInst::getCastOpcode(V, isSigned(From), Wanted, isSigned(To)), V, Wanted);
}

Value *pack(Builder &B, ArrayRef<Value *> Elements, Type *As) {
  Value *Vector = PoisonValue::get(FixedVectorType::get(Elements[0]->getType(), Elements.size()));
  for (const auto [Index, Each] : enumerate(Elements))
    Vector = B.CreateInsertElement(Vector, Each, Index);
  return As ? B.CreateBitCast(Vector, As) : Vector;
}

Values unpack(Builder &B, Value *Packed, Type *Each) {
  Values Elements;
  if (auto *Members = dyn_cast<StructType>(Packed->getType())) {
    for (unsigned Index = 0; Index < Members->getNumElements(); ++Index)
      Elements.append(unpack(B, B.CreateExtractValue(Packed, Index), Each));
    return Elements;
  }
  const unsigned Count =
      Packed->getType()->getPrimitiveSizeInBits() / Each->getPrimitiveSizeInBits();
  if (Count == 1 && !Packed->getType()->isVectorTy())
    return {B.CreateBitCast(Packed, Each)};
  Value *Vector = B.CreateBitCast(Packed, FixedVectorType::get(Each, Count));
  for (unsigned Index = 0; Index < Count; ++Index)
    Elements.push_back(B.CreateExtractElement(Vector, Index));
  return Elements;
}

} // namespace falx::compiler::matrix
