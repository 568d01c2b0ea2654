// Makes barriers opaque to alias analysis.
//
// While a barrier is a call, LLVM moves no access across it. Later steps remove those calls and put
// the code of many work-items into one function, where two kinds of metadata would still let it:
// types, although local memory may hold floats before a barrier and integers after it, and
// `restrict`, which says nothing about other work-items. A fence in the barrier's place is not
// enough, since dead stores are removed across fences. So a kernel that synchronises loses both
// kinds. What LLVM can tell from the addresses themselves stays true, and it keeps that.
#include "device-compiler/cpu/Steps.h"
#include "device-compiler/cpu/common/Calls.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace falx::compiler::cpu {

void dropAliasMetadata(Function &F) {
  const auto Synchronises = [](const Instruction &I) {
    return teamOf(I) || isStrongerThanMonotonic(orderingOf(I));
  };
  if (none_of(instructions(F), Synchronises))
    return;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (isa<NoAliasScopeDeclInst>(I))
      I.eraseFromParent();
    else
      I.setAAMetadata(AAMDNodes());
  }
}

} // namespace falx::compiler::cpu
