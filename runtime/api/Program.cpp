// The functions of falx/program.h for kernel identifiers and the disk cache.
#include "runtime/devices/Device.h"
#include "runtime/programs/jit/DiskCache.h"
#include "runtime/programs/registry/Registry.h"
#include "runtime/support/Error.h"
#include "runtime/support/RuntimeCall.h"

#include <set>

using namespace falx;

void falx_kernel_ids(falx_kernel_visitor *Visit, void *State) {
  const RuntimeCall Call;
  Call.abortIfRefused();
  std::set<const KernelIdentity *> Seen;
  for (const KernelIdentity *Kernel : registry::allKernels())
    if (Seen.insert(Kernel).second)
      Visit(State, Kernel);
}

const falx_kernel_id *falx_kernel_id_built_in(const char *Name) {
  const RuntimeCall Call;
  Call.abortIfRefused();
  return &KernelIdentity::intern({.Symbol = Name, .BuiltIn = true});
}

falx_error *falx_kernel_id_find(const char *Name, const falx_kernel_id **Kernel) {
  const RuntimeCall Call;
  if (Call.isRefused())
    return toError(Call.refusal());
  const Result<const KernelIdentity *> Found = registry::findKernel(Name);
  if (!Found.failed())
    *Kernel = *Found;
  return toError(Found.status());
}

const char *falx_kernel_id_name(const falx_kernel_id *Kernel) { return Kernel->name().c_str(); }

const char *falx_kernel_id_attributes(const falx_kernel_id *Kernel) {
  return Kernel->attributes().c_str();
}

int falx_kernel_is_compatible(const falx_kernel_id *Kernel, falx_device *Dev) {
  return Kernel->isCompatible(unwrap(Dev));
}

static const DiskCache &userCache() {
  static const DiskCache &Only = *new DiskCache(DiskCache::fromEnvironment());
  return Only;
}

const char *falx_cache_folder() { return userCache().folder().c_str(); }

void falx_cache_usage(uint64_t *Files, uint64_t *Bytes, uint64_t *LimitBytes) {
  const DiskCache::Usage Total = userCache().usage();
  *Files = Total.Files;
  *Bytes = Total.Bytes;
  *LimitBytes = userCache().limit();
}

falx_error *falx_cache_clear() { return toError(userCache().clear()); }
