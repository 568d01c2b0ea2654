// Gives every maths operation an implementation within SYCL's accuracy.
//
// An operation arrives as a call to the C library, as an LLVM intrinsic, or as `frem`. It leaves as
// an intrinsic that the GPU has, or as a call under its C name, which the GPU's own library or
// libclc then defines.
#include "device-compiler/Linking.h"
#include "device-compiler/gpu/Lowering.h"
#include "device-compiler/library/Embedded.h"

#include "sycl/detail/device_builtins.hpp"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using sycl::detail::native_function;

namespace falx::compiler::gpu {
namespace {

constexpr Intrinsic::ID OnEveryGpu[] = {
    Intrinsic::ceil,      Intrinsic::copysign, Intrinsic::fabs,   Intrinsic::floor,
    Intrinsic::fma,       Intrinsic::ldexp,    Intrinsic::maxnum, Intrinsic::minnum,
    Intrinsic::nearbyint, Intrinsic::rint,     Intrinsic::round,  Intrinsic::roundeven,
    Intrinsic::sqrt,      Intrinsic::trunc};

/// "sin" for "sinf".
StringRef withoutSuffix(const Function &F) {
  if (F.getName() == "lgammaf_r")
    return "lgamma_r";
  return F.getName().drop_back(F.getArg(0)->getType()->isFloatTy());
}

bool isLibraryCall(const Function &F) {
  return F.isDeclaration() && !F.arg_empty() && isMathFunction(F.getName());
}

class OperationLowering {
public:
  OperationLowering(Module &M, const Vendor &Gpu) : M(M), Gpu(Gpu), Builder(M.getContext()) {}

  void run() {
    for (Function &F : M)
      for (Instruction &I : make_early_inc_range(instructions(F))) {
        Builder.SetInsertPoint(&I);
        Builder.setFastMathFlags(isa<FPMathOperator>(I) ? I.getFastMathFlags() : FastMathFlags());
        if (Value *Result = lower(I)) {
          I.replaceAllUsesWith(Result);
          I.eraseFromParent();
        }
      }
  }

private:
  bool isNative(Intrinsic::ID Id, Type *Operand) const {
    return is_contained(OnEveryGpu, Id) ||
           (Operand->getScalarType()->isFloatTy() && is_contained(Gpu.FloatIntrinsics, Id));
  }

  /// Null if `I` can stay.
  Value *lower(Instruction &I) {
    if (I.getOpcode() == Instruction::FRem)
      return callEach("fmod", I.getType(), {I.getOperand(0), I.getOperand(1)});
    auto *Call = dyn_cast<CallInst>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (!Callee || Call->arg_empty())
      return nullptr;
    const SmallVector<Value *> Operands(Call->args());
    if (isLibraryCall(*Callee))
      return toIntrinsic(withoutSuffix(*Callee), I.getType(), Operands);
    const Intrinsic::ID Id = Callee->getIntrinsicID();
    if (Id == Intrinsic::not_intrinsic || isNative(Id, Operands[0]->getType()))
      return nullptr;
    const StringRef Name = Intrinsic::getBaseName(Id).drop_front(strlen("llvm."));
    if (Id == Intrinsic::powi)
      return isa<Constant>(Operands[1]) ? nullptr : callEach("__falx_powi", I.getType(), Operands);
    return isMathFunction(Name) ? callEach(Name, I.getType(), Operands) : nullptr;
  }

  Value *toIntrinsic(StringRef Name, Type *Result, ArrayRef<Value *> Operands) {
    Name =
        StringSwitch<StringRef>(Name).Case("fmin", "minnum").Case("fmax", "maxnum").Default(Name);
    const Intrinsic::ID Id = Intrinsic::lookupIntrinsicID(("llvm." + Name).str());
    if (Operands.back()->getType()->isPointerTy() || !isNative(Id, Operands[0]->getType()))
      return nullptr;
    return Builder.CreateIntrinsic(Result, Id, Operands);
  }

  /// Calls the C function for each element of a vector operation, or for the one of a scalar.
  Value *callEach(StringRef Name, Type *Result, ArrayRef<Value *> Operands) {
    auto *Vector = dyn_cast<FixedVectorType>(Result);
    if (!Vector)
      return Result->isStructTy() ? callForPair(Name, Result, Operands[0])
                                  : call(Name, Result, Operands);
    Value *Whole = PoisonValue::get(Vector);
    for (unsigned Index = 0; Index < Vector->getNumElements(); ++Index) {
      SmallVector<Value *> Elements(Operands);
      for (Value *&Element : Elements)
        if (Element->getType()->isVectorTy())
          Element = Builder.CreateExtractElement(Element, Index);
      Whole =
          Builder.CreateInsertElement(Whole, call(Name, Vector->getElementType(), Elements), Index);
    }
    return Whole;
  }

