// Makes the function that the runtime calls, which is loops round the kernel's body.
//
// The entry is given a run of units of the grid, and cuts it into rows. For a range kernel a unit
// is a work-item: full gangs take the middle of each row, and another version its ends. For an
// nd-range kernel a unit is a work-group: all its gangs run up to the first barrier, then all up to
// the next, and so on. Where gangs may stop at different places, the entry notes where each waits,
// and goes on from the earliest.
#include "device-compiler/cpu/Steps.h"
#include "device-compiler/cpu/common/Calls.h"
#include "device-compiler/cpu/common/GridReader.h"
#include "format/Launch.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <falx/records.h>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

enum EntryParameter : unsigned { ArgumentBytes, Shape, Begin, End, Workspace };

Function *declareEntry(const KernelTraits &Traits, Function &Body) {
  LLVMContext &Context = Body.getContext();
  Type *Pointer = PointerType::get(Context, 0), *Index = Type::getInt64Ty(Context);
  Function *Entry = Function::Create(
      FunctionType::get(Type::getVoidTy(Context), {Pointer, Pointer, Index, Index, Pointer}, false),
      GlobalValue::ExternalLinkage, Traits.Name, Body.getParent());
  Entry->setVisibility(GlobalValue::ProtectedVisibility);
  const AttributeList Attributes = Body.getAttributes();
  Entry->addFnAttrs(AttrBuilder(Context, Attributes.getFnAttrs()));
  Entry->addParamAttrs(
      ArgumentBytes,
      AttrBuilder(Context, Attributes.getParamAttrs(param::Argument)).addAlignmentAttr(16));
  Entry->addParamAttrs(Shape, AttrBuilder(Context, Attributes.getParamAttrs(param::Grid)));
  Entry->addParamAttrs(Workspace, AttrBuilder(Context)
                                      .addAttribute(Attribute::NoAlias)
                                      .addDereferenceableAttr(format::CpuLocalBytes)
                                      .addAlignmentAttr(4096));
  return Entry;
}

/// The offsets of the shared slots in which Code saves values, as splitAtBarriers writes them.
DenseSet<uint64_t> savedSlots(const Function &Code) {
  DenseSet<uint64_t> Offsets;
  for (const User *Address : Code.getArg(param::After)->users())
    if (const auto *Step = dyn_cast<GEPOperator>(Address))
      if (APInt Offset(64, 0); Step->accumulateConstantOffset(Code.getDataLayout(), Offset))
        Offsets.insert(Offset.getZExtValue());
  return Offsets;
}

class EntryBuilder {
public:
  EntryBuilder(const KernelTraits &Traits, const format::KernelFacts &Facts, Function &Entry,
               bool Optimise)
      : Traits(Traits), Facts(Facts), Entry(Entry), Optimise(Optimise),
        B(BasicBlock::Create(Entry.getContext(), "", &Entry)),
        Grid(B, Entry.getArg(Shape), Traits.Dimensions, Traits.GroupSize) {}

