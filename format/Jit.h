// The interface through which the runtime opens the device compiler. The two ship together, so
// this is not a stored format.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace falx::format {

/// The compiler library's file, in the same folder as the runtime library.
inline constexpr const char *JitLibraryName = "libfalx-compiler.so";

struct JitConstant {
  std::string_view Name;
  std::string_view Bytes;
};

struct JitRequest {
  /// Payloads of kernel IR images. The first holds the kernels, and the rest its imports.
  std::span<const std::string_view> Modules;
  std::span<const std::string_view> Kernels;
  std::span<const JitConstant> Constants;
  std::string_view Triple;
  /// As format::key::Arch.
  std::string_view Arch;
};

/// Returns true and an image in `Output`, or false and a message. Any thread may call it.
using JitCompile = bool(const JitRequest &Request, std::string &Output);
inline constexpr const char *JitCompileSymbol = "falx_jit_compile";

} // namespace falx::format
