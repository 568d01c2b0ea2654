// How the runtime's internals report failure. The public headers turn it into an exception.
#pragma once

#include "runtime/support/Counted.h"

#include <falx/base.h>

#include <memory>
#include <optional>
#include <string>
#include <utility>

namespace falx {

/// Success, or a failure whose message names the operation, the cause and the remedy.
///
/// A submission returns dozens of these. So a success is a null pointer in a register, and all that
/// concerns a failure is kept out of the way.
class [[nodiscard, clang::trivial_abi]] Status {
public:
  Status() = default;
  [[gnu::cold, gnu::noinline]] Status(falx_errc Code, std::string Message)
      : Failure(new Details(Code, std::move(Message))) {}
  Status(const Status &Other) : Failure(Other.Failure) {
    if (failed())
      Failure->retain();
  }
  Status(Status &&Other) noexcept : Failure(std::exchange(Other.Failure, nullptr)) {}
  Status &operator=(Status Other) noexcept {
    std::swap(Failure, Other.Failure);
    return *this;
  }
  ~Status() {
    if (failed())
      drop(*Failure);
  }
  static Status ok() { return {}; }

  bool failed() const { return __builtin_expect(Failure != nullptr, false); }
  falx_errc code() const { return Failure ? Failure->Code : FALX_ERRC_SUCCESS; }
  /// Only for a failure.
  const std::string &message() const { return Failure->Message; }

private:
  struct Details final : Counted {
    Details(falx_errc Code, std::string Message) : Code(Code), Message(std::move(Message)) {}

    const falx_errc Code;
    const std::string Message;
  };

  [[gnu::cold, gnu::noinline]] static void drop(Details &Shared) { Shared.release(); }

  Details *Failure = nullptr;
};

/// A value, or the failure that took its place.
template <typename T> class [[nodiscard]] Result {
public:
  Result(T Success) : Value(std::move(Success)) {}
  Result(Status Error) : Failure(std::move(Error)) {}

  bool failed() const { return __builtin_expect(!Value.has_value(), false); }
  const Status &status() const { return Failure; }
  T &operator*() { return *Value; }
  const T &operator*() const { return *Value; }
  T *operator->() { return &*Value; }
  const T *operator->() const { return &*Value; }

private:
  std::optional<T> Value;
  Status Failure;
};

} // namespace falx
