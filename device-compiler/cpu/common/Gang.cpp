#include "device-compiler/cpu/common/Gang.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace falx::compiler::cpu {

Function *declareBody(Module &M, const Twine &Name) {
  static constexpr StringLiteral Names[] = {
      "argument", "grid",   "local_memory", "private", "saved",   "before",       "after",
      "group0",   "group1", "group2",       "origin0", "origin1", "origin2",      "workspace_bytes",
      "local0",   "local1", "local2",       "linear",  "lane",    "active_lanes", "resume"};
  static_assert(std::size(Names) == param::Count);
  LLVMContext &Context = M.getContext();
  SmallVector<Type *> Types(param::Group, PointerType::get(Context, 0));
  Types.resize(param::Local, Type::getInt64Ty(Context));
  Types.resize(param::Count, Type::getInt32Ty(Context));
  Function *Body = Function::Create(FunctionType::get(Type::getInt32Ty(Context), Types, false),
                                    GlobalValue::InternalLinkage, Name, M);
  for (auto [Parameter, Given] : zip_equal(Body->args(), Names))
    Parameter.setName(Given);
  return Body;
}

std::vector<Shape> Gang::parameterShapes() const {
  assert(isPowerOf2_32(Width) && Width <= 64 && "a mask must fit an integer");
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
