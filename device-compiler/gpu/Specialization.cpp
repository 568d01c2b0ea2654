#include "device-compiler/gpu/Specialization.h"

#include "device-compiler/Passes.h"
#include "device-compiler/gpu/SameBits.h"

#include "falx/records.h"
#include "format/Launch.h"

#include "llvm/Analysis/ValueTracking.h"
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

/// The two parameters of an entry.
enum Parameter : unsigned { GridParameter, ArgumentParameter };
/// A byte of one of them.
using Position = std::pair<unsigned, uint64_t>;

std::optional<Position> positionOf(const LoadInst &Load) {
  int64_t Offset = 0;
  const auto *Base = dyn_cast<Argument>(
      GetPointerBaseWithConstantOffset(Load.getPointerOperand(), Offset, Load.getDataLayout()));
  if (!Base || Offset < 0 || !Load.isSimple())
    return std::nullopt;
  return Position(Base->getArgNo(), Offset);
}

/// Applies assumptions to one entry. The optimiser keeps uncovering loads of the parameters, as it
/// unrolls loops and removes copies, so it calls this after each round of simplification.
class Folder {
public:
  Folder(ArrayRef<format::Assumption> Assumptions, const Vendor &Gpu) : Gpu(Gpu) {
    for (const auto &[Of, Value] : Assumptions)
      learn(Of, Value);
  }

  /// Returns whether it changed anything.
  bool fold(Function &Entry) const {
    bool Changed = false;
    for (Instruction &I : make_early_inc_range(instructions(Entry))) {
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
    case Input::Integer:
      return learnBytes({ArgumentParameter, Of.Offset}, Of.Size, Value);
    case Input::IsAligned:
      if (Value)
        AlignedPointers.insert({ArgumentParameter, Of.Offset});
    }
  }

  void learnBytes(Position Start, unsigned Size, uint64_t Value) {
    for (unsigned Index = 0; Index < Size; ++Index)
      KnownBytes[{Start.first, Start.second + Index}] = Value >> CHAR_BIT * Index;
  }

  /// Null unless every byte is known.
  Constant *knownValue(Position Start, Type *Loaded) const {
    if (!Loaded->isIntegerTy() || Loaded->getIntegerBitWidth() % CHAR_BIT != 0)
      return nullptr;
    APInt Value(Loaded->getIntegerBitWidth(), 0);
    for (unsigned Index = 0; Index < Value.getBitWidth() / CHAR_BIT; ++Index) {
      const auto Byte = KnownBytes.find({Start.first, Start.second + Index});
      if (Byte == KnownBytes.end())
        return nullptr;
      Value.insertBits(Byte->second, CHAR_BIT * Index, CHAR_BIT);
    }
    return ConstantInt::get(Loaded, Value);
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
  /// By axis, and 0 where unknown.
  unsigned GroupSize[3] = {};
  uint64_t Extent[3] = {};
  bool IsSmall = false;
};

/// The inputs that `Load` reads, which may be a vector of them.
void addInputs(const LoadInst &Load, std::set<Input> &Inputs) {
  const std::optional<Position> Start = positionOf(Load);
  Type *Element = Load.getType()->getScalarType();
  if (!Start || !Element->isIntOrPtrTy())
    return;
  const uint32_t Size = Load.getDataLayout().getTypeStoreSize(Element);
  const uint32_t End = Start->second + Load.getDataLayout().getTypeStoreSize(Load.getType());
  for (uint32_t Offset = Start->second; Offset < End && Size <= sizeof(uint64_t); Offset += Size) {
    const auto AddField = [&](Input::Kinds Kind, uint32_t First) {
      if (Offset >= First && Offset < First + sizeof Grid::Extent)
        Inputs.insert({Kind, (Offset - First) / 8});
    };
    if (Start->first == ArgumentParameter) {
      Inputs.insert({Element->isPointerTy() ? Input::IsAligned : Input::Integer, Offset, Size});
    } else {
      AddField(Input::Extent, offsetof(Grid, Extent));
      AddField(Input::GlobalOffset, offsetof(Grid, Offset));
    }
  }
}

std::vector<Input> listInputs(const Kernel &K, bool IsAmd) {
  std::set<Input> Inputs;
  // AMD kernels are compiled for the largest group, so they gain registers even if nothing folds.
  if (K.Traits.Kind == FALX_KERNEL_ND_RANGE && !K.Traits.GroupSize[0] && (K.CanFold || IsAmd))
    for (uint32_t Axis = 0; Axis < K.Traits.Dimensions; ++Axis)
      Inputs.insert({Input::GroupSize, Axis});
  if (K.CanFold) {
    Inputs.insert({Input::IsSmall});
    for (const Instruction &I : instructions(K.Entry))
      if (const auto *Load = dyn_cast<LoadInst>(&I))
        addInputs(*Load, Inputs);
  }
  // That entry's parameter is only the address of the argument.
  if (K.Facts.Flags & format::IndirectArgument)
    std::erase_if(Inputs, [](Input Each) { return Each.Size != 0; });
  std::vector<Input> Listed(Inputs.begin(), Inputs.end());
  Listed.resize(std::min<size_t>(Listed.size(), format::MaxInputs));
  return Listed;
}

} // namespace

void optimizeEntries(Unit &Work, const Vendor &Gpu, TargetMachine &Machine, unsigned OptLevel) {
  for (Kernel &K : Work.Kernels) {
    K.CanFold = Work.Choices.OptLevel >= 2 && hasFixedArithmetic(*K.Entry);
    if (K.CanFold)
      fixArithmetic(*K.Entry);
  }
  if (Work.Assumptions.empty() || !Work.Kernels.front().CanFold)
    return optimize(Work.M, Machine, OptLevel);

  assert(Work.Kernels.size() == 1 && "assumptions are about one kernel");
  const Folder Known(Work.Assumptions, Gpu);
  Function &Entry = *Work.Kernels.front().Entry;
  Known.fold(Entry);
  optimize(Work.M, Machine, OptLevel, [&](Function &F) { return &F == &Entry && Known.fold(F); });
}

void finishEntries(Unit &Work) {
  const bool IsAmd = Work.For.Triple == format::AmdTriple;
  for (Kernel &K : Work.Kernels) {
    if (K.CanFold)
      revealOperands(*K.Entry, /*DriverOptimizes=*/!IsAmd);
    if (Work.Choices.OptLevel >= 2 && Work.Assumptions.empty())
      K.Inputs = listInputs(K, IsAmd);
  }
}

unsigned assumedGroupItems(const Unit &Work) {
  unsigned Items = 0;
  for (const auto &[Of, Value] : Work.Assumptions)
    if (Of.Kind == Input::GroupSize)
      Items = std::max(Items, 1u) * Value;
  return Items;
}

} // namespace falx::compiler::gpu
