// Makes PTX for NVIDIA GPUs. The driver compiles it when it loads it.
#include "device-compiler/Diagnostics.h"
#include "device-compiler/Linking.h"
#include "device-compiler/Passes.h"
#include "device-compiler/Retarget.h"
#include "device-compiler/gpu/Lowering.h"
#include "device-compiler/gpu/Specialization.h"
#include "device-compiler/library/Embedded.h"
#include "device-compiler/matrix/Lowering.h"
#include "device-compiler/nvidia/Architectures.h"
#include "device-compiler/nvidia/Atomics.h"
#include "device-compiler/nvidia/DoubleConstants.h"
#include "device-compiler/nvidia/NarrowStores.h"
#include "device-compiler/nvidia/TensorCores.h"

#include "falx/records.h"
#include "format/Launch.h"
#include "format/Matrix.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace falx::compiler {
namespace {

constexpr unsigned WarpSize = 32;
/// A block up to this size fits whatever registers its threads take.
constexpr unsigned LargestUnboundedBlock = 256;

void addBarrier(IRBuilderBase &Builder) {
  Builder.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all, {Builder.getInt32(0)});
}

gpu::Vendor describeVendor() {
  using namespace Intrinsic;
  return {library::Nvidia,
          {nvvm_read_ptx_sreg_tid_x, nvvm_read_ptx_sreg_tid_y, nvvm_read_ptx_sreg_tid_z},
          {nvvm_read_ptx_sreg_ctaid_x, nvvm_read_ptx_sreg_ctaid_y, nvvm_read_ptx_sreg_ctaid_z},
          {.HasApproximations = true},
          addBarrier};
}

/// 90 for "sm_90", and 0 for what is no architecture's name.
unsigned numberOf(StringRef Name) {
  unsigned Result = 0;
  return Name.consume_front("sm_") && !Name.getAsInteger(10, Result) ? Result : 0;
}

/// PTX also runs on every later GPU, so one that Falx does not know gets the newest before it.
Expected<nvidia::Architecture> chooseArchitecture(StringRef Name) {
  for (const nvidia::Architecture &Known : reverse(nvidia::Architectures))
    if (numberOf(Known.Name) <= numberOf(Name))
      return Known;
  return failure("Falx cannot compile for the NVIDIA GPU '" + Name + "'; it needs " +
                 nvidia::Architectures[0].Name + " or later");
}

/// Global and shared memory have AMD's numbers. The code generator finds the space of parameters,
/// stack slots and tables by itself, and constant banks are too slow for a divergent index.
unsigned renumber(unsigned Space) {
  return Space == GlobalSpace || Space == LocalSpace ? Space : GenericSpace;
}

void describeEntry(const Kernel &K) {
  Function &Entry = *K.Entry;
  Entry.setCallingConv(CallingConv::PTX_Kernel);
  Entry.removeFnAttr("target-cpu");
  Entry.removeFnAttr("target-features");
  for (Argument &Parameter : Entry.args()) {
    Parameter.addAttr(
        Attribute::getWithByValType(Entry.getContext(), Parameter.getParamByRefType()));
    Parameter.removeAttr(Attribute::ByRef);
    Parameter.addAttr(Attribute::get(Entry.getContext(), "nvvm.grid_constant"));
  }
  // A bound of 1024 threads would leave each only 64 registers.
  if (K.Traits.Kind != FALX_KERNEL_ND_RANGE || K.Traits.GroupSize[0])
    Entry.addFnAttr("nvvm.maxntid", std::to_string(gpu::maxGroupItems(K.Traits)));
}

/// A launch that hardly fills the GPU has registers to spare, and few warps to hide a thread's
/// waits.
void unrollMoreInSparseLaunch(const Unit &Work) {
  if (!is_contained(Work.Assumptions, format::Assumption{{format::Input::Fullness}, 0}))
    return;
  setLlvmOption("unroll-threshold-aggressive", "1200");
  setLlvmOption("unroll-partial-threshold", "400");
}

