// The runtime's side of the device compiler.
#pragma once

#include "format/Jit.h"
#include "runtime/support/Status.h"

#include <memory>
#include <string>

namespace falx {

/// Any thread may call either method.
class Jit {
public:
  virtual ~Jit() = default;

  /// Changes whenever the compiler or its LLVM does, and starts neither.
  virtual std::string identity() const = 0;
  /// The bytes of an image.
  virtual Result<std::string> compile(const format::JitRequest &Request) = 0;
};

/// Starts the compile worker that lies beside the runtime library, once for each `compile`.
std::unique_ptr<Jit> installedJit();

} // namespace falx
