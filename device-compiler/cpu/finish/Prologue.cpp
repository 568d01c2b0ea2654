// Keeps a function's prologue at its start.
//
// LLVM likes to put the prologue off until the first block that needs the stack. For a frame above
// 32 KiB the prologue holds a loop that probes each page, and LLVM 22.1 counts that loop in r11
// without asking whether r11 is in use by then. The option that stops the move holds for the whole
// process, and the frame's size is not known before registers are allocated. So every function
// begins by storing a byte on the stack, which leaves the prologue nowhere else to go.
#include "device-compiler/cpu/Steps.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace falx::compiler::cpu {

void pinPrologue(Function &F) {
  IRBuilder<> B(&F.getEntryBlock(), F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  B.SetCurrentDebugLocation({});
  B.CreateStore(B.getInt8(0), B.CreateAlloca(B.getInt8Ty()), /*isVolatile=*/true);
}

} // namespace falx::compiler::cpu
