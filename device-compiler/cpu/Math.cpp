#include "device-compiler/cpu/Math.h"

#include "device-compiler/Linking.h"
#include "device-compiler/Maths.h"
#include "device-compiler/Passes.h"
#include "device-compiler/cpu/common/Calls.h"
#include "device-compiler/library/Embedded.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsX86.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

/// What libmvec has had since glibc 2.35, in both precisions. For an older glibc,
/// runtime/backends/cpu/fallback/VectorMaths.cpp defines each of them.
constexpr StringLiteral VectorFunctions[] = {
    "acos",  "acosh", "asin", "asinh", "atan",  "atan2", "atanh", "cbrt",  "cos",
    "cosh",  "erf",   "erfc", "exp",   "exp10", "exp2",  "expm1", "hypot", "log",
    "log10", "log1p", "log2", "pow",   "sin",   "sinh",  "tan",   "tanh"};

/// libmvec allows itself 4 ulp. In these functions of float it passes SYCL's bounds of 2 or 3.
constexpr StringLiteral TooRoughInFloat[] = {"cbrt", "exp10", "log10", "log1p"};

/// "exp" for expf, exp and llvm.exp. Empty if this is no function of float or double.
StringRef functionName(const CallInst &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !(Call.getType()->isFloatTy() || Call.getType()->isDoubleTy()))
    return {};
  if (Callee->isIntrinsic())
    return Intrinsic::getBaseName(Callee->getIntrinsicID()).drop_front(strlen("llvm."));
  if (!isMathFunction(Callee->getName()))
    return {};
  return Callee->getName().drop_back(Call.getType()->isFloatTy());
}

Intrinsic::ID intrinsicFor(StringRef Name) {
  if (is_contained({"ceil", "copysign", "fabs", "floor", "fma", "nearbyint", "rint", "round",
                    "roundeven", "sqrt", "trunc"},
                   Name))
    return Intrinsic::lookupIntrinsicID(("llvm." + Name).str());
  return StringSwitch<Intrinsic::ID>(Name)
      .Case("fmin", Intrinsic::minnum)
      .Case("fmax", Intrinsic::maxnum)
      .Default(Intrinsic::not_intrinsic);
}

bool isRsqrt(const Value &V) {
  return is_contained({Builtin::RsqrtF32, Builtin::RsqrtF64}, calledBuiltin(V));
}

Value *exactRsqrt(Builder &B, Value *X) {
  return B.CreateFDiv(ConstantFP::get(X->getType(), 1.0),
                      B.CreateUnaryIntrinsic(Intrinsic::sqrt, X));
}

Value *lowerNative(Builder &B, CallInst &Call) {
  enum Native : unsigned { Sin, Cos, Exp2, Log2, Recip, Sqrt, Rsqrt };
  Value *X = Call.getArgOperand(1);
  const auto Which = constantArgument<Native>(Call, 0);
  if (Which == Recip)
    return B.CreateFDiv(ConstantFP::get(X->getType(), 1.0), X);
  if (Which == Rsqrt) {
    Module &M = *Call.getModule();
    CallInst *Result =
        B.CreateCall(M.getOrInsertFunction("__falx_rsqrt_f32", X->getType(), X->getType()), X);
    Result->setAttributes(
        AttributeList::get(B.getContext(), Call.getAttributes().getFnAttrs(), AttributeSet(), {}));
    return Result;
  }
  constexpr Intrinsic::ID Ids[] = {Intrinsic::sin,  Intrinsic::cos,           Intrinsic::exp2,
                                   Intrinsic::log2, Intrinsic::not_intrinsic, Intrinsic::sqrt};
  return B.CreateUnaryIntrinsic(Ids[Which], X);
}

/// Applies Piece to runs of Length elements. A shorter vector is repeated to that length.
Value *inPieces(Builder &B, ArrayRef<Value *> Arguments, unsigned Length,
                function_ref<Value *(ArrayRef<Value *>)> Piece) {
  const unsigned Width = cast<FixedVectorType>(Arguments[0]->getType())->getNumElements();
  SmallVector<Value *> Results;
  for (unsigned First = 0; First < Width; First += Length) {
    SmallVector<int> Sources;
    for (unsigned I = 0; I < Length; ++I)
      Sources.push_back((First + I) % Width);
    SmallVector<Value *, 2> Parts;
    for (Value *Argument : Arguments)
      Parts.push_back(B.CreateShuffleVector(Argument, Sources));
    Results.push_back(Piece(Parts));
  }
  if (Results.size() > 1)
    return concatenateVectors(B, Results);
  return B.CreateShuffleVector(Results[0], createSequentialMask(0, Width, 0));
}

