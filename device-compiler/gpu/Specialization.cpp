#include "device-compiler/gpu/Specialization.h"

#include "device-compiler/Passes.h"
#include "device-compiler/gpu/Aliasing.h"
#include "device-compiler/gpu/Merging.h"
#include "device-compiler/gpu/SameBits.h"

#include "falx/records.h"
#include "format/Launch.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

#include <map>
#include <set>

using namespace llvm;
using falx::format::Grid;
using falx::format::Input;

namespace falx::compiler::gpu {
namespace {

/// Applies assumptions to one entry. The optimiser keeps uncovering loads of the parameters, as it
/// unrolls loops and removes copies, so it calls this after each round of simplification.
class Folder {
public:
  Folder(ArrayRef<format::Assumption> Assumptions, const Vendor &Gpu) : Gpu(Gpu) {
    for (const auto &[Of, Value] : Assumptions)
      learn(Of, Value);
    // The log is no allocation of the program's.
    Separate.add({GridParameter, offsetof(Grid, Log)}, 0);
  }

  /// Returns whether it changed anything.
  bool fold(Function &Entry) {
    bool Changed = false;
    for (Instruction &I : make_early_inc_range(instructions(Entry))) {
      Changed |= Separate.annotate(I);
      if (auto *Load = dyn_cast<LoadInst>(&I))
        Changed |= foldLoad(*Load);
      else if (auto *Call = dyn_cast<IntrinsicInst>(&I))
        Changed |= foldCall(*Call);
    }
    return Changed;
  }

private:
  void learn(Input Of, uint64_t Value) {
    switch (Of.Kind) {
    case Input::GroupSize:
      GroupSize[Of.Offset] = Value;
      return learnBytes({GridParameter, offsetof(Grid, GroupSize) + 4 * Of.Offset}, 4, Value);
    case Input::Extent:
      Extent[Of.Offset] = Value;
      return learnBytes({GridParameter, offsetof(Grid, Extent) + 8 * Of.Offset}, 8, Value);
    case Input::GlobalOffset:
      return learnBytes({GridParameter, offsetof(Grid, Offset) + 8 * Of.Offset}, 8, Value);
    case Input::IsSmall:
      IsSmall = Value;
      for (unsigned Axis = 0; IsSmall && Axis < 3; ++Axis)
        learnBytes({GridParameter, offsetof(Grid, First) + 8 * Axis}, 8, 0);
      return;
    case Input::Scalar:
      return learnBytes({ArgumentParameter, Of.Offset}, Of.Size, Value);
    case Input::IsAligned:
      if (Value)
        AlignedPointers.insert({ArgumentParameter, Of.Offset});
      return;
    case Input::Allocation:
      if (Value)
        Separate.add({ArgumentParameter, Of.Offset}, Value);
    }
  }

  void learnBytes(Position Start, unsigned Size, uint64_t Value) {
    for (unsigned Index = 0; Index < Size; ++Index)
      KnownBytes[{Start.first, Start.second + Index}] = Value >> CHAR_BIT * Index;
  }

  /// Null unless every byte is known.
  Constant *knownValue(Position Start, Type *Loaded) const {
    const unsigned Bits = Loaded->getPrimitiveSizeInBits();
    if (Bits == 0 || Loaded->getScalarSizeInBits() % CHAR_BIT != 0)
      return nullptr;
    APInt Value(Bits, 0);
    for (unsigned Index = 0; Index < Value.getBitWidth() / CHAR_BIT; ++Index) {
      const auto Byte = KnownBytes.find({Start.first, Start.second + Index});
      if (Byte == KnownBytes.end())
        return nullptr;
      Value.insertBits(Byte->second, CHAR_BIT * Index, CHAR_BIT);
    }
    return ConstantExpr::getBitCast(ConstantInt::get(Loaded->getContext(), Value), Loaded);
  }

