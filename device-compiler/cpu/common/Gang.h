// A gang is a run of work-items with consecutive ids that execute together, one in each lane of a
// vector. This is the form that a kernel takes inside the CPU compiler.
#pragma once

#include "device-compiler/cpu/plan/Shape.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Function.h"

#include <vector>

namespace falx::compiler::cpu {

// These three mirror sycl/detail/device_builtins.hpp.
enum class Team : unsigned { SubGroup, WorkGroup };
enum class Combiner : unsigned { Add, Multiply, Min, Max, And, Or, Xor };
enum class Collective : unsigned { Reduce, InclusiveScan, ExclusiveScan };

/// The parameters of a gang's body. Ids are those of its first lane. The body returns the number of
/// the barrier at which it stopped, or Finished.
namespace param {
enum : unsigned {
  Argument,    ///< The kernel's function object.
  Grid,        ///< format::Grid
  LocalMemory, ///< The start of the workspace.
  Private,     ///< The gang's frame, which outlasts a call of the body. Variables use this.
  Saved,       ///< The same frame, for values that are live across barriers.
  Before,      ///< Shared slots, as they were at the last barrier.
  After,       ///< Shared slots, as they will be at the next.
  Group,       ///< By axis. The 64-bit parameters start here.
  /// By axis, the global id less the local id. In a range kernel a gang acts as the group.
  Origin = Group + 3,
  WorkspaceBytes = Origin + 3,
  Local,              ///< By axis. The 32-bit parameters start here.
  Linear = Local + 3, ///< The linear local id.
  Lane,               ///< The lane's number. It is passed as zero, and counts up once vectorised.
  ActiveLanes,        ///< In a partial gang, how many lanes have a work-item.
  Resume,             ///< Start, or the number of the barrier to go on from.
  Count
};
} // namespace param

inline constexpr unsigned Start = 0;
inline constexpr unsigned Finished = ~0U;

/// Adds a function with a body's parameters, and no code yet.
llvm::Function *declareBody(llvm::Module &M, const llvm::Twine &Name);

/// A value that the gangs of a team share. It has two copies: gangs read the one in param::Before
/// and write the one in param::After, which each barrier copies to the first.
struct SharedSlot {
  Team Scope;
  llvm::Type *Ty;
  /// If not null, each barrier sets the copy in param::After to this.
  llvm::Constant *Reset;
  uint64_t Offset;
};

/// One version of a kernel: the code for Width work-items with consecutive linear ids.
struct Gang {
  llvm::Function *Body = nullptr;
  unsigned Width = 1;
  /// A partial gang may start anywhere, span rows and have inactive lanes at its end. A full one
  /// lies in one row and starts at a multiple of Width.
  bool Partial = false;
  /// Set for a partial gang whose lanes may really be in different rows.
  bool SpansRows = false;

  std::vector<SharedSlot> Shared;
  uint64_t SharedBytes = 0;
  uint64_t FrameBytes = 0;

  /// For Start and each barrier, where the body can stop next. Sub-group barriers have the
  /// lowest numbers.
  std::vector<llvm::SmallVector<unsigned, 2>> Stops;
  unsigned SubGroupBarriers = 0;
  /// Empty, or for Start and each barrier, a function that is the body resumed from there.
  std::vector<llvm::Function *> Regions;
  /// Whether all gangs of a work-group are known to stop at the same places.
  bool Convergent = false;
  /// Whether gangs must run in the order of ids: a scan passes its total from each to the next,
  /// and a work-item may wait for an earlier one.
  bool Ordered = false;

  llvm::Argument *get(unsigned Parameter) const { return Body->getArg(Parameter); }
  bool hasBarriers() const { return Stops.size() > 1; }

  /// How each parameter varies from lane to lane.
  std::vector<Shape> parameterShapes() const;

  /// Returns the new slot's offset.
  uint64_t share(Team Scope, llvm::Type *Ty, llvm::Constant *Reset = nullptr);
};

inline constexpr unsigned SharedAlignment = 64;

} // namespace falx::compiler::cpu
