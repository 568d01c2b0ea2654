// What the device pass found in one translation unit, free of any compiler's types.
#pragma once

#include <falx/records.h>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace falx::header {

/// A part of a kernel's argument.
struct Capture {
  /// The way to it from the function object, as "grid.origin".
  std::string Name;
  std::string Type;
  std::uint64_t Offset = 0;
  std::uint64_t Size = 0;

  bool operator==(const Capture &) const = default;
};

/// How the host pass asks for a type's entry in a table of sycl/detail/kernel_table.hpp.
struct Key {
  /// For Clang, which looks it up by hash.
  std::string Mangled;
  /// For another host compiler: the type, as C++. It takes the place of `Mangled`.
  std::string Spelling;
};

/// falx_kernel_record explains most of these.
struct Kernel {
  std::string Name;
  Key Lookup;
  /// "file.cpp:12"
  std::string Location;
  falx_kernel_kind Kind = FALX_KERNEL_SINGLE_TASK;
  unsigned Dimensions = 1;
  unsigned ArgumentSize = 0;
  unsigned ArgumentAlignment = 1;
  bool IsFileLocal = false;
  unsigned SubGroupSize = 0;
  std::array<unsigned, 3> GroupSize{};
  std::uint64_t Aspects = 0;
  /// Those that have no bit in `Aspects`.
  std::vector<std::uint32_t> AspectsFrom64;
  std::uint64_t BodyHash = 0;
  std::vector<falx_slot_record> Slots;
  std::vector<Capture> Captures;
  /// Whether another host compiler must check that it captures in the same order.
  bool IsLambda = false;
};

/// What the runtime calls a kernel name or a specialization constant.
struct TypeName {
  Key Lookup;
  std::string Name;
};

/// falx_global_record explains these.
struct Global {
  std::string Name;
  /// The host variable's, by which the header refers to it ahead of its declaration.
  std::string Symbol;
  std::uint64_t Size = 0;
  std::uint64_t Alignment = 1;
};

struct Image {
  /// For a comment, such as "gfx942".
  std::string Label;
  std::string Bytes;
  unsigned FirstKernel = 0;
  unsigned KernelCount = 0;
};

struct Unit {
  std::string Source;
  /// C++ that declares what the spellings of keys mention.
  std::vector<std::string> Declarations;
  std::vector<Kernel> Kernels;
  std::vector<TypeName> Names;
  std::vector<Global> Globals;
  std::vector<Image> Images;
  /// The symbols of the SYCL_EXTERNAL functions that it defines, and of those that it only calls.
  std::vector<std::string> Exports, Imports;
};

} // namespace falx::header
