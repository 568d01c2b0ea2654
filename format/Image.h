// What the device compiler writes into an image and the runtime reads from it.
//
// An image is an LLVM offload binary with one entry: a payload and a map of strings. This folder
// is shared by the compiler and the runtime, so it includes nothing of LLVM.
#pragma once

#include <cstdint>
#include <string_view>

namespace falx::format {

inline constexpr unsigned ImageVersion = 1;

/// The keys of an image's strings.
namespace key {
/// ImageVersion in decimal.
inline constexpr std::string_view Version = "falx.version";
/// One of the triples below.
inline constexpr std::string_view Triple = "triple";
/// An AMD target ID ("gfx90a:xnack-"), "sm_90", or an x86 CPU. Kernel IR has none,
/// unless it was made for one GPU alone.
inline constexpr std::string_view Arch = "arch";
/// CPU images only: the instruction set extensions that the code needs, as "avx2,fma".
inline constexpr std::string_view Features = "falx.features";
/// XXH3-64 of the whole image, in 16 hexadecimal digits, taken with these digits all '0'.
inline constexpr std::string_view Checksum = "falx.checksum";
/// A line for each kernel: its name, then the fields of KernelFacts in decimal, split by spaces.
/// Kernel IR lists names alone.
inline constexpr std::string_view Kernels = "falx.kernels";
/// Kernel IR only, a name a line: the SYCL_EXTERNAL functions that it defines, those that it
/// calls without defining, and the specialization constants that it reads.
inline constexpr std::string_view Exports = "falx.exports";
inline constexpr std::string_view Imports = "falx.imports";
inline constexpr std::string_view Constants = "falx.constants";
/// Kernel IR only, a line for each kernel in the order of Kernels: "file.cpp:12", or nothing.
inline constexpr std::string_view Locations = "falx.locations";
/// Kernel IR only: the major version of the LLVM that wrote it. Without this key, 22.
inline constexpr std::string_view Llvm = "falx.llvm";
/// Device code only, a line for each kernel that uses a device_global: its name, then theirs,
/// split by spaces. See firstGlobalOffset.
inline constexpr std::string_view Globals = "falx.globals";
/// Device code only, a line for each kernel whose entry's symbol is not its name: the name, a
/// space and the symbol.
inline constexpr std::string_view Symbols = "falx.symbols";
/// GPU code only, a line for each kernel that can be specialised: its name, then the three numbers
/// of each Input, split by spaces.
inline constexpr std::string_view Inputs = "falx.inputs";
/// A specialised kernel's image only: the four numbers of each Assumption, split by spaces.
inline constexpr std::string_view Assumptions = "falx.assumptions";
/// GPU code only. Two compilers that write the same text here give a kernel the same arithmetic.
inline constexpr std::string_view Compiler = "falx.compiler";
} // namespace key

/// The payloads: bitcode, a code object, PTX text ending in NUL, and an ELF shared object.
inline constexpr std::string_view KernelIrTriple = "falx-ir";
inline constexpr std::string_view AmdTriple = "amdgcn-amd-amdhsa";
inline constexpr std::string_view NvidiaTriple = "nvptx64-nvidia-cuda";
inline constexpr std::string_view CpuTriple = "x86_64-unknown-linux-gnu";

/// The version of the AMD code objects that are built ahead of time.
inline constexpr unsigned CodeObjectVersion = 5;

/// Follows a mangled name that several types share, before the digits that set one apart. PTX
/// allows no dot in a symbol.
inline constexpr std::string_view NameSuffix = "$$";

constexpr std::string_view withoutSuffix(std::string_view Name) {
  return Name.substr(0, Name.find(NameSuffix));
}

enum KernelFlag : std::uint32_t {
  /// The kernel calls __falx_log, so a launch must give it Grid::Log.
  UsesLog = 1,
  /// The code holds the default of some specialization constant, or the value it was built with.
  UsesConstants = 2,
  /// GPUs only: the entry takes the address of a copy of the argument in device memory.
  IndirectArgument = 4,
  // Check.h has 8.
  /// The kernel calls __falx_root_counter. The counter's address follows the argument as that of
  /// one more device global would.
  UsesRootCounter = 16,
  /// NVIDIA only: the kernel begins by waiting for the one before it, so it may be started sooner.
  AwaitsPreviousKernel = 32,
  // Matrix.h has 0x100 to 0x400.
};

/// What a launch must know about one compiled kernel. Fields are only ever appended.
struct KernelFacts {
  std::uint32_t Flags = 0;
  std::uint32_t SubGroupSize = 1;
  /// Local memory that the kernel uses besides its local accessors.
  std::uint32_t StaticLocalBytes = 0;
  /// Private memory of one work-item that does not live in registers.
  std::uint32_t PrivateBytes = 0;
  /// GPU range kernels: a group of n threads along axis 0 covers n times this many items.
  std::uint32_t ItemsPerThread = 1;
  /// GPU variants: one thread block does the work of this many that are neighbours on `MergeAxis`.
  std::uint32_t MergedBlocks = 1;
  std::uint32_t MergeAxis = 0;
};

} // namespace falx::format
