// What a target tells the lowering of matrices about itself.
#pragma once

#include "device-compiler/Retarget.h"
#include "device-compiler/matrix/Layout.h"

namespace falx::compiler::matrix {

/// An instruction that multiplies bands of A by one band of B. It sums in 32 bits, or in 64 if its
/// operands have that many.
struct Multiplier {
  Element A, B;
  llvm::Intrinsic::ID Id;
  /// The slots that it takes from each band.
  unsigned Depth;
  unsigned BandsOfA = 1;
};

/// A matrix in memory.
struct Memory {
  llvm::Value *Start;
  /// In elements, as an i64.
  llvm::Value *Stride;
  bool IsColumnMajor;

  /// Known only to a device that needs alignment.
  bool isLocal() const { return Start->getType()->getPointerAddressSpace() == LocalSpace; }
};

/// This class describes a device with no matrix instructions, and those that have some derive
/// from it.
class Hardware {
public:
  explicit Hardware(unsigned Lanes) : Lanes(Lanes) {}
  virtual ~Hardware() = default;

  Layout layoutOf(const Kind &Of) const { return {spreadOf(Of), Of}; }

  /// The shallowest come first. With any, the lines of A must be rows and those of B columns, with
  /// the same runs, and an accumulator's turn must divide a band.
  virtual llvm::ArrayRef<Multiplier> multipliers() const { return {}; }

  /// Calls one of those. `Left` has Depth slots for each band, and `Right` has Depth. `Sums` and
  /// the result have the slots of a square of the accumulator for each band of A.
  virtual Values multiply(Builder &, const Multiplier &, llvm::Value * /*Lane*/,
                          const Values & /*Left*/, const Values & /*Right*/,
                          const Values & /*Sums*/) const {
    llvm_unreachable("this hardware has no multipliers");
  }

  /// Whether an access to several elements at once needs the alignment of them all.
  virtual bool needsAlignment() const { return false; }

  /// Whether loadTogether serves. It may count on rows that are aligned to 16 bytes.
  virtual bool canLoadTogether(const Layout &, const Memory &) const { return false; }

  /// Loads with an instruction that the whole sub-group shares.
  virtual Values loadTogether(Builder &, const Layout &, llvm::Value * /*Lane*/,
                              const Memory &) const {
    llvm_unreachable("this hardware has no such load");
  }

  const unsigned Lanes;

private:
  /// A lane takes a column, so that the lanes read a row of row-major memory together. The
  /// exception is a column-major A.
  virtual Spread spreadOf(const Kind &Of) const {
    const unsigned Lines = std::min(Lanes, 16u);
    return {Of.use == Role::a && Of.column_major, Lines, Lanes / Lines};
  }
};

} // namespace falx::compiler::matrix