  bool foldLoad(LoadInst &Load) const {
    const std::optional<Position> Start = positionOf(Load);
    if (!Start)
      return false;
    if (Constant *Value = knownValue(*Start, Load.getType())) {
      Load.replaceAllUsesWith(Value);
      Load.eraseFromParent();
      return true;
    }
    MDBuilder Metadata(Load.getContext());
    if (Load.getType()->isPointerTy() && AlignedPointers.contains(*Start)) {
      Constant *Bytes =
          ConstantInt::get(Type::getInt64Ty(Load.getContext()), format::AssumedAlignment);
      return annotate(Load, LLVMContext::MD_align,
                      MDNode::get(Load.getContext(), Metadata.createConstant(Bytes)));
    }
    for (unsigned Axis = 0; IsSmall && Axis < 3 && Load.getType()->isIntegerTy(64); ++Axis)
      if (*Start == Position(GridParameter, offsetof(Grid, Extent) + 8 * Axis))
        return annotate(Load, LLVMContext::MD_range,
                        Metadata.createRange({64, 1}, {64, mostExtent(Axis) + 1}));
    return false;
  }

  bool foldCall(IntrinsicInst &Call) const {
    // RowAlignment.cpp hides its choice between two copies. Once that is known, one can go.
    if (Call.getIntrinsicID() == Intrinsic::annotation && isa<Constant>(Call.getArgOperand(0))) {
      Call.replaceAllUsesWith(Call.getArgOperand(0));
      Call.eraseFromParent();
      return true;
    }
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      if (Call.getIntrinsicID() == Gpu.ThreadId[Axis] && GroupSize[Axis])
        return promiseBelow(Call, GroupSize[Axis]);
      // There are no more blocks than units of the extent.
      if (Call.getIntrinsicID() == Gpu.BlockId[Axis] && IsSmall)
        return promiseBelow(Call, mostExtent(Axis));
    }
    return false;
  }

  /// Of a small launch.
  uint64_t mostExtent(unsigned Axis) const {
    if (Extent[Axis])
      return Extent[Axis];
    return Axis ? format::SmallLaunchExtent : format::SmallLaunchItems / std::max(GroupSize[0], 1u);
  }

  static bool promiseBelow(IntrinsicInst &Id, uint64_t Limit) {
    return annotate(Id, LLVMContext::MD_range,
                    MDBuilder(Id.getContext()).createRange({32, 0}, {32, Limit}));
  }

  static bool annotate(Instruction &I, unsigned Kind, MDNode *Fact) {
    const bool IsNew = I.getMetadata(Kind) != Fact;
    I.setMetadata(Kind, Fact);
    return IsNew;
  }