/// Refines the processor's estimate y with the series of (1 - e)^-1/2, where e = 1 - x y y. That
/// is within 1 ulp. An argument that is not a positive normal number shows as |e| >= 2 or NaN.
Value *refinedRsqrt(Builder &B, Value *X, Isa Level) {
  Type *Ty = X->getType();
  const unsigned Width = cast<FixedVectorType>(Ty)->getNumElements();
  const bool Wide = Level == Isa::Avx512 && Width >= 16;
  Value *Y = inPieces(B, X, Wide ? 16 : 8, [&](ArrayRef<Value *> Part) -> Value * {
    if (!Wide)
      return B.CreateIntrinsic(Intrinsic::x86_avx_rsqrt_ps_256, {}, Part);
    return B.CreateIntrinsic(Intrinsic::x86_avx512_rsqrt14_ps_512, {},
                             {Part[0], Part[0], B.getInt16(0xffff)});
  });
  const auto Number = [&](double N) { return ConstantFP::get(Ty, N); };
  Value *E = B.CreateFMA(B.CreateFNeg(B.CreateFMul(X, Y)), Y, Number(1));
  Value *Series = Wide ? Number(0.5) : B.CreateFMA(E, Number(0.375), Number(0.5));
  Value *Refined = B.CreateFMA(B.CreateFMul(Y, Series), E, Y);

  auto *Bits = VectorType::getInteger(cast<VectorType>(Ty));
  Value *Special = B.CreateAnd(B.CreateBitCast(E, Bits), 1U << 30);
  return B.either(
      B.CreateIsNull(B.CreateOrReduce(Special)), [&] { return Refined; },
      [&] { return B.CreateSelect(B.CreateIsNull(Special), Refined, exactRsqrt(B, X)); });
}

Value *callLibrary(Builder &B, StringRef Name, ArrayRef<Value *> Arguments, Isa Level) {
  Type *Element = Arguments[0]->getType()->getScalarType();
  const uint64_t Bits = Arguments[0]->getType()->getPrimitiveSizeInBits();
  const unsigned Register = std::clamp<uint64_t>(Bits, 128, vectorBits(Level));
  const unsigned Length = Register / Element->getScalarSizeInBits();
  const std::string Symbol = (Twine("_ZGV") +
                              (Register == 512   ? "e"
                               : Register == 256 ? "d"
                                                 : "b") +
                              "N" + Twine(Length) + std::string(Arguments.size(), 'v') + "_" +
                              Name + (Element->isFloatTy() ? "f" : ""))
                                 .str();
  Type *Ty = FixedVectorType::get(Element, Length);
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      Symbol, FunctionType::get(Ty, SmallVector<Type *, 2>(Arguments.size(), Ty), false));
  auto *Declaration = cast<Function>(Callee.getCallee());
  Declaration->setDoesNotAccessMemory();
  Declaration->setDoesNotThrow();
  Declaration->setWillReturn();
  Declaration->addFnAttr(Attribute::NonLazyBind);
  return inPieces(B, Arguments, Length,
                  [&](ArrayRef<Value *> Parts) { return B.CreateCall(Callee, Parts); });
}

Value *callInDouble(Builder &B, StringRef Name, Value *X, Isa Level) {
  Value *Wide = B.CreateFPExt(X, X->getType()->getWithNewType(B.getDoubleTy()));
  return B.CreateFPTrunc(callLibrary(B, Name, Wide, Level), X->getType());
}

/// libmvec's exp of a double reaches 3.1 ulp and its exp10 1.1, so this uses e^x = 10^t e^d.
/// t falls short of x / ln 10, so 10^t overflows only if e^x does. Its 33 bits make t * High exact.
Value *expByExp10(Builder &B, Value *X, Isa Level) {
  constexpr double High = 0x1.26bb0p+1, Low = 0x1.bbb5551582dd5p-19, Limit = 800;
  auto *Ty = cast<VectorType>(X->getType());
  const auto Number = [&](double N) { return ConstantFP::get(Ty, N); };
  X = B.CreateSelect(B.CreateFCmpOGT(X, Number(Limit)), Number(Limit), X);
  X = B.CreateSelect(B.CreateFCmpOLT(X, Number(-Limit)), Number(-Limit), X);
  Value *Bits = B.CreateBitCast(B.CreateFMul(X, Number(0.4342944819)), VectorType::getInteger(Ty));
  Value *T = B.CreateBitCast(B.CreateAnd(Bits, ~uint64_t{0} << 20), Ty);
  const auto MulAdd = [&](Value *First, Value *Second, Value *Addend) {
    return B.CreateIntrinsic(Intrinsic::fmuladd, Ty, {First, Second, Addend});
  };
  Value *D = MulAdd(T, Number(-Low), MulAdd(T, Number(-High), X));
  Value *Power = callLibrary(B, "exp10", T, Level);
  return MulAdd(Power, MulAdd(B.CreateFMul(D, Number(0.5)), D, D), Power);
}