  /// sincos, modf and frexp, whose intrinsics return both results.
  Value *callForPair(StringRef Name, Type *Pair, Value *X) {
    Value *First = nullptr, *Second = nullptr;
    if (Name == "sincos") {
      First = callEach("sin", X->getType(), X);
      Second = callEach("cos", X->getType(), X);
    } else if (Name == "modf") {
      Second = Builder.CreateUnaryIntrinsic(Intrinsic::trunc, X);
      Value *Fraction =
          Builder.CreateSelect(Builder.createIsFPClass(X, fcInf), ConstantFP::getZero(X->getType()),
                               Builder.CreateFSub(X, Second));
      First = Builder.CreateCopySign(Fraction, X);
    } else {
      // LLVM expands frexp by itself.
      return nullptr;
    }
    return Builder.CreateInsertValue(Builder.CreateInsertValue(PoisonValue::get(Pair), First, 0),
                                     Second, 1);
  }

  Value *call(StringRef Name, Type *Result, ArrayRef<Value *> Operands) {
    Type *Operand = Operands[0]->getType();
    if (Operand->isFloatTy() && Builder.getFastMathFlags().approxFunc())
      if (Value *Approximation = approximate(Name, Operands[0]))
        return Approximation;
    if (Operand->isFloatTy() && Result == Operand)
      if (Value *Native = toIntrinsic(Name, Result, Operands))
        return Native;

    SmallVector<Value *> Promoted(Operands);
    for (Value *&Each : Promoted)
      if (Each->getType()->is16bitFPTy())
        Each = Builder.CreateFPExt(Each, Builder.getFloatTy());
    if (Operand->is16bitFPTy() && Result == Operand)
      return Builder.CreateFPTrunc(call(Name, Builder.getFloatTy(), Promoted), Result);

    const bool IsFloat = Promoted[0]->getType()->isFloatTy();
    // llvm.lround and llvm.lrint have any result type, and their C functions a long one.
    Type *Returned = Result->isIntegerTy() ? Builder.getInt64Ty() : Result;
    Value *Called = callNamed((Name + (IsFloat ? "f" : "")).str(), Returned, Promoted);
    return Builder.CreateTrunc(Called, Result);
  }

  Value *callNamed(StringRef Name, Type *Result, ArrayRef<Value *> Operands) {
    const auto Types = to_vector(map_range(Operands, [](Value *Each) { return Each->getType(); }));
    return Builder.CreateCall(M.getOrInsertFunction(Name, FunctionType::get(Result, Types, false)),
                              Operands);
  }

  /// What -ffast-math allows, or null.
  Value *approximate(StringRef Name, Value *X) {
    const auto Native = [&](native_function Which, Value *Operand) {
      return callNamed("__falx_native_f32", X->getType(),
                       {Builder.getInt32(static_cast<unsigned>(Which)), Operand});
    };
    const auto Scaled = [&](Value *Operand, double By) {
      return Builder.CreateFMul(Operand, ConstantFP::get(X->getType(), By));
    };
    if (Name == "sin" || Name == "cos")
      return Native(Name == "sin" ? native_function::sin : native_function::cos, X);
    if (Name == "exp" || Name == "exp2")
      return Native(native_function::exp2, Scaled(X, Name == "exp" ? numbers::log2e : 1));
    if (Name == "log" || Name == "log2")
      return Scaled(Native(native_function::log2, X), Name == "log" ? numbers::ln2 : 1);
    return nullptr;
  }

  Module &M;
  const Vendor &Gpu;
  IRBuilder<> Builder;
};

/// libclc's functions are overloads, with C++'s mangling.
std::string libclcName(const Function &F) {
  const StringRef Base = withoutSuffix(F);
  const char Real = F.getArg(0)->getType()->isFloatTy() ? 'f' : 'd';
  std::string Name = "_Z" + std::to_string(Base.size()) + Base.str();
  for (Type *Parameter : F.getFunctionType()->params()) {
    if (Parameter->isPointerTy())
      Name += {'P', Base == "modf" ? Real : 'i'};
    else
      Name += Parameter->isIntegerTy() ? 'i' : Real;
  }
  return Name;
}

void eraseUnusedDeclarations(Module &M) {
  for (Function &F : make_early_inc_range(M))
    if (F.isDeclaration() && F.use_empty())
      F.eraseFromParent();
}

} // namespace

Error lowerMaths(Module &M, const Vendor &Gpu) {
  // The library's functions use maths operations too.
  for (size_t Before = 0; Before != M.size();) {
    OperationLowering(M, Gpu).run();
    eraseUnusedDeclarations(M);
    Before = M.size();
    if (Error Problem = linkLibrary(M, Gpu.Library))
      return Problem;
  }
  OperationLowering(M, Gpu).run();

  for (Function &F : make_early_inc_range(M))
    if (isLibraryCall(F)) {
      F.replaceAllUsesWith(M.getOrInsertFunction(libclcName(F), F.getFunctionType()).getCallee());
      F.eraseFromParent();
    }
  if (none_of(M, [](Function &F) { return F.isDeclaration() && F.getName().starts_with("_Z"); }))
    return Error::success();
  return linkLibrary(M, library::Libclc);
}

} // namespace falx::compiler::gpu
