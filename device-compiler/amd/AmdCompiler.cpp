// Makes code objects for AMD GPUs.
#include "device-compiler/Diagnostics.h"
#include "device-compiler/Passes.h"
#include "device-compiler/amd/Atomics.h"
#include "device-compiler/amd/CodeObject.h"
#include "device-compiler/amd/MatrixCores.h"
#include "device-compiler/amd/TargetId.h"
#include "device-compiler/amd/Workarounds.h"
#include "device-compiler/gpu/Lowering.h"
#include "device-compiler/gpu/Specialization.h"
#include "device-compiler/library/Embedded.h"
#include "device-compiler/matrix/Lowering.h"

#include "falx/records.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace falx::compiler {
namespace {

constexpr Intrinsic::ID FloatIntrinsics[] = {Intrinsic::exp, Intrinsic::exp2, Intrinsic::exp10,
                                             Intrinsic::log, Intrinsic::log2, Intrinsic::log10};
constexpr Intrinsic::ID HalfIntrinsics[] = {Intrinsic::exp2, Intrinsic::log2, Intrinsic::sqrt};

void addBarrier(IRBuilderBase &Builder) {
  const SyncScope::ID Group = Builder.getContext().getOrInsertSyncScopeID("workgroup");
  Builder.CreateFence(AtomicOrdering::Release, Group);
  Builder.CreateIntrinsic(Intrinsic::amdgcn_s_barrier, {});
  Builder.CreateFence(AtomicOrdering::Acquire, Group);
}

gpu::Vendor describeVendor() {
  using namespace Intrinsic;
  return {library::Amd,
          {amdgcn_workitem_id_x, amdgcn_workitem_id_y, amdgcn_workitem_id_z},
          {amdgcn_workgroup_id_x, amdgcn_workgroup_id_y, amdgcn_workgroup_id_z},
          {FloatIntrinsics, HalfIntrinsics, /*HasApproximations=*/true},
          addBarrier};
}

/// Answers one of the device library's questions about the target.
void foldQuery(Function &Entry, StringRef Name, unsigned Answer) {
  Function *Query = Entry.getParent()->getFunction(Name);
  if (!Query)
    return;
  for (User *Caller : make_early_inc_range(Query->users()))
    if (auto *Call = cast<Instruction>(Caller); Call->getFunction() == &Entry) {
      Call->replaceAllUsesWith(ConstantInt::get(Call->getType(), Answer));
      Call->eraseFromParent();
    }
}

void describeEntry(const Kernel &K, const amd::TargetId &Id) {
  Function &Entry = *K.Entry;
  const unsigned WaveSize = Id.waveSizeFor(K.Facts.SubGroupSize);
  Entry.setVisibility(GlobalValue::ProtectedVisibility);
  Entry.addFnAttr("target-cpu", Id.Processor);
  Entry.addFnAttr("target-features", Id.features() + "+wavefrontsize" + std::to_string(WaveSize));
  Entry.addFnAttr("uniform-work-group-size", "true");

  const bool IsFixed = K.Traits.Kind == FALX_KERNEL_ND_RANGE && K.Traits.GroupSize[0];
  const std::string Most = std::to_string(gpu::maxGroupItems(K.Traits));
  Entry.addFnAttr("amdgpu-flat-work-group-size", (IsFixed ? Most : "1") + "," + Most);
  if (!IsFixed)
    return;
  LLVMContext &Context = Entry.getContext();
  const auto Sizes = map_to_vector(K.Traits.GroupSize, [&](unsigned Size) -> Metadata * {
    return ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(Context), Size));
  });
  Entry.setMetadata("reqd_work_group_size", MDNode::get(Context, Sizes));
}

void budgetRegistersFor(Function &Entry, unsigned GroupItems) {
  const std::string Items = std::to_string(GroupItems);
  Entry.addFnAttr("amdgpu-flat-work-group-size", Items + "," + Items);
  // The optimiser derived this from the largest group.
  Entry.removeFnAttr("amdgpu-waves-per-eu");
}

class AmdCompiler final : public TargetCompiler {
  bool hasSubGroupSize(StringRef Arch, unsigned Size) const override {
    return Size == 32 || amd::TargetId{Arch.split(':').first.str(), {}}.hasWaveSize(Size);
  }

  Expected<TargetCode> compile(Unit &Work) const override {
    Module &M = Work.M;
    auto Id = amd::TargetId::parse(Work.For.Arch);
    if (!Id)
      return Id.takeError();
    // Without the optimiser, every variable would live in scratch memory.
    const unsigned OptLevel = std::max(Work.Choices.OptLevel, 1u);
    auto Machine = makeTargetMachine(Work.For.Triple, Id->Processor, Id->features(), OptLevel);
    if (!Machine)
      return Machine.takeError();

    const unsigned NativeWave = Id->hasWaveSize(32) ? 32 : 64;
    for (Kernel &K : Work.Kernels) {
      K.Facts.SubGroupSize = K.Traits.SubGroupSize ? K.Traits.SubGroupSize : NativeWave;
      amd::describeAtomics(K, Work);
    }
    for (Kernel &K : Work.Kernels)
      if (Error Problem = matrix::lower(K, *amd::matrixHardware(*Id, K.Facts.SubGroupSize)))
        return Problem;
    if (Error Problem = gpu::lower(Work, describeVendor()))
      return Problem;
    for (Kernel &K : Work.Kernels) {
      foldQuery(*K.Entry, "__falx_amd_generation", Id->generation());
      foldQuery(*K.Entry, "__falx_amd_wave_size", Id->waveSizeFor(K.Facts.SubGroupSize));
      describeEntry(K, *Id);
    }
    M.setModuleFlag(Module::Error, "amdhsa_code_object_version", 100 * Work.CodeObject);
    gpu::optimizeEntries(Work, describeVendor(), **Machine, OptLevel);
    gpu::finishEntries(Work, describeVendor());
    for (Kernel &K : Work.Kernels) {
      if (const unsigned Items = gpu::assumedGroupItems(Work))
        budgetRegistersFor(*K.Entry, Items);
      amd::avoidCodeGeneratorFaults(*K.Entry);
    }

    Expected<amd::CodeObject> Code = amd::generate(M, **Machine);
    if (!Code)
      return Code.takeError();
    for (Kernel &K : Work.Kernels) {
      K.Facts.StaticLocalBytes = Code->Descriptors[K.Symbol].group_segment_fixed_size;
      K.Facts.PrivateBytes = Code->Descriptors[K.Symbol].private_segment_fixed_size;
    }
    return TargetCode{std::move(Code->Bytes), {}};
  }
};

} // namespace

const TargetCompiler &amdCompiler() {
  static const AmdCompiler Instance;
  return Instance;
}

} // namespace falx::compiler
