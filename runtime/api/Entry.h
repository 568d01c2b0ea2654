// What the functions of the C ABI have in common.
#pragma once

#include "runtime/api/Runtime.h"
#include "runtime/support/Error.h"
#include "runtime/support/RuntimeCall.h"

namespace falx {

/// Runs `Body`, which returns a Status, as a RuntimeCall, and gives the outcome its C form. In a
/// process that has given the runtime up it only destroys `Handed`, which `Body` would have taken.
template <typename Function> falx_error *enter(const Function &Body, falx_owned Handed = {}) {
  const RuntimeCall Call;
  if (!Call.isRefused())
    return toError(Body());
  const Owned Unused(Handed);
  return toError(Call.refusal());
}

/// Gives the value, if there is one, to the caller of the C ABI.
template <typename T, typename Out> Status deliver(const Result<T> &Outcome, Out *Into) {
  if (!Outcome.failed())
    *Into = *Outcome;
  return Outcome.status();
}

} // namespace falx
