#include "device-compiler/gpu/Aliasing.h"

#include "device-compiler/Pointers.h"
#include "device-compiler/Retarget.h"

#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"

#include <set>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

using Scopes = SmallVector<MDNode *, 4>;

Scopes scopesIn(const MDNode *List) {
  Scopes Found;
  for (const MDOperand &Each : List ? List->operands() : ArrayRef<MDOperand>())
    Found.push_back(cast<MDNode>(Each));
  return Found;
}

const MDNode *domainOf(const MDNode *Scope) { return AliasScopeNode(Scope).getDomain(); }

/// Whether `Pointer` is into a work-item's or a work-group's own memory.
bool isOffGlobalMemory(const Value *Pointer) {
  return all_of(objectsBehind(Pointer), [](const Value *Object) {
    return isa<AllocaInst>(Object) || Object->getType()->getPointerAddressSpace() == LocalSpace;
  });
}

/// The addresses that `I` reads or writes. An access that also orders others counts as having none.
SmallVector<const Value *, 2> addressesOf(const Instruction &I) {
  if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
    return {Copy->getRawDest(), Copy->getRawSource()};
  if (const auto *Fill = dyn_cast<MemSetInst>(&I))
    return {Fill->getRawDest()};
  if (const auto *Load = dyn_cast<LoadInst>(&I); Load && Load->isUnordered())
    return {Load->getPointerOperand()};
  if (const auto *Store = dyn_cast<StoreInst>(&I);
      Store && !isStrongerThanMonotonic(Store->getOrdering()))
    return {Store->getPointerOperand()};
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I);
      Update && !isStrongerThanMonotonic(Update->getOrdering()))
    return {Update->getPointerOperand()};
  if (const auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I);
      Swap && !isStrongerThanMonotonic(Swap->getMergedOrdering()))
    return {Swap->getPointerOperand()};
  return {};
}

/// Whether through `I` the kernel may come to see what the host or another kernel writes meanwhile.
bool mayAcquireFromOutside(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallInst>(&I)) {
    const auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand());
    const StringRef Name =
        Assembly ? Assembly->getAsmString() : Call->getCalledOperand()->getName();
    return Name.contains("membar") || Name.contains("fence.") || Name.contains("acq");
  }
  if (!I.isAtomic() || !addressesOf(I).empty())
    return false;
  if (const auto *Load = dyn_cast<LoadInst>(&I); Load && !isAcquireOrStronger(Load->getOrdering()))
    return false;
  const StringRef Scope = I.getContext().getSyncScopeName(*getAtomicSyncScopeID(&I)).value_or("");
  return !Scope.starts_with("workgroup") && !Scope.starts_with("wavefront");
}

/// The promises of `restrict` in a function that is called from a loop hold for one turn only.
std::set<const MDNode *> findShortLivedDomains(Function &Entry) {
  CycleInfo Cycles;
  Cycles.compute(Entry);
  std::set<const MDNode *> Domains;
  for (Instruction &I : instructions(Entry))
    if (const auto *Start = dyn_cast<NoAliasScopeDeclInst>(&I);
        Start && Cycles.getCycle(I.getParent()))
      for (const MDNode *Scope : scopesIn(Start->getScopeList()))
        Domains.insert(domainOf(Scope));
  return Domains;
}

} // namespace

void Allocations::makeScopes(LLVMContext &Context) {
  MDBuilder Metadata(Context);
  Domain = Metadata.createAnonymousAliasScopeDomain("allocations");
  for (const auto &[Pointer, Number] : NumberOf)
    if (!ScopeOf.contains(Number))
      ScopeOf[Number] = Metadata.createAnonymousAliasScope(Domain);
}

bool Allocations::annotate(Instruction &Access) {
  const auto Addresses = addressesOf(Access);
  if (NumberOf.empty() || Addresses.empty())
    return false;
  if (!Domain)
    makeScopes(Access.getContext());
  if (is_contained(map_range(scopesIn(Access.getMetadata(LLVMContext::MD_alias_scope)), domainOf),
                   Domain))
    return false;

  std::set<uint64_t> Reached;
  for (const Value *Address : Addresses)
    for (const Value *Object : objectsBehind(Address)) {
      const std::optional<Position> Source = positionOf(*Object);
      const auto Found = Source ? NumberOf.find(*Source) : NumberOf.end();
      if (Found == NumberOf.end())
        return false;
      Reached.insert(Found->second);
    }
  SmallVector<Metadata *> Own, Others;
  for (const auto &[Number, Scope] : ScopeOf)
    (Reached.contains(Number) ? Own : Others).push_back(Scope);
  for (const auto &[Kind, More] :
       {std::pair(LLVMContext::MD_alias_scope, &Own), {LLVMContext::MD_noalias, &Others}})
    Access.setMetadata(Kind, MDNode::concatenate(Access.getMetadata(Kind),
                                                 MDNode::get(Access.getContext(), *More)));
  return true;
}

bool mayWriteGlobalMemory(const Instruction &I) {
  if (!I.mayWriteToMemory() || isa<LoadInst>(I))
    return false;
  if (const auto *Write = dyn_cast<MemIntrinsic>(&I))
    return !isOffGlobalMemory(Write->getRawDest());
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return !isOffGlobalMemory(Store->getPointerOperand());
  const auto *Call = dyn_cast<CallInst>(&I);
  if (Call && (Call->onlyAccessesInaccessibleMemory() || Call->isLifetimeStartOrEnd()))
    return false;
  // Barriers and fences have no address. Assembly may be given one as an integer.
  return any_of(drop_end(I.operands(), Call != nullptr), [&](const Value *Operand) {
    return Operand->getType()->isPointerTy() ? !isOffGlobalMemory(Operand)
                                             : Call && !isa<IntrinsicInst>(Call);
  });
}

void markUnwrittenLoads(Function &Entry) {
  if (any_of(instructions(Entry), mayAcquireFromOutside))
    return;
  // For each write, the scopes that it stays out of.
  std::set<const MDNode *> Writes;
  for (const Instruction &I : instructions(Entry))
    if (mayWriteGlobalMemory(I))
      Writes.insert(I.getMetadata(LLVMContext::MD_noalias));
  const std::set<const MDNode *> ShortLived = findShortLivedDomains(Entry);

  for (Instruction &I : instructions(Entry)) {
    auto *Load = dyn_cast<LoadInst>(&I);
    if (!Load || !Load->isSimple() || Load->getPointerAddressSpace() != GlobalSpace)
      continue;
    const Scopes Own = scopesIn(Load->getMetadata(LLVMContext::MD_alias_scope));
    const auto Misses = [&](const MDNode *Write) {
      const Scopes Avoided = scopesIn(Write);
      return any_of(map_range(Own, domainOf), [&](const MDNode *Domain) {
        return !ShortLived.contains(Domain) && all_of(Own, [&](MDNode *Scope) {
          return domainOf(Scope) != Domain || is_contained(Avoided, Scope);
        });
      });
    };
    if (all_of(Writes, Misses))
      Load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(Entry.getContext(), {}));
  }
}

} // namespace falx::compiler::gpu
