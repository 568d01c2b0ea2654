// How the runtime's internals report failure. The public headers turn it into an exception.
#pragma once

#include <falx/base.h>

#include <memory>
#include <optional>
#include <string>
#include <utility>

namespace falx {

/// Success, or a failure whose message names the operation, the cause and the remedy.
class [[nodiscard]] Status {
public:
  Status() = default;
  Status(falx_errc Code, std::string Message)
      : Failure(std::make_shared<const Details>(Details{Code, std::move(Message)})) {}
  static Status ok() { return {}; }

  bool failed() const { return Failure != nullptr; }
  falx_errc code() const { return Failure ? Failure->Code : FALX_ERRC_SUCCESS; }
  /// Only for a failure.
  const std::string &message() const { return Failure->Message; }

private:
  struct Details {
    falx_errc Code;
    std::string Message;
  };
  std::shared_ptr<const Details> Failure;
};

/// A value, or the failure that took its place.
template <typename T> class [[nodiscard]] Result {
public:
  Result(T Success) : Value(std::move(Success)) {}
  Result(Status Error) : Failure(std::move(Error)) {}

  bool failed() const { return !Value.has_value(); }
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
