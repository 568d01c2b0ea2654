// The modules of the objects that are loaded into the process.
//
// Another thread may close a library at any time. So a module is known by its serial, which is
// never used again, and its memory is read only under the registry's lock. dlclose takes that
// lock while it holds the dynamic loader's, so nothing under it may wait or call the loader.
#pragma once

#include "runtime/programs/registry/KernelIdentity.h"

#include <functional>
#include <optional>
#include <vector>

namespace falx::registry {

/// One module's definition of a kernel.
struct Site {
  std::uint64_t Module = 0;
  std::uint32_t Index = 0;
};

/// Zero for a module that was never registered.
inline std::uint64_t serialOf(const falx_module_record &Module) {
  return reinterpret_cast<std::uintptr_t>(Module.runtime_state[0]);
}

/// Takes no lock. The caller keeps the record's library open.
inline Site siteOf(const falx_kernel_record &Record) {
  return {serialOf(*Record.module), std::uint32_t(&Record - Record.module->kernels)};
}

/// Fails if the module is from a later Falx, or its executable or library gives the kernel's name
/// to another body too. The caller keeps the record's library open.
Result<const KernelIdentity *> identify(const falx_kernel_record &Record);

/// See falx_kernel_id_find.
Result<const KernelIdentity *> findKernel(const char *Symbol);

/// May list a kernel more than once.
std::vector<const KernelIdentity *> allKernels();
/// How many that would list.
std::size_t kernelCount();
/// The sum of the distinct sub-group sizes that any of them requires.
std::uint32_t requiredSubGroupSizes();

/// The earliest definition that is still loaded.
std::optional<Site> definitionOf(const KernelIdentity &Kernel);

/// The device_global of that name which is nearest to the module.
Result<falx_global_record> findGlobal(std::string_view Name, std::uint64_t Module);

using Visitor = std::function<void(const falx_module_record &)>;

/// Calls `Visit` under the lock, unless the module has gone.
void visit(std::uint64_t Module, const Visitor &Visit);
/// Visits every module, nearest first: this one, the rest of its library, and then the others.
void visitOutwards(std::uint64_t Module, const Visitor &Visit);

} // namespace falx::registry
