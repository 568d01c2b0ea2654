#include "device-compiler/cpu/plan/Accesses.h"

#include "device-compiler/cpu/common/Calls.h"

using namespace llvm;

namespace falx::compiler::cpu {

bool isPackable(Type *Ty) {
  return Ty->isPointerTy() || ((Ty->isIntegerTy() || Ty->isFloatingPointTy()) &&
                               is_contained({8U, 16U, 32U, 64U}, Ty->getScalarSizeInBits()));
}

std::optional<int64_t> vectorStep(const Instruction &Access, Shape Address, bool Masked,
                                  Isa Level) {
  // Up to this many elements apart, loading everything and picking from it beats a gather.
  constexpr int64_t MaxLoadStep = 4;

  // An access to a short vector is judged by its elements, into which it will be split.
  Type *Element = getLoadStoreType(&Access)->getScalarType();
  if (!Address.Affine || !isPackable(Element) || Access.isAtomic() || Access.isVolatile())
    return std::nullopt;
  const int64_t Bytes = Access.getDataLayout().getTypeStoreSize(Element);
  if (Address.Stride % Bytes != 0)
    return std::nullopt;
  const int64_t Step = Address.Stride / Bytes;
  if (Step == 0 || (Step == 1 && isLanesOwn(Access)))
    return Step;
  const bool HasMaskedMoves = Level == Isa::Avx512 || (Level == Isa::Avx2 && Bytes >= 4);
  if (Masked && !HasMaskedMoves)
    return std::nullopt;
  const int64_t MaxStep = isa<LoadInst>(Access) && !Masked ? MaxLoadStep : 1;
  return Step >= -1 && Step <= MaxStep ? std::optional(Step) : std::nullopt;
}

} // namespace falx::compiler::cpu
