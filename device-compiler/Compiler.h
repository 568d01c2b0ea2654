// The device compiler: LLVM IR in, images out. It serves the plugin and the JIT alike.
#pragma once

#include "format/Image.h"
#include "format/Jit.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <array>
#include <string>
#include <vector>

namespace llvm {
class GlobalVariable;
class Module;
} // namespace llvm

#pragma GCC visibility push(default)
namespace falx::compiler {

struct Target {
  /// One of the triples in format/Image.h.
  std::string Triple;
  std::string Arch;
};

/// Reads one name of --offload-arch. "native" is this machine's CPU. The error for an unknown
/// name lists the known ones.
llvm::Expected<Target> parseTarget(llvm::StringRef Name);

/// What the front end knows about a kernel. Kernel IR keeps it in the entry's attributes.
struct KernelTraits {
  std::string Name;
  unsigned Kind = 0; ///< A falx_kernel_kind.
  unsigned Dimensions = 1;
  unsigned ArgumentSize = 0;
  unsigned ArgumentAlignment = 1;
  std::array<unsigned, 3> GroupSize{}; ///< Required, by axis, or zeros.
  unsigned SubGroupSize = 0;           ///< Required, or zero.
  std::string Location = {};           ///< "file.cpp:12". readTraits leaves it empty.
  /// Where the argument holds the address of a buffer's memory.
  std::vector<unsigned> AccessorOffsets = {};
};

/// The user's choices. Kernel IR keeps them as module flags, so the JIT follows them too.
struct Options {
  unsigned OptLevel = 2;
  /// --falx-check
  bool Checked = false;
  /// --falx-unsafe-atomics: atomics never touch host or shared memory.
  bool UnsafeAtomics = false;
};

struct Image {
  /// The offload binary, as format/Image.h describes it.
  std::string Bytes;
  /// The bitcode, code object, PTX or shared object inside it.
  std::string Payload;
  std::vector<std::string> Kernels;
  /// Kernel IR only: see format::key::Exports and Imports.
  std::vector<std::string> Exports, Imports;
};

/// Before makeKernelIr, the plugin marks code that no device can run with a call to a function
/// whose name starts like this. makeKernelIr then tries harder to show that the code never runs.
inline constexpr llvm::StringLiteral RefusalMark = "falx.refused.";

/// Before makeKernelIr: makes the variable stand for the device_global whose record has this name.
void declareDeviceGlobal(llvm::GlobalVariable &Variable, llvm::StringRef Name);

/// Turns Clang's unoptimised device module into kernel IR, in place, and packs it. Every entry
/// becomes `amdgpu_kernel void(ptr addrspace(4) byref([N x i8]))`, and the module is simplified as
/// far as no target matters. `Arch` names the GPU if the code is for that one alone.
llvm::Expected<Image> makeKernelIr(llvm::Module &M, llvm::ArrayRef<KernelTraits> Kernels,
                                   const Options &Choices, llvm::StringRef Arch = {});

struct Request {
  /// Kernel IR bitcode. The first holds the kernels, and the rest define its imports.
  std::vector<llvm::StringRef> Modules;
  std::vector<std::string> Kernels;
  std::vector<format::JitConstant> Constants;
  Target For;
  /// Ahead of time, a kernel that needs an import or a sub-group size that the target lacks is
  /// left out of the image. Otherwise it is an error.
  bool AheadOfTime = false;
  /// AMD only.
  unsigned CodeObject = format::CodeObjectVersion;
  /// See format::JitRequest.
  std::vector<format::Assumption> Assumptions = {};
  /// As given with -mllvm. Only `compile` applies them.
  std::vector<std::string> LlvmOptions = {};
};

/// Compiles kernels for one target, in a child process. Calls from several threads run in parallel.
/// Whatever goes wrong there, even a crash, comes back as a CompileError.
llvm::Expected<Image> compile(const Request &Work);

/// What that child does. It changes LLVM's options for the whole process, and nothing else may use
/// LLVM meanwhile. `OnFatal` gets an error that LLVM cannot go on from, and must not return.
llvm::Expected<Image> compileInThisProcess(const Request &Work,
                                           llvm::function_ref<void(llvm::Error)> OnFatal);

} // namespace falx::compiler
#pragma GCC visibility pop
