// The steps from a kernel to its CPU entry, in the order in which they run.
#pragma once

#include "device-compiler/TargetCompiler.h"
#include "device-compiler/cpu/common/Gang.h"
#include "device-compiler/cpu/common/Isa.h"

#include "llvm/ADT/DenseSet.h"

namespace falx::compiler::cpu {

/// The code of one work-item.
struct Item {
  llvm::Function *Body = nullptr;
  /// The kernel asks whether pointers are private, so all private memory must be in the frame.
  bool InspectsPointers = false;
};

/// Moves the kernel's code into a function with a gang's parameters, and lowers the builtins that
/// involve no other work-item. Sets the kernel's StaticLocalBytes.
llvm::Expected<Item> makeBody(Kernel &K);

/// Replaces AMD's scopes with those that x86 has.
void mapScopes(llvm::Function &F);

/// Gives atomics on local memory the scope of a single thread, which owns that memory.
void narrowLocalAtomics(llvm::Function &Body);

/// Leaves of the collectives only barriers and, if the gang is wider than one, operations within
/// it. Those are written as sub-group collectives.
void lowerCollectives(Gang &G, unsigned SubGroupSize);

/// Makes room for every lane in each variable, and gives lanes their own addresses in it.
void spreadPrivateMemory(Gang &G);

/// Replaces the body, which is one work-item's, with that of all lanes. It must be reducible, with
/// no switches, and with simplified loops in LCSSA form.
void vectorise(Gang &G, Isa Level);

/// Makes the body return at each barrier and resume after it, and lays out its frame.
/// Uniform holds the values that all gangs of a work-group compute alike.
void splitAtBarriers(Gang &G, const llvm::DenseSet<const llvm::Value *> &Uniform,
                     bool AllPrivateInFrame);

/// Turns single-thread atomics into plain accesses.
void lowerLocalAtomics(llvm::Function &Body);

/// Defines the kernel's format::CpuEntry. It uses the first version that suits a launch, and the
/// last suits all. With Optimise the bodies are inlined into it and deleted.
llvm::Function *makeEntry(const KernelTraits &Traits, llvm::ArrayRef<Gang> Versions,
                          const format::KernelFacts &Facts, bool Optimise);

/// Holds masks in the form that SSE and AVX2 use. The optimiser would undo this.
void widenMasks(llvm::Function &Entry);

} // namespace falx::compiler::cpu
