// The steps from a kernel to its CPU entry, in the order in which they run. Each folder holds one
// group of them, and docs/internals/cpu-compiler.md tells the whole story.
#pragma once

#include "device-compiler/TargetCompiler.h"
#include "device-compiler/cpu/common/Gang.h"
#include "device-compiler/cpu/common/Isa.h"

namespace falx::compiler::cpu {

// item/ prepares the code of one work-item.

struct Item {
  llvm::Function *Body = nullptr;
  /// The kernel asks whether pointers are private, so all private memory must be in the frame.
  bool InspectsPointers = false;
  /// Only a part of a sub-group may reach some of its collectives.
  bool SplitsSubGroups = false;
};

/// In a kernel whose work-items synchronise, drops what types and `restrict` say about aliasing.
void dropAliasMetadata(llvm::Function &F);

/// Replaces AMD's scopes with those that x86 has.
void mapScopes(llvm::Function &F);

/// Moves the kernel's code into a function with a gang's parameters, and lowers the builtins that
/// involve no other work-item. Sets the kernel's StaticLocalBytes.
Item makeBody(Kernel &K);

/// Gives each loop that stores to one address on every turn a variable for it, with a test that no
/// other access reaches that address. The loops must be simplified and in LCSSA form. Returns
/// whether it changed any.
bool promoteAccumulators(llvm::Function &Body);

/// Gives atomics on local memory the scope of a single thread, which owns that memory.
void narrowLocalAtomics(llvm::Function &Body);

/// Turns single-thread atomics into plain accesses. It runs late, since vector code must still
/// give the lanes their turns.
void lowerLocalAtomics(llvm::Function &Body);

// plan/ analyses that code, and chooses how many work-items run together.

/// The versions to compile, which have no bodies yet. A launch uses the first that suits it, and
/// the last suits all. The body must be reducible, with simplified loops in LCSSA form.
std::vector<Gang> planVersions(const Kernel &K, llvm::Function &Body, Isa Level);

/// The gang in which to run one turn of a hierarchical kernel's loop over work-items, if vectors
/// pay.
std::optional<Gang> planItemLoop(llvm::Function &Turn, Isa Level);

// vectorise/ turns the code of one work-item into that of a gang.

/// Marks loops for LLVM's unroller, where that turns gathers into bundles. Returns whether it did.
bool markRowsForUnrolling(const Gang &G, llvm::Function &Body, Isa Level);

/// Makes room for every lane in each variable, and gives lanes their own addresses in it.
void spreadPrivateMemory(Gang &G);

/// Replaces the body, which is one work-item's, with that of all lanes. It must be reducible, with
/// no switches, and with simplified loops in LCSSA form.
void vectorise(Gang &G, Isa Level);

// group/ lets the gangs of a work-group take turns on one thread.

/// In a hierarchical kernel, notes which variables are the work-group's. It goes by their
/// lifetimes, which makeBody removes.
void markGroupVariables(llvm::Function &Entry);

/// Has `Vectorise` make a gang of each of a hierarchical kernel's loops over work-items, and runs
/// the items in those. `Vectorise` may decline.
void runItemLoopsInGangs(llvm::Function &Body,
                         llvm::function_ref<std::optional<Gang>(llvm::Function &Turn)> Vectorise);

/// Removes the marks of any such loops that are left.
void dropItemLoopMarks(llvm::Function &Body);

/// Leaves of the collectives only barriers and, if the gang is wider than one, operations within
/// it. Those are written as sub-group collectives, so this runs before vectorise.
void lowerCollectives(Gang &G, unsigned SubGroupSize);

/// Makes the body return at each barrier and resume after it, and lays out its frame. If
/// ShareUniform, the body must be reducible, with simplified loops in LCSSA form.
void splitAtBarriers(Gang &G, bool ShareUniform, bool AllPrivateInFrame);

/// Sets G.Regions, unless the body has no barriers or they do not divide it well.
void separateRegions(Gang &G);

/// Defines the kernel's format::CpuEntry. With Optimise the versions' functions are inlined into it
/// and deleted.
llvm::Function *makeEntry(const KernelTraits &Traits, llvm::ArrayRef<Gang> Versions,
                          const format::KernelFacts &Facts, bool Optimise);

// finish/ fits the code to LLVM's code generator.

/// Moves parts of a function with far more than PieceBlocks blocks into functions of about that
/// size. Returns them all, with F among them.
llvm::SmallVector<llvm::Function *> cutIntoPieces(llvm::Function &F, unsigned PieceBlocks = 128);

// The optimiser would undo these three, so they come last.

/// Holds masks in the form that SSE and AVX2 use.
void widenMasks(llvm::Function &F);

/// Makes a rotate of a vector right in the lanes whose amount is zero.
void guardRotates(llvm::Function &F);

/// Makes the function set up its stack frame before it does anything else.
void pinPrologue(llvm::Function &F);

} // namespace falx::compiler::cpu
