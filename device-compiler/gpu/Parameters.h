// Finds where a GPU entry reads its parameters.
#pragma once

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"

namespace falx::compiler::gpu {

/// The two parameters of an entry.
enum Parameter : unsigned { GridParameter, ArgumentParameter };
/// A byte of one of them.
using Position = std::pair<unsigned, uint64_t>;

/// Nothing unless `Read` is a load of a parameter.
inline std::optional<Position> positionOf(const llvm::Value &Read) {
  const auto *Load = llvm::dyn_cast<llvm::LoadInst>(&Read);
  if (!Load || !Load->isSimple())
    return std::nullopt;
  int64_t Offset = 0;
  const auto *Base = llvm::dyn_cast<llvm::Argument>(llvm::GetPointerBaseWithConstantOffset(
      Load->getPointerOperand(), Offset, Load->getDataLayout()));
  if (!Base || Offset < 0)
    return std::nullopt;
  return Position(Base->getArgNo(), Offset);
}

} // namespace falx::compiler::gpu