  void run(ArrayRef<Gang> Versions) {
    if (DISubprogram *Source = Versions[0].Body->getSubprogram()) {
      Entry.setSubprogram(MDNode::replaceWithDistinct(
          Source->cloneWithFlags(Source->getFlags() | DINode::FlagArtificial)));
      Entry.getSubprogram()->replaceRetainedNodes(nullptr);
      B.SetCurrentDebugLocation(DILocation::get(B.getContext(), 0, 0, Entry.getSubprogram()));
    }
    setCommonArguments(*Versions[0].Body);
    B.when(B.CreateICmpULT(Entry.getArg(Begin), Entry.getArg(End)), [&] {
      if (Traits.Kind == FALX_KERNEL_ND_RANGE)
        runGroups(Versions);
      else if (Traits.Kind == FALX_KERNEL_RANGE)
        forEachRow(param::Origin, [&](Value *From, Value *To) { runRow(Versions, From, To); });
      else
        call(Versions[0]);
    });
    B.CreateRetVoid();
    if (!Optimise)
      return;
    for (CallInst *Call : Calls) {
      InlineFunctionInfo Info;
      InlineFunction(*Call, Info, /*MergeAttributes=*/false, nullptr, /*InsertLifetime=*/false);
    }
    for (const Gang &Version : Versions) {
      for (Function *Region : Version.Regions)
        Region->eraseFromParent();
      Version.Body->eraseFromParent();
    }
  }

private:
  void setCommonArguments(const Function &Body) {
    for (const Argument &Parameter : Body.args())
      Arguments.push_back(Constant::getNullValue(Parameter.getType()));
    Arguments[param::Argument] = Entry.getArg(ArgumentBytes);
    if (Traits.ArgumentAlignment > 16) {
      AllocaInst *Copy = buffer(Traits.ArgumentSize, Traits.ArgumentAlignment);
      B.CreateMemCpy(Copy, Copy->getAlign(), Entry.getArg(ArgumentBytes), Align(16),
                     Traits.ArgumentSize);
      Arguments[param::Argument] = Copy;
    }
    Arguments[param::Grid] = Entry.getArg(Shape);
    Arguments[param::LocalMemory] = Entry.getArg(Workspace);
    Frames = B.offset(Entry.getArg(Workspace), format::CpuLocalBytes);
    Arguments[param::Private] = Arguments[param::Saved] = Frames;

    constexpr unsigned Widest = format::CpuMaxSubGroupSize;
    Items = Traits.Kind == FALX_KERNEL_ND_RANGE ? Grid.groupItems() : B.getInt32(1);
    Value *Bytes = B.CreateMul(wide(roundUp(Items, Widest)), B.getInt64(Facts.PrivateBytes));
    Arguments[param::WorkspaceBytes] = B.CreateAdd(Bytes, B.getInt64(format::CpuLocalBytes));
  }

  Value *wide(Value *V) { return B.CreateZExt(V, B.getInt64Ty()); }

  Value *roundUp(Value *V, unsigned Multiple) {
    return B.CreateAnd(B.CreateAdd(V, B.getInt32(Multiple - 1)), -Multiple);
  }

  AllocaInst *buffer(uint64_t Bytes, unsigned Alignment) {
    AllocaInst *Buffer = B.variable(ArrayType::get(B.getInt8Ty(), Bytes));
    Buffer->setAlignment(Align(Alignment));
    return Buffer;
  }

  Value *call(const Gang &G) {
    Function *Code = G.Body;
    if (!G.Regions.empty())
      Code = G.Regions[cast<ConstantInt>(Arguments[param::Resume])->getZExtValue()];
    return Calls.emplace_back(B.CreateCall(Code, Arguments));
  }

  /// Cuts the entry's units into runs along axis 0, and calls Row for each. The ids along the other
  /// two axes go in the arguments after Parameter.
  void forEachRow(unsigned Parameter, function_ref<void(Value *, Value *)> Row) {
    Value *First = Entry.getArg(Begin), *Last = Entry.getArg(End);
    if (Traits.Dimensions == 1)
      return Row(First, Last);
    Value *Width = Grid.extent(0), *Height = Grid.extent(1), *Rows = B.CreateUDiv(First, Width);
    const bool Flat = Traits.Dimensions == 2;
    AllocaInst *X = B.variable(B.CreateURem(First, Width));
    AllocaInst *Y = B.variable(Flat ? Rows : B.CreateURem(Rows, Height));
    AllocaInst *Z = B.variable(Flat ? B.getInt64(0) : B.CreateUDiv(Rows, Height));
    AllocaInst *Left = B.variable(B.CreateSub(Last, First));
    keepRolled(B.repeat([&] {
      Value *From = B.get(X), *AtY = B.get(Y), *AtZ = B.get(Z);
      Value *Length = B.umin(B.CreateSub(Width, From), B.get(Left));
      Arguments[Parameter + 1] = AtY;
      Arguments[Parameter + 2] = AtZ;
      Row(From, B.CreateAdd(From, Length));
      Value *NextY = B.CreateAdd(AtY, B.getInt64(1));
      Value *Wraps = Flat ? B.getFalse() : B.CreateICmpEQ(NextY, Height);
      B.set(X, B.getInt64(0));
      B.set(Y, B.CreateSelect(Wraps, B.getInt64(0), NextY));
      B.set(Z, B.CreateAdd(AtZ, wide(Wraps)));
      B.set(Left, B.CreateSub(B.get(Left), Length));
      return B.CreateIsNotNull(B.get(Left));
    }));
  }

