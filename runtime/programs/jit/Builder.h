// Turns kernel IR into an image: from memory, from the disk cache, or through the JIT.
#pragma once

#include "runtime/programs/Constants.h"
#include "runtime/programs/images/ImageSearch.h"
#include "runtime/programs/jit/DiskCache.h"
#include "runtime/programs/jit/Jit.h"
#include "runtime/support/OnceMap.h"

namespace falx {

class Tracer;

/// The kernel IR of a kernel, followed by that of the SYCL_EXTERNAL functions it may call.
struct Sources {
  std::vector<SharedImage> Images;

  /// With an empty name, whether they read any.
  bool readsConstant(std::string_view Name) const;
};

/// Any thread may call any method.
class Builder {
public:
  Builder(std::unique_ptr<Jit> Compiler, DiskCache Disk)
      : Compiler(std::move(Compiler)), Disk(std::move(Disk)) {}

  /// An import that nothing defines is left for the compiler, as the kernel may not reach it.
  Result<Sources> gather(registry::Site Kernel, const CodeTarget *Target = nullptr);

  /// An image that holds the kernel. `Trace` may be null.
  Result<SharedImage> build(const Sources &From, std::string_view Symbol, const Constants &Values,
                            const CodeTarget &Target, Tracer *Trace,
                            std::span<const format::Assumption> Assumed = {});

  /// What `build` would give, if the disk has it, or else null.
  SharedImage findBuilt(const Sources &From, std::string_view Symbol, const Constants &Values,
                        const CodeTarget &Target,
                        std::span<const format::Assumption> Assumed) const {
    return Disk.find(keyOf(From, Symbol, Values, Target, Assumed));
  }

  const DiskCache &disk() const { return Disk; }

private:
  Result<SharedImage> readIr(const ImagePlace &Place);
  Digest keyOf(const Sources &From, std::string_view Symbol, const Constants &Values,
               const CodeTarget &Target, std::span<const format::Assumption> Assumed) const;

  const std::unique_ptr<Jit> Compiler;
  const DiskCache Disk;
  OnceMap<std::string, SharedImage> IrByChecksum;
  OnceMap<Digest, SharedImage> Built;
};

} // namespace falx
