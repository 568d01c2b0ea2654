#include "tools/falx++/DpcppFlags.h"

#include "llvm/ADT/StringExtras.h"

#include <cstdlib>
#include <stdexcept>

using llvm::StringRef;

namespace falx::driver {
namespace {

/// These ask for what Falx always does, or steer a step that it does not have. Each stands for
/// -fNAME, -fno-NAME and -fNAME=VALUE.
constexpr StringRef IdleFeatures[] = {"link-huge-device-code",
                                      "offload-fp32-prec-div",
                                      "offload-fp32-prec-sqrt",
                                      "preview-breaking-changes",
                                      "sycl-allow-func-ptr",
                                      "sycl-dead-args-optimization",
                                      "sycl-decompose-functor",
                                      "sycl-device-code-split",
                                      "sycl-device-code-split-esimd",
                                      "sycl-device-lib",
                                      "sycl-disable-range-rounding",
                                      "sycl-early-optimizations",
                                      "sycl-embed-ir",
                                      "sycl-fp32-prec-sqrt",
                                      "sycl-id-queries-fit-in-int",
                                      "sycl-instrument-device-code",
                                      "sycl-libspirv",
                                      "sycl-libspirv-path",
                                      "sycl-link-huge-device-code",
                                      "sycl-max-parallel-link-jobs",
                                      "sycl-optimize-non-user-code",
                                      "sycl-range-rounding",
                                      "sycl-rdc",
                                      "sycl-remove-unused-external-funcs",
                                      "sycl-unnamed-lambda",
                                      "sycl-use-footer",
                                      "target-register-alloc-mode"};

/// Warnings that only DPC++ gives. Each stands for -WNAME and -Wno-NAME.
constexpr StringRef IdleWarnings[] = {"incorrect-sub-group-size", "sycl-strict", "sycl-target",
                                      "sycl-undefined-func-in-image"};

/// Clang knows these, and has a use for them only when it compiles CUDA or HIP.
constexpr StringRef ToolkitFlags[] = {"--cuda-path",        "--rocm-path",
                                      "--hip-path",         "--rocm-device-lib-path",
                                      "--offload-compress", "-fgpu-inline-threshold"};

/// Intel's spellings, and Clang's.
constexpr std::pair<StringRef, StringRef> Synonyms[] = {
    {"-qopenmp", "-fopenmp"},
    {"-fiopenmp", "-fopenmp"},
    {"-qopenmp-simd", "-fopenmp-simd"},
    {"-qno-openmp", "-fno-openmp"},
    {"-qno-openmp-simd", "-fno-openmp-simd"},
    {"-qtbb", "-ltbb"},
    {"-xHost", "-march=native"},
    {"-xhost", "-march=native"},
    {"-xCORE-AVX2", "-march=x86-64-v3"},
    {"-xCORE-AVX512", "-march=x86-64-v4"},
    {"-fp-model=fast", "-ffp-model=fast"},
    {"-fp-model=fast=1", "-ffp-model=fast"},
    {"-fp-model=fast=2", "-ffp-model=aggressive"},
    {"-fp-model=precise", "-ffp-model=precise"},
    {"-fp-model=source", "-ffp-model=precise"},
    {"-fp-model=consistent", "-fno-fast-math -ffp-contract=off"},
    {"-fp-model=strict", "-ffp-model=strict"}};

bool isIdle(StringRef Name) {
  if (Name == "-sycl-std" || Name.starts_with("-Xs"))
    return true;
  if (Name.consume_front("-fno-") || Name.consume_front("-f"))
    return llvm::is_contained(IdleFeatures, Name);
  return (Name.consume_front("-Wno-") || Name.consume_front("-W")) &&
         llvm::is_contained(IdleWarnings, Name);
}

/// MKL's functions for the host, from where MKLROOT says or else from the system's folders.
Words mklFlags() {
  if (const char *Root = std::getenv("MKLROOT"))
    return {"-isystem", Root + std::string("/include"), "-L", Root + std::string("/lib"),
            "-lmkl_rt"};
  return {"-lmkl_rt"};
}

} // namespace

std::optional<Words> replaceDpcppFlag(StringRef Flag) {
  const StringRef Name = Flag.split('=').first;
  if (isIdle(Name))
    return Words();
  if (llvm::is_contained(ToolkitFlags, Name))
    return quietly({Flag.str()});
  if (Name == "-qmkl")
    return quietly(mklFlags());
  for (const auto &[Intels, Clangs] : Synonyms)
    if (Flag == Intels) {
      const auto Parts = llvm::split(Clangs, ' ');
      return quietly(Words(Parts.begin(), Parts.end()));
    }
  if (Name == "-fp-model")
    throw std::invalid_argument("unknown model in '" + Flag.str() +
                                "'; the known ones are fast, precise, consistent and strict");
  return std::nullopt;
}

} // namespace falx::driver