  BranchInst *runItems(const Gang &G, Value *From, Value *To) {
    return B.count(From, To, G.Width, [&](Value *X) {
      Arguments[param::Origin] = X;
      call(G);
    });
  }

  /// Full gangs take the aligned middle of a row, and the second version takes both ends.
  void runRow(ArrayRef<Gang> Versions, Value *From, Value *To) {
    const Gang &Full = Versions.front(), &Rest = Versions.back();
    if (Versions.size() == 1) {
      runItems(Full, From, To);
      return;
    }
    const uint64_t Low = Full.Width - 1, EdgeLow = Rest.Partial ? Rest.Width - 1 : Low;
    AllocaInst *Position = B.variable(From);
    Value *Last = B.CreateAnd(To, ~Low);
    keepRolled(B.repeat([&] {
      Value *X = B.get(Position);
      Value *Aligned = B.CreateIsNull(B.CreateAnd(X, Low));
      const auto Middle = [&] {
        keepRolled(runItems(Full, B.CreateAnd(X, ~Low), Last));
        B.set(Position, Last);
      };
      const auto Edge = [&] {
        Value *Stop = B.umin(To, B.CreateAdd(B.CreateOr(X, EdgeLow), B.getInt64(1)));
        Arguments[param::ActiveLanes] = B.CreateTrunc(B.CreateSub(Stop, X), B.getInt32Ty());
        keepRolled(runItems(Rest, X, Rest.Partial ? B.CreateAdd(X, B.getInt64(1)) : Stop));
        B.set(Position, Stop);
      };
      B.when(B.CreateAnd(Aligned, B.CreateICmpULT(X, Last)), Middle, Edge);
      return B.CreateICmpULT(B.get(Position), To);
    }));
  }

  void runGroups(ArrayRef<Gang> Versions) {
    const Gang &G = Versions.front();
    if (Versions.size() > 1)
      return B.when(
          B.CreateIsNull(B.CreateAnd(Grid.groupSize(0), G.Width - 1)), [&] { runGroups(G); },
          [&] { runGroups(Versions.drop_front()); });
    for (unsigned Side : {param::Before, param::After})
      Arguments[Side] = buffer(G.SharedBytes, SharedAlignment);
    const bool Tracked = G.hasBarriers() && (!G.Convergent || isInRounds(G));
    States = Tracked ? buffer(format::MaxGroupSize / G.Width * sizeof(uint32_t), 16) : nullptr;
    forEachRow(param::Group, [&](Value *From, Value *To) {
      BranchInst *BackEdge = B.count(From, To, 1, [&](Value *X) {
        Arguments[param::Group] = X;
        for (unsigned Axis = 0; Axis < Traits.Dimensions; ++Axis)
          Arguments[param::Origin + Axis] =
              B.CreateNUWMul(Arguments[param::Group + Axis], wide(Grid.groupSize(Axis)));
        runGroup(G);
      });
      if (G.Width > 1)
        keepRolled(BackEdge);
    });
  }

  void runGroup(const Gang &G) {
    if (!G.hasBarriers()) {
      runGangs(G, B.getInt32(Start), B.getInt32(0), Items);
      return;
    }
    for (const SharedSlot &Slot : G.Shared)
      store(param::After, Slot, Slot.Reset ? Slot.Reset : UndefValue::get(Slot.Ty));
    if (States) {
      Value *Gangs = B.CreateLShr(roundUp(Items, G.Width), Log2_32(G.Width));
      B.CreateMemSet(States, B.getInt8(Start), B.CreateShl(Gangs, 2), Align(16));
    }
    if (isInRounds(G))
      runRounds(G);
    else
      runRegions(G);
  }

