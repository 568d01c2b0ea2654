// A failure as the C ABI returns it.
#pragma once

#include "runtime/support/Counted.h"
#include "runtime/support/Owned.h"
#include "runtime/support/Status.h"

struct falx_error final : falx::Counted {
  explicit falx_error(falx::Status Failure, falx::Owned Thrown = {})
      : Failure(std::move(Failure)), Thrown(std::move(Thrown)) {}

  const falx::Status Failure;
  /// What a host task threw, if that is the cause.
  const falx::Owned Thrown;
};

namespace falx {

/// What a function of the C ABI returns for `Outcome`: a new error, or null for success.
inline falx_error *toError(const Status &Outcome) {
  return Outcome.failed() ? new falx_error(Outcome) : nullptr;
}

} // namespace falx
