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

  /// Changes whenever the compiler does, and does not load it.
  virtual std::string identity() const = 0;
  /// The bytes of an image.
  virtual Result<std::string> compile(const format::JitRequest &Request) = 0;
};

/// The compiler library beside the runtime's. The first `compile` opens it, for good.
std::unique_ptr<Jit> installedJit();

} // namespace falx