  static bool isInRounds(const Gang &G) { return G.hasBarriers() && G.Regions.empty(); }

  /// Calls Run with the linear id of each gang from From to To, having set its local ids.
  void forEachGang(const Gang &G, Value *From, Value *To, function_ref<void(Value *)> Run) {
    if (Traits.Dimensions > 1 && !G.Partial && !isInRounds(G)) {
      // Going down the columns keeps in registers what depends on the column alone, as a tile does.
      if (G.Width > 1 && G.hasBarriers() && !G.Ordered)
        return nestLoops(G, {0, 2, 1}, Run);
      return nestLoops(G, {2, 1, 0}, Run);
    }
    BranchInst *BackEdge = B.count(From, To, G.Width, [&](Value *Linear) {
      copy(Grid.localIds(Linear), &Arguments[param::Local]);
      Run(Linear);
    });
    if (G.Width > 1)
      keepRolled(BackEdge);
  }

  /// Visits the whole work-group, with a loop for each of Axes from the outermost in.
  void nestLoops(const Gang &G, ArrayRef<unsigned> Axes, function_ref<void(Value *)> Run) {
    if (Axes.empty()) {
      Value *Linear = Arguments[param::Local + 2];
      for (unsigned Axis : {1, 0})
        Linear = B.CreateNUWAdd(B.CreateNUWMul(Linear, Grid.groupSize(Axis)),
                                Arguments[param::Local + Axis]);
      return Run(Linear);
    }
    const unsigned Axis = Axes.front();
    const auto Inner = [&](Value *Id) {
      Arguments[param::Local + Axis] = Id;
      nestLoops(G, Axes.drop_front(), Run);
    };
    if (Axis >= Traits.Dimensions)
      return Inner(B.getInt32(0));
    BranchInst *BackEdge = B.count(B.getInt32(0), Grid.groupSize(Axis), Axis ? 1 : G.Width, Inner);
    if (G.Width > 1)
      keepRolled(BackEdge);
  }

  /// Runs the gangs that wait at Resume. Returns the earliest place at which any waits afterwards.
  Value *runGangs(const Gang &G, Value *Resume, Value *From, Value *To) {
    AllocaInst *Earliest = B.variable(B.getInt32(Finished));
    forEachGang(G, From, To, [&](Value *Linear) {
      Value *Index = wide(B.CreateLShr(Linear, Log2_32(G.Width), "", /*isExact=*/true));
      Arguments[param::Linear] = Linear;
      Arguments[param::ActiveLanes] = B.umin(B.CreateSub(Items, Linear), B.getInt32(G.Width));
      Arguments[param::Resume] = Resume;
      Value *Frame = Frames;
      if (G.hasBarriers())
        Frame = B.CreateInBoundsPtrAdd(Frames, B.CreateNUWMul(Index, B.getInt64(G.FrameBytes)));
      Arguments[param::Private] = Arguments[param::Saved] = Frame;
      if (!States)
        return B.set(Earliest, call(G));
      Value *State = B.CreateInBoundsGEP(B.getInt32Ty(), States, Index);
      B.when(
          B.CreateICmpEQ(B.CreateLoad(B.getInt32Ty(), State), Resume),
          [&] { B.CreateStore(call(G), State); }, nullptr, /*Likely=*/true);
      B.set(Earliest, B.umin(B.get(Earliest), B.CreateLoad(B.getInt32Ty(), State)));
    });
    return B.get(Earliest);
  }

  void store(unsigned Side, const SharedSlot &Slot, Value *V) {
    B.CreateAlignedStore(V, B.offset(Arguments[Side], Slot.Offset), Align(SharedAlignment));
  }

  /// Copies the team's slots from After to Before, once all of it has run Code up to a barrier.
  void publish(const Gang &G, Team Scope, const Function &Code) {
    const DenseSet<uint64_t> Saved = savedSlots(Code);
    for (const SharedSlot &Slot : G.Shared) {
      if (Slot.Scope != Scope || (!Slot.Reset && !Saved.contains(Slot.Offset)))
        continue;
      store(param::Before, Slot,
            B.CreateAlignedLoad(Slot.Ty, B.offset(Arguments[param::After], Slot.Offset),
                                Align(SharedAlignment)));
      if (Slot.Reset)
        store(param::After, Slot, Slot.Reset);
    }
  }

