#include "device-compiler/Maths.h"

#include "device-compiler/Builtins.h"
#include "device-compiler/Linking.h"
#include "device-compiler/Passes.h"

#include "sycl/detail/device_builtins.hpp"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using sycl::detail::native_function;

namespace falx::compiler {
namespace {

constexpr Intrinsic::ID OnEveryTarget[] = {
    Intrinsic::ceil,      Intrinsic::copysign, Intrinsic::fabs,   Intrinsic::floor,
    Intrinsic::fma,       Intrinsic::ldexp,    Intrinsic::maxnum, Intrinsic::minnum,
    Intrinsic::nearbyint, Intrinsic::rint,     Intrinsic::round,  Intrinsic::roundeven,
    Intrinsic::sqrt,      Intrinsic::trunc};

/// "sin" for a call of sinf or of llvm.sin, and empty for what is no maths operation.
StringRef operationName(const Instruction &I) {
  if (I.getOpcode() == Instruction::FRem)
    return "fmod";
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || !Callee->isDeclaration() || Call->arg_empty())
    return {};
  if (const Intrinsic::ID Id = Callee->getIntrinsicID()) {
    if (Id == Intrinsic::powi)
      return isa<Constant>(Call->getArgOperand(1)) ? "" : "__falx_powi";
    if (Id == Intrinsic::sqrt && I.getType()->getScalarType()->isHalfTy())
      return "sqrt";
    // The code generator expands frexp by itself.
    if (Id == Intrinsic::frexp || is_contained(OnEveryTarget, Id))
      return {};
    const StringRef Name = Intrinsic::getBaseName(Id).drop_front(strlen("llvm."));
    return isMathFunction(Name) ? Name : "";
  }
  // A function that writes through a pointer keeps its name, which the library defines.
  if (!isMathFunction(Callee->getName()) ||
      any_of(Call->args(), [](const Value *Each) { return Each->getType()->isPointerTy(); }))
    return {};
  return Callee->getName().drop_back(Call->getArgOperand(0)->getType()->isFloatTy());
}

Intrinsic::ID intrinsicNamed(StringRef Name) {
  Name = StringSwitch<StringRef>(Name).Case("fmin", "minnum").Case("fmax", "maxnum").Default(Name);
  return Intrinsic::lookupIntrinsicID(("llvm." + Name).str());
}

class OperationLowering {
public:
  OperationLowering(Function &F, const MathsInstructions &Target)
      : F(F), Target(Target), Builder(F.getContext()) {}

  /// Returns whether the function now calls the library.
  bool run() {
    if (Target.HasApproximations)
      for (Instruction &I : make_early_inc_range(instructions(F)))
        approximateDivision(I);
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      const StringRef Name = operationName(I);
      if (Name.empty())
        continue;
      Builder.SetInsertPoint(&I);
      Builder.setFastMathFlags(isa<FPMathOperator>(I) ? I.getFastMathFlags() : FastMathFlags());
      const SmallVector<Value *> Operands(drop_end(I.operands(), isa<CallInst>(I)));
      I.replaceAllUsesWith(lower(Name, I.getType(), Operands));
      I.eraseFromParent();
    }
    return CallsLibrary;
  }

private:
  Value *lower(StringRef Name, Type *Result, ArrayRef<Value *> Operands) {
    if (Result->isStructTy())
      return lowerPair(Name, Result, Operands[0]);
    auto *Vector = dyn_cast<FixedVectorType>(Result);
    if (!Vector)
      return lowerScalar(Name, Result, Operands);
    Value *Whole = PoisonValue::get(Vector);
    for (unsigned Index = 0; Index < Vector->getNumElements(); ++Index) {
      SmallVector<Value *> Elements(Operands);
      for (Value *&Element : Elements)
        if (Element->getType()->isVectorTy())
          Element = Builder.CreateExtractElement(Element, Index);
      Whole = Builder.CreateInsertElement(
          Whole, lowerScalar(Name, Vector->getElementType(), Elements), Index);
    }
    return Whole;
  }

