// How a value varies from one lane of a gang to the next.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstdint>

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace falx::compiler::cpu {

/// A value is affine if each active lane holds `first + lane * Stride`, in the type's own wrapping
/// arithmetic. `first` is defined even when lane 0 is inactive. With a stride of zero the value is
/// uniform, and one that is not affine is varying.
struct Shape {
  bool Affine = false;
  int64_t Stride = 0;
  /// The low bits of `first` that are known to be zero.
  unsigned ZeroBits = 0;
  /// It is affine only in gangs that pass a test at run time, as nearly all do. `i % n` is so
  /// unless a multiple of n falls inside the gang.
  bool Guarded = false;

  static Shape varying() { return {}; }
  static Shape uniform(unsigned ZeroBits = 0) { return {true, 0, ZeroBits}; }

  /// Affine in every gang.
  bool isExact() const { return Affine && !Guarded; }
  bool isUniform() const { return isExact() && Stride == 0; }
  bool operator==(const Shape &) const = default;

  /// The most that holds of both.
  Shape merge(const Shape &Other) const;
};

/// The shape of an instruction's result. If that is guarded, the guard is that the operands' guards
/// hold, and that the operand named here passes the test.
struct ShapeRule {
  enum Test {
    None,
    NoWrap,   ///< The operand does not wrap round within the gang.
    Ends,     ///< NoWrap, and the last lane's result is what the shape predicts.
    Excludes, ///< No lane of the operand equals the other operand.
    Chosen,   ///< The select takes the operand.
  };
  Shape Result;
  Test Check = None;
  unsigned Operand = 0;
  bool Signed = false;
};

/// Whether I is a signed quotient or remainder. Its guard also tests that the divisor is positive.
bool isSignedDivision(const llvm::Instruction &I);

/// For an instruction that is no phi and touches no memory.
ShapeRule shapeRule(const llvm::Instruction &I, unsigned Width,
                    llvm::function_ref<Shape(const llvm::Value *)> ShapeOf);

} // namespace falx::compiler::cpu