/// From sm_90, such a kernel can be started while the one before it is still ending, which saves
/// about a microsecond between the two.
void awaitPreviousKernel(Kernel &K) {
  BasicBlock &First = K.Entry->front();
  BasicBlock *Wait = First.splitBasicBlock(First.getFirstNonPHIOrDbgOrAlloca(), "await");
  BasicBlock *Body = Wait->splitBasicBlock(Wait->begin());
  Wait->getTerminator()->eraseFromParent();
  IRBuilder<> Builder(Wait);
  Builder.CreateIntrinsic(Intrinsic::nvvm_griddepcontrol_wait, {});
  // The driver would move read-only loads ahead of the wait, but moves none ahead of a loop. No
  // launch has this much local memory.
  Value *LocalBytes =
      Builder.CreateLoad(Builder.getInt32Ty(),
                         Builder.CreateConstInBoundsGEP1_64(Builder.getInt8Ty(), K.Entry->getArg(0),
                                                            offsetof(format::Grid, LocalBytes)));
  Builder.CreateCondBr(Builder.CreateICmpEQ(LocalBytes, Builder.getInt32(UINT32_MAX)), Wait, Body);
  K.Facts.Flags |= format::AwaitsPreviousKernel;
}

void measureMemory(Kernel &K) {
  const DataLayout &Layout = K.Entry->getDataLayout();
  uint64_t Local = 0;
  Align Padding;
  for (const GlobalValue *Symbol : reachableFrom(*K.Entry))
    if (Symbol->getAddressSpace() == LocalSpace) {
      const Align Alignment = Symbol->getPointerAlignment(Layout);
      Local += alignTo(Layout.getTypeAllocSize(Symbol->getValueType()), Alignment);
      Padding = std::max(Padding, Alignment);
    }
  K.Facts.StaticLocalBytes = alignTo(Local, Padding);
  for (const Instruction &I : K.Entry->front())
    if (const auto *Slot = dyn_cast<AllocaInst>(&I))
      K.Facts.PrivateBytes += Slot->getAllocationSize(Layout).value_or(TypeSize::getZero());
}

class NvidiaCompiler final : public TargetCompiler {
  bool hasSubGroupSize(StringRef, unsigned Size) const override { return Size == WarpSize; }

  Expected<TargetCode> compile(Unit &Work) const override {
    Module &M = Work.M;
    auto Arch = chooseArchitecture(Work.For.Arch);
    if (!Arch)
      return Arch.takeError();
    // The driver optimises whatever it is given, and does best with unrolled loops.
    const unsigned OptLevel = Work.Choices.OptLevel >= 2 ? 3 : 1;
    auto Machine = makeTargetMachine(Work.For.Triple, Arch->Name, Arch->PtxFeature, OptLevel);
    if (!Machine)
      return Machine.takeError();

    for (Kernel &K : Work.Kernels)
      K.Facts.SubGroupSize = WarpSize;
    for (Kernel &K : Work.Kernels)
      if (Error Problem = matrix::lower(K, *nvidia::matrixHardware(*Arch)))
        return Problem;
    if (Error Problem = gpu::lower(Work, describeVendor()))
      return Problem;
    // The driver does not optimise PTX that has debug information.
    StripDebugInfo(M);
    retarget(Work, **Machine, renumber);
    for (Kernel &K : Work.Kernels)
      describeEntry(K);
    // LLVM would do this only when it generates code, too late to learn alignments from it.
    for (Kernel &K : Work.Kernels)
      inferAddressSpaces(*K.Entry);
    unrollMoreInSparseLaunch(Work);
    gpu::optimizeEntries(Work, describeVendor(), **Machine, OptLevel);
    // LLVM leaves a loop with a small bound but no fixed length, as a sub-group's stride often has.
    if (OptLevel == 3)
      runPasses(M,
                "function(loop-unroll<O3;upperbound;no-runtime;no-partial;no-peeling>,"
                "correlated-propagation,instcombine<no-verify-fixpoint>,simplifycfg)",
                Machine->get());
    gpu::finishEntries(Work, describeVendor());
    for (Kernel &K : Work.Kernels) {
      // The driver is more generous with registers if it knows that a block is one warp.
      if (const unsigned Items = gpu::assumedGroupItems(Work);
          Items > LargestUnboundedBlock || (Items != 0 && Items <= WarpSize))
        K.Entry->addFnAttr("nvvm.maxntid", std::to_string(Items));
      nvidia::lowerAtomics(*K.Entry);
      if (K.Facts.Flags & format::MultipliesInHardware)
        nvidia::keepProductLoopsRolled(*K.Entry);
      measureMemory(K);
      if (numberOf(Arch->Name) >= 90)
        awaitPreviousKernel(K);
    }
    nvidia::poolDoubleConstants(M);

    Expected<std::string> Text = emit(M, **Machine, OutputKind::Assembly);
    if (!Text)
      return Text.takeError();
    return TargetCode{nvidia::maskNarrowStores(*Text) + '\0', ""};
  }
};

} // namespace

const TargetCompiler &nvidiaCompiler() {
  static const NvidiaCompiler Instance;
  return Instance;
}

} // namespace falx::compiler