  /// sincos and modf, whose intrinsics return both results.
  Value *lowerPair(StringRef Name, Type *Pair, Value *X) {
    Value *First = nullptr, *Second = nullptr;
    if (Name == "sincos") {
      First = lower("sin", X->getType(), X);
      Second = lower("cos", X->getType(), X);
    } else {
      Second = Builder.CreateUnaryIntrinsic(Intrinsic::trunc, X);
      Value *Fraction =
          Builder.CreateSelect(Builder.createIsFPClass(X, fcInf), ConstantFP::getZero(X->getType()),
                               Builder.CreateFSub(X, Second));
      First = Builder.CreateCopySign(Fraction, X);
    }
    return Builder.CreateInsertValue(Builder.CreateInsertValue(PoisonValue::get(Pair), First, 0),
                                     Second, 1);
  }

  /// An operation on 16 bits is done in float, where it may then be rougher.
  Value *lowerScalar(StringRef Name, Type *Result, ArrayRef<Value *> Operands) {
    Type *Operand = Operands[0]->getType();
    if (!Operand->is16bitFPTy())
      return lowerWide(Name, Result, Operands, /*ForHalf=*/false);
    if (Operand->isHalfTy() && is_contained(Target.HalfIntrinsics, intrinsicNamed(Name)))
      return Builder.CreateIntrinsic(Result, intrinsicNamed(Name), Operands);
    SmallVector<Value *> Promoted(Operands);
    for (Value *&Each : Promoted)
      if (Each->getType() == Operand)
        Each = Builder.CreateFPExt(Each, Builder.getFloatTy());
    if (Result != Operand)
      return lowerWide(Name, Result, Promoted, /*ForHalf=*/false);
    return Builder.CreateFPTrunc(
        lowerWide(Name, Builder.getFloatTy(), Promoted, Operand->isHalfTy()), Result);
  }

  Value *lowerWide(StringRef Name, Type *Result, ArrayRef<Value *> Operands, bool ForHalf) {
    Value *X = Operands[0];
    const bool IsFloat = X->getType()->isFloatTy(), IsCircular = Name == "sin" || Name == "cos";
    // Near their zeros, the instructions for circular functions are too rough even for a half.
    if (IsFloat && Target.HasApproximations &&
        (Builder.getFastMathFlags().approxFunc() || (ForHalf && !IsCircular)))
      if (Value *Approximation = approximate(Name, X))
        return Approximation;
    if (Value *Native = toIntrinsic(Name, Result, Operands))
      return Native;
    if (Name == "pow")
      if (Value *Simpler = simplifyPower(X, Operands[1]))
        return Simpler;

    const StringRef Suffix = ForHalf && IsCircular ? "_of_half" : IsFloat ? "f" : "";
    if (IsCircular)
      return Builder.CreateExtractElement(
          callLibrary("__falx_sincos" + Suffix, FixedVectorType::get(Result, 2), X), Name == "cos");
    // llvm.lround and llvm.lrint have any result type, and their C functions a long one.
    if (Name.ends_with("lround") || Name.ends_with("lrint"))
      return Builder.CreateTrunc(callLibrary(Name + Suffix, Builder.getInt64Ty(), X), Result);
    return callLibrary(Name + Suffix, Result, Operands);
  }

  Value *toIntrinsic(StringRef Name, Type *Result, ArrayRef<Value *> Operands) {
    const Intrinsic::ID Id = intrinsicNamed(Name);
    const bool IsNative = is_contained(OnEveryTarget, Id) ||
                          (Result->isFloatTy() && is_contained(Target.FloatIntrinsics, Id));
    return IsNative ? Builder.CreateIntrinsic(Result, Id, Operands) : nullptr;
  }

  /// A power of 2, or a small constant exponent that is a multiple of a half. Otherwise null.
  Value *simplifyPower(Value *X, Value *Y) {
    Type *Ty = X->getType();
    if (const auto *Base = dyn_cast<ConstantFP>(X); Base && Base->isExactlyValue(2))
      return lowerScalar("exp2", Ty, Y);
    const auto *Known = dyn_cast<ConstantFP>(Y);
    if (!Known)
      return nullptr;
    // Within these limits the roundings add up to less than half of pow's 16 ulp.
    const double Exponent = Known->getValueAPF().convertToDouble();
    if (!(Exponent >= -4 && Exponent <= 8) || 2 * Exponent != int(2 * Exponent))
      return nullptr;

    Value *One = ConstantFP::get(Ty, 1), *Power = One;
    const auto Oriented = [&](Value *V) { return Exponent < 0 ? Builder.CreateFDiv(One, V) : V; };
    if (Exponent != int(Exponent)) {
      // Unlike sqrt, pow ignores the sign of a zero and of an infinity.
      Value *Size = Builder.CreateUnaryIntrinsic(Intrinsic::fabs, X);
      X = Builder.CreateSelect(Builder.createIsFPClass(X, fcNegZero | fcNegInf), Size, X);
      Power = Oriented(Builder.CreateUnaryIntrinsic(Intrinsic::sqrt, X));
    }
    Value *Square = Oriented(X);
    for (int Left = std::abs(int(Exponent)); Left; Left /= 2) {
      if (Left % 2)
        Power = Builder.CreateFMul(Power, Square);
      Square = Builder.CreateFMul(Square, Square);
    }
    return Power;
  }

