// Reads a launch's sizes in generated code.
#pragma once

#include "device-compiler/cpu/common/Builder.h"

#include <array>

namespace falx::compiler::cpu {

/// The fields of format::Grid. Sizes that the kernel fixes become constants.
class GridReader {
public:
  GridReader(Builder &B, llvm::Value *Grid, unsigned Dimensions, std::array<unsigned, 3> Required)
      : B(B), Grid(Grid), Dimensions(Dimensions), Required(Required) {}

  llvm::Value *extent(unsigned Axis) const;
  llvm::Value *offset(unsigned Axis) const;
  llvm::Value *groupSize(unsigned Axis) const;
  llvm::Value *groupItems() const;
  llvm::Value *log() const;
  std::array<llvm::Value *, 3> localIds(llvm::Value *Linear) const;

private:
  llvm::LoadInst *field(llvm::Type *Ty, size_t Offset) const;

  Builder &B;
  llvm::Value *Grid;
  unsigned Dimensions;
  std::array<unsigned, 3> Required;
};

} // namespace falx::compiler::cpu