  const Vendor &Gpu;
  std::map<Position, uint8_t> KnownBytes;
  std::set<Position> AlignedPointers;
  Allocations Separate;
  /// By axis, and 0 where unknown.
  unsigned GroupSize[3] = {};
  uint64_t Extent[3] = {};
  bool IsSmall = false;
};

/// The inputs that `Load` reads, which may be a vector of them.
void addInputs(const LoadInst &Load, std::set<Input> &Inputs) {
  const std::optional<Position> Start = positionOf(Load);
  Type *Element = Load.getType()->getScalarType();
  if (!Start || !Element->isSingleValueType())
    return;
  const uint32_t Size = Load.getDataLayout().getTypeStoreSize(Element);
  const uint32_t End = Start->second + Load.getDataLayout().getTypeStoreSize(Load.getType());
  for (uint32_t Offset = Start->second; Offset < End && Size <= sizeof(uint64_t); Offset += Size) {
    const auto AddField = [&](Input::Kinds Kind, uint32_t First) {
      if (Offset >= First && Offset < First + sizeof Grid::Extent)
        Inputs.insert({Kind, (Offset - First) / 8});
    };
    if (Start->first == ArgumentParameter) {
      Inputs.insert({Element->isPointerTy() ? Input::IsAligned : Input::Scalar, Offset, Size});
    } else {
      AddField(Input::Extent, offsetof(Grid, Extent));
      AddField(Input::GlobalOffset, offsetof(Grid, Offset));
    }
  }
}

std::vector<Input> listInputs(const Kernel &K) {
  std::set<Input> Inputs{{Input::IsSmall}};
  if (K.Traits.Kind == FALX_KERNEL_ND_RANGE && !K.Traits.GroupSize[0])
    for (uint32_t Axis = 0; Axis < K.Traits.Dimensions; ++Axis)
      Inputs.insert({Input::GroupSize, Axis});
  // Even if the kernel never reads it, the extent bounds its ids.
  for (uint32_t Axis = 0; K.Traits.Kind != FALX_KERNEL_SINGLE_TASK && Axis < K.Traits.Dimensions;
       ++Axis)
    Inputs.insert({Input::Extent, Axis});
  for (const Instruction &I : instructions(K.Entry))
    if (const auto *Load = dyn_cast<LoadInst>(&I))
      addInputs(*Load, Inputs);
  // That entry's parameter is only the address of the argument.
  if (K.Facts.Flags & format::IndirectArgument)
    std::erase_if(Inputs, [](Input Each) { return Each.Size != 0; });
  std::vector<Input> Listed(Inputs.begin(), Inputs.end());
  Listed.resize(std::min<size_t>(Listed.size(), format::MaxInputs));

  auto Pointers =
      filter_to_vector(Inputs, [](Input Each) { return Each.Kind == Input::IsAligned; });
  Pointers.truncate(std::min<size_t>(Pointers.size(), format::MaxInputs));
  if (K.Traits.Kind != FALX_KERNEL_SINGLE_TASK)
    Listed.push_back({Input::Fullness});
  for (const Input &Pointer : Pointers) {
    if (Pointers.size() > 1)
      Listed.push_back({Input::Allocation, Pointer.Offset, Pointer.Size});
    if (K.GainsFromDeviceMemory)
      Listed.push_back({Input::IsOnDevice, Pointer.Offset, Pointer.Size});
  }
  return Listed;
}

} // namespace

void optimizeEntries(Unit &Work, const Vendor &Gpu, TargetMachine &Machine, unsigned OptLevel) {
  if (Work.Choices.OptLevel < 2)
    return optimize(Work.M, Machine, OptLevel);
  for (const Kernel &K : Work.Kernels)
    fixArithmetic(*K.Entry);
  if (Work.Assumptions.empty())
    return optimize(Work.M, Machine, OptLevel);

  assert(Work.Kernels.size() == 1 && "assumptions are about one kernel");
  Folder Known(Work.Assumptions, Gpu);
  Function &Entry = *Work.Kernels.front().Entry;
  Known.fold(Entry);
  optimize(Work.M, Machine, OptLevel, [&](Function &F) { return &F == &Entry && Known.fold(F); });
}

void finishEntries(Unit &Work, const Vendor &Gpu) {
  if (Work.Choices.OptLevel < 2)
    return;
  const bool IsAmd = Work.For.Triple == format::AmdTriple;
  for (Kernel &K : Work.Kernels) {
    markUnwrittenLoads(*K.Entry);
    if (const std::optional<Merge> Plan = planMerge(K, Work))
      mergeBlocks(K, *Plan, Gpu);
    revealOperands(*K.Entry, /*DriverOptimizes=*/!IsAmd);
    if (Work.Assumptions.empty())
      K.Inputs = listInputs(K);
  }
}

uint64_t assumedValue(const Unit &Work, Input Of) {
  const auto Found = find_if(Work.Assumptions, [&](const auto &Each) { return Each.Of == Of; });
  return Found == Work.Assumptions.end() ? 0 : Found->Value;
}

unsigned assumedGroupItems(const Unit &Work) {
  unsigned Items = 0;
  for (const auto &[Of, Value] : Work.Assumptions)
    if (Of.Kind == Input::GroupSize)
      Items = std::max(Items, 1u) * Value;
  return Items;
}

} // namespace falx::compiler::gpu
