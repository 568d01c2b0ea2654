// The operations on fragments. Each writes code at the builder, and may split its block.
#pragma once

#include "device-compiler/matrix/Hardware.h"

namespace falx::compiler::matrix {

/// Where an operation's code goes, and for which device.
struct Site {
  Builder &B;
  const Hardware &Device;
  /// The work-item's id in its sub-group.
  llvm::Value *Lane;
};

// Transfer.cpp

Fragment load(const Site &Here, const Layout &How, const Memory &From);
void store(const Site &Here, const Fragment &Matrix, const Memory &To);

// Exchange.cpp

/// Converts the elements, and moves each to its lane and slot in `To`.
Fragment rearrange(const Site &Here, const Fragment &From, const Layout &To);

/// Lets lanes read each other's slots, by a number that may be unknown until run time.
class Exchange {
public:
  Exchange(Builder &B, const Values &Slots);

  /// `Slot` must be the same in every lane. With a null `Lane`, each lane reads its own.
  llvm::Value *read(llvm::Value *Slot, llvm::Value *Lane) const;

private:
  Builder &B;
  llvm::Type *Each;
  llvm::AllocaInst *Array;
};

/// Writes a loop of `Count` rounds that carries `Carried`, and returns their last values. `Round`
/// gets the round's number, and must not split its block.
Values repeat(Builder &B, unsigned Count, const Values &Carried,
              llvm::function_ref<void(llvm::Value *, Values &)> Round);

// Product.cpp

/// The instruction for this product, or null if it takes plain arithmetic.
const Multiplier *chooseMultiplier(const Hardware &Device, const Layout &Left, const Layout &Right,
                                   Element Sum);

/// Adds the product to `Sums`, whose type comes from sumTypeOf.
void multiplyAdd(const Site &Here, const Multiplier *Using, Fragment Left, Fragment Right,
                 Fragment &Sums);

} // namespace falx::compiler::matrix
