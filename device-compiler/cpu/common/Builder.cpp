#include "device-compiler/cpu/common/Builder.h"

#include "llvm/IR/MDBuilder.h"

using namespace llvm;

namespace falx::compiler::cpu {

BasicBlock *Builder::block(const Twine &Name) {
  return BasicBlock::Create(getContext(), Name, GetInsertBlock()->getParent());
}

AllocaInst *Builder::variable(Type *Ty) {
  BasicBlock &Entry = GetInsertBlock()->getParent()->getEntryBlock();
  return new AllocaInst(Ty, 0, nullptr, Entry.getDataLayout().getPrefTypeAlign(Ty), "",
                        Entry.begin());
}

AllocaInst *Builder::variable(Value *Initial) {
  AllocaInst *Variable = variable(Initial->getType());
  set(Variable, Initial);
  return Variable;
}

Value *Builder::get(AllocaInst *Variable) {
  return CreateLoad(Variable->getAllocatedType(), Variable);
}

void Builder::when(Value *Condition, Action Then, Action Else, bool Likely) {
  if (auto *Known = dyn_cast<ConstantInt>(Condition)) {
    if (Action Taken = Known->isOne() ? Then : Else)
      Taken();
    return;
  }
  BasicBlock *Yes = block(), *No = Else ? block() : nullptr, *Join = block();
  CreateCondBr(Condition, Yes, No ? No : Join,
               Likely ? MDBuilder(getContext()).createLikelyBranchWeights() : nullptr);
  SetInsertPoint(Yes);
  Then();
  CreateBr(Join);
  if (Else) {
    SetInsertPoint(No);
    Else();
    CreateBr(Join);
  }
  Join->moveAfter(GetInsertBlock());
  SetInsertPoint(Join);
}

Value *Builder::either(Value *Likely, Producer Then, Producer Else) {
  AllocaInst *Result = nullptr;
  const auto Keep = [&](Value *V) {
    if (!V)
      return;
    if (!Result)
      Result = variable(V->getType());
    set(Result, V);
  };
  when(Likely, [&] { Keep(Then()); }, [&] { Keep(Else()); }, /*Likely=*/true);
  return Result ? get(Result) : nullptr;
}

BranchInst *Builder::repeat(Producer Body) {
  BasicBlock *Head = block("loop");
  CreateBr(Head);
  SetInsertPoint(Head);
  Value *Again = Body();
  BasicBlock *Exit = block();
  BranchInst *BackEdge = CreateCondBr(Again, Head, Exit);
  SetInsertPoint(Exit);
  return BackEdge;
}

BranchInst *Builder::count(Value *Begin, Value *End, unsigned Step,
                           function_ref<void(Value *)> Body) {
  BasicBlock *Before = GetInsertBlock();
  return repeat([&] {
    PHINode *Index = CreatePHI(Begin->getType(), 2);
    Body(Index);
    Value *Next = CreateAdd(Index, ConstantInt::get(Index->getType(), Step), "", true, true);
    Index->addIncoming(Begin, Before);
    Index->addIncoming(Next, GetInsertBlock());
    return CreateICmpULT(Next, End);
  });
}

void keepRolled(BranchInst *BackEdge) {
  LLVMContext &Context = BackEdge->getContext();
  MDNode *Hint = MDNode::get(Context, MDString::get(Context, "llvm.loop.disable_nonforced"));
  MDNode *Id = MDNode::getDistinct(Context, {nullptr, Hint});
  Id->replaceOperandWith(0, Id);
  BackEdge->setMetadata(LLVMContext::MD_loop, Id);
}

} // namespace falx::compiler::cpu