  Value *callNative(native_function Which, Value *Operand) {
    return Builder.CreateCall(&declareBuiltin(*F.getParent(), Builtin::NativeF32),
                              {Builder.getInt32(static_cast<unsigned>(Which)), Operand});
  }

  /// As a product, it can be fused with a sum, and share its reciprocal with others.
  void approximateDivision(Instruction &I) {
    if (I.getOpcode() != Instruction::FDiv || !I.getType()->isFloatTy() || !I.hasApproxFunc() ||
        !I.hasAllowReciprocal() || isa<Constant>(I.getOperand(1)))
      return;
    auto *Root = dyn_cast<CallInst>(I.getOperand(1));
    const bool IsRoot =
        Root && Root->hasApproxFunc() &&
        (Root->getIntrinsicID() == Intrinsic::sqrt || operationName(*Root) == "sqrt");
    Builder.SetInsertPoint(&I);
    Builder.setFastMathFlags(I.getFastMathFlags());
    Value *Reciprocal = IsRoot ? callNative(native_function::rsqrt, Root->getArgOperand(0))
                               : callNative(native_function::recip, I.getOperand(1));
    I.replaceAllUsesWith(Builder.CreateFMul(I.getOperand(0), Reciprocal));
    I.eraseFromParent();
  }

  /// By the native functions, or null.
  Value *approximate(StringRef Name, Value *X) {
    if (Name == "sin" || Name == "cos")
      return callNative(Name == "sin" ? native_function::sin : native_function::cos, X);
    if (Name == "sqrt")
      return callNative(native_function::sqrt, X);
    const double Log2OfBase = StringSwitch<double>(Name.substr(strlen("exp")))
                                  .Case("", numbers::log2e)
                                  .Case("2", 1)
                                  .Case("10", numbers::ln10 / numbers::ln2)
                                  .Default(0);
    const auto Scaled = [&](Value *Operand, double By) {
      return Builder.CreateFMul(Operand, ConstantFP::get(X->getType(), By));
    };
    if (Log2OfBase && Name.starts_with("exp"))
      return callNative(native_function::exp2, Scaled(X, Log2OfBase));
    if (Log2OfBase && Name.starts_with("log"))
      return Scaled(callNative(native_function::log2, X), 1 / Log2OfBase);
    return nullptr;
  }

  Value *callLibrary(const Twine &Name, Type *Result, ArrayRef<Value *> Operands) {
    const auto Types = to_vector(map_range(Operands, [](Value *Each) { return Each->getType(); }));
    FunctionCallee Callee =
        F.getParent()->getOrInsertFunction(Name.str(), FunctionType::get(Result, Types, false));
    if (auto *Declared = dyn_cast<Function>(Callee.getCallee()); Declared && Declared->empty()) {
      Declared->setDoesNotAccessMemory();
      Declared->setDoesNotThrow();
      Declared->setWillReturn();
      Declared->setSpeculatable();
    }
    CallsLibrary = true;
    return Builder.CreateCall(Callee, Operands);
  }

  Function &F;
  const MathsInstructions &Target;
  IRBuilder<> Builder;
  bool CallsLibrary = false;
};

} // namespace

void lowerMaths(Unit &Work, const MathsInstructions &Target) {
  for (Function &F : Work.M) {
    const bool CallsLibrary = OperationLowering(F, Target).run();
    // Once a function with a branch is inlined, LLVM can neither share it nor take it out of a
    // loop.
    if (CallsLibrary && Work.Choices.OptLevel > 0)
      runPasses(F, "early-cse,loop-mssa(licm<allowspeculation>),early-cse");
  }
  for (Function &F : make_early_inc_range(Work.M))
    if (F.isDeclaration() && F.use_empty())
      F.eraseFromParent();
}

} // namespace falx::compiler