Value *callWithinBounds(Builder &B, const CallInst &Call, ArrayRef<Value *> Arguments, Isa Level) {
  const StringRef Name = functionName(Call);
  if (!Call.hasApproxFunc()) {
    if (Call.getType()->isFloatTy() && is_contained(TooRoughInFloat, Name))
      return callInDouble(B, Name, Arguments[0], Level);
    // Its logf reaches 3.9 ulp. This is within 2.7, and quicker.
    if (Call.getType()->isFloatTy() && Name == "log")
      return B.CreateFMul(callLibrary(B, "log2", Arguments, Level),
                          ConstantFP::get(Arguments[0]->getType(), numbers::ln2));
    if (Call.getType()->isDoubleTy() && Name == "exp")
      return expByExp10(B, Arguments[0], Level);
  }
  return callLibrary(B, Name, Arguments, Level);
}

/// Marks a function that is to stay a call, until the device library has been linked.
constexpr StringLiteral KeptPrefix = "kept.";

/// Every inlined copy of a function takes as long to compile as tens of other instructions, in each
/// version of the kernel. So a function that a kernel calls many times is left to libmvec.
void keepFrequentCalls(Function &Entry) {
  constexpr size_t MostCopies = 12;
  MapVector<Function *, SmallVector<CallInst *>> Calls;
  for (Instruction &I : instructions(Entry))
    // A constant argument often makes a function cheap, as in pow(x, 3).
    if (auto *Call = dyn_cast<CallInst>(&I); Call && none_of(Call->args(), IsaPred<Constant>))
      if (is_contained(VectorFunctions, functionName(*Call)))
        Calls[Call->getCalledFunction()].push_back(Call);

  for (const auto &[Callee, Sites] : Calls) {
    if (Sites.size() <= MostCopies)
      continue;
    const std::string Name =
        (KeptPrefix + functionName(*Sites[0]) + (Sites[0]->getType()->isFloatTy() ? "f" : ""))
            .str();
    for (CallInst *Call : Sites)
      Call->setCalledFunction(
          Entry.getParent()->getOrInsertFunction(Name, Callee->getFunctionType()));
  }
}

} // namespace

Error inlineMath(Unit &Work) {
  for (const Kernel &K : Work.Kernels)
    keepFrequentCalls(*K.Entry);
  lowerMaths(Work, {});
  if (Error Problem = linkLibrary(Work.M, library::Cpu))
    return Problem;
  if (any_of(Work.M, [](const Function &F) { return F.hasLocalLinkage(); }))
    flatten(Work.M);
  for (Function &F : Work.M)
    if (StringRef Name = F.getName(); Name.consume_front(KeptPrefix))
      F.setName(Name.str());
  return Error::success();
}

Error useLibm(Unit &Work) {
  if (Error Problem = linkLibrary(Work.M, library::Libm))
    return Problem;
  // Debugging and checking want the user's own code left as it is.
  if (any_of(Work.M, [](const Function &F) { return F.hasLocalLinkage(); }))
    runPasses(Work.M, "always-inline,globaldce");
  return Error::success();
}

void normaliseMath(Function &F) {
  Builder B(F.getContext());
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallInst>(&I);
    Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (!Callee || Callee->isIntrinsic())
      continue;
    B.SetInsertPoint(Call);
    if (calledBuiltin(*Call) == Builtin::NativeF32) {
      replaceCall(*Call, lowerNative(B, *Call));
    } else if (const Intrinsic::ID Id = intrinsicFor(functionName(*Call))) {
      replaceCall(*Call,
                  B.CreateIntrinsic(Id, Call->getType(), SmallVector<Value *>(Call->args()), Call));
    } else if (isMathFunction(Callee->getName()) &&
               none_of(Call->args(), [](Value *V) { return V->getType()->isPointerTy(); })) {
      Callee->setDoesNotAccessMemory();
      Callee->setDoesNotThrow();
      Callee->setWillReturn();
    }
  }
}

bool hasVectorMath(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && (isRsqrt(I) || is_contained(VectorFunctions, functionName(*Call)));
}

Value *emitVectorMath(Builder &B, const CallInst &Call, ArrayRef<Value *> Arguments, Value *Mask,
                      Isa Level) {
  // What inactive lanes hold could send the whole vector down a slow path.
  SmallVector<Value *, 2> Tame(Arguments);
  if (!isa<Constant>(Mask))
    for (Value *&Argument : Tame)
      Argument = B.CreateSelect(Mask, Argument, ConstantFP::get(Argument->getType(), 0.5));
  if (!isRsqrt(Call))
    return callWithinBounds(B, Call, Tame, Level);
  if (Level < Isa::Avx2 || !Call.getType()->isFloatTy())
    return exactRsqrt(B, Tame[0]);
  return refinedRsqrt(B, B.CreateFreeze(Tame[0]), Level);
}

void lowerScalarMath(Function &F) {
  Builder B(F.getContext());
  for (CallInst *Call : builtinCalls(F)) {
    if (!isRsqrt(*Call))
      continue;
    B.SetInsertPoint(Call);
    replaceCall(*Call, exactRsqrt(B, Call->getArgOperand(0)));
  }
}

} // namespace falx::compiler::cpu