  /// Gives the code after each barrier a loop over gangs of its own.
  void runRegions(const Gang &G) {
    SmallVector<BasicBlock *> Regions;
    for (size_t I = 0; I < G.Stops.size(); ++I)
      Regions.push_back(B.block("region"));
    BasicBlock *Done = B.block(), *Dispatch = States ? B.block("dispatch") : nullptr;
    AllocaInst *Next = B.variable(B.getInt32Ty());
    const auto Target = [&](unsigned Stop) { return Stop == Finished ? Done : Regions[Stop]; };
    const auto Jump = [&](ArrayRef<unsigned> Stops) {
      SwitchInst *Switch = B.CreateSwitch(B.get(Next), Stops.empty() ? Done : Target(Stops[0]));
      for (unsigned Stop : Stops.drop_front(!Stops.empty()))
        Switch->addCase(B.getInt32(Stop), Target(Stop));
    };
    B.CreateBr(Regions[Start]);
    for (const auto &[Number, Stops] : enumerate(G.Stops)) {
      B.SetInsertPoint(Regions[Number]);
      B.set(Next, runGangs(G, B.getInt32(Number), B.getInt32(0), Items));
      publish(G, Team::WorkGroup, *G.Regions[Number]);
      if (Dispatch)
        B.CreateBr(Dispatch);
      else
        Jump(Stops);
    }
    if (Dispatch) {
      SmallVector<unsigned> Anywhere{Finished};
      append_range(Anywhere, seq<unsigned>(Start + 1, Regions.size()));
      B.SetInsertPoint(Dispatch);
      Jump(Anywhere);
    }
    B.SetInsertPoint(Done);
  }

  /// Calls the one body again and again, telling it where to resume. In each round, each sub-group
  /// in turn goes through its own barriers, up to the work-group's next.
  void runRounds(const Gang &G) {
    const unsigned Step = std::max(G.Width, Facts.SubGroupSize);
    AllocaInst *Round = B.variable(B.getInt32(Start));
    B.repeat([&] {
      Value *Resume = B.get(Round);
      B.set(Round, B.getInt32(Finished));
      B.count(B.getInt32(0), Items, Step, [&](Value *From) {
        Value *To = B.umin(Items, B.CreateAdd(From, B.getInt32(Step)));
        AllocaInst *At = B.variable(Resume);
        B.repeat([&] {
          B.set(At, runGangs(G, B.get(At), From, To));
          publish(G, Team::SubGroup, *G.Body);
          return B.CreateICmpULE(B.get(At), B.getInt32(G.SubGroupBarriers));
        });
        B.set(Round, B.umin(B.get(Round), B.get(At)));
      });
      publish(G, Team::WorkGroup, *G.Body);
      return B.CreateICmpNE(B.get(Round), B.getInt32(Finished));
    });
  }

  const KernelTraits &Traits;
  const format::KernelFacts &Facts;
  Function &Entry;
  bool Optimise;
  Builder B;
  GridReader Grid;
  /// For the next call of a body.
  SmallVector<Value *, param::Count> Arguments;
  SmallVector<CallInst *> Calls;
  Value *Frames = nullptr, *Items = nullptr;
  /// Where each gang waits, if gangs may differ in that.
  Value *States = nullptr;
};

} // namespace

Function *makeEntry(const KernelTraits &Traits, ArrayRef<Gang> Versions,
                    const format::KernelFacts &Facts, bool Optimise) {
  assert((Versions.back().Width == 1 || Versions.back().Partial || Traits.GroupSize[0]) &&
         "the last version must suit every launch");
  Function *Entry = declareEntry(Traits, *Versions[0].Body);
  EntryBuilder(Traits, Facts, *Entry, Optimise).run(Versions);
  return Entry;
}

} // namespace falx::compiler::cpu
