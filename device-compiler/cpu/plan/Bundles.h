// Finds the loads and the stores by which one work-item reaches neighbouring elements, such as the
// members of a structure. A gang moves those a short vector for each lane, which is far cheaper
// than a gather or a scatter for each element.
#pragma once

#include "device-compiler/cpu/common/Isa.h"
#include "device-compiler/cpu/plan/Divergence.h"

#include <deque>

namespace falx::compiler::cpu {

/// The size of the short vectors. Every level of x86 shuffles cheaply within that many bytes.
inline constexpr unsigned BundlePieceBytes = 16;

struct Bundle {
  /// All loads or all stores, of one size and in one block. Each lies right after the one before.
  llvm::SmallVector<llvm::Instruction *, 4> Members;
  /// The member in whose place they all happen: the load that runs first, or the store that runs
  /// last.
  llvm::Instruction *Leader = nullptr;
};

class Bundles {
public:
  Bundles(const Divergence &Flow, Isa Level);

  /// Null for an access that is in none.
  const Bundle *of(const llvm::Instruction &Access) const { return ByMember.lookup(&Access); }

  /// Whether the load would be in a bundle if its loop were unrolled, since it walks along a row of
  /// its own work-item's. Only loops that add up floating-point numbers count. LLVM does better
  /// with the others, by making vectors of their turns.
  bool walksAlongRow(const llvm::Instruction &Load) const { return RowLoads.contains(&Load); }

private:
  std::deque<Bundle> All;
  llvm::DenseMap<const llvm::Instruction *, const Bundle *> ByMember;
  llvm::DenseSet<const llvm::Instruction *> RowLoads;
};

} // namespace falx::compiler::cpu
