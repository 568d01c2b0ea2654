#include "device-compiler/cpu/common/Gang.h"

#include "llvm/IR/DataLayout.h"

using namespace llvm;

namespace falx::compiler::cpu {

std::vector<Shape> Gang::parameterShapes() const {
  const unsigned ZeroBits = Log2_32(Width);
  std::vector<Shape> Shapes(param::Count, Shape::uniform());
  Shapes[param::Lane] = {true, 1, 64};
  Shapes[param::Linear] = Shapes[param::Local] = {true, 1, ZeroBits};
  Shapes[param::Origin] = Shape::uniform(Partial ? 0 : ZeroBits);
  return Shapes;
}

uint64_t Gang::share(Team Scope, Type *Ty, Constant *Reset) {
  const uint64_t Offset = alignTo(SharedBytes, SharedAlignment);
  SharedBytes = Offset + Body->getDataLayout().getTypeAllocSize(Ty);
  Shared.push_back({Scope, Ty, Reset, Offset});
  return Offset;
}

} // namespace falx::compiler::cpu
