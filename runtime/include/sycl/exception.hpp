// Error codes, exceptions and asynchronous handlers.
#pragma once

#include <sycl/detail/forward.hpp>
#include <sycl/detail/handle.hpp>

#include <exception>
#include <stdexcept>
#include <string>
#include <system_error>

namespace sycl {

enum class errc {
  success = FALX_ERRC_SUCCESS,
  runtime = FALX_ERRC_RUNTIME,
  kernel = FALX_ERRC_KERNEL,
  accessor = FALX_ERRC_ACCESSOR,
  nd_range = FALX_ERRC_ND_RANGE,
  event = FALX_ERRC_EVENT,
  kernel_argument = FALX_ERRC_KERNEL_ARGUMENT,
  build = FALX_ERRC_BUILD,
  invalid = FALX_ERRC_INVALID,
  memory_allocation = FALX_ERRC_MEMORY_ALLOCATION,
  platform = FALX_ERRC_PLATFORM,
  profiling = FALX_ERRC_PROFILING,
  feature_not_supported = FALX_ERRC_FEATURE_NOT_SUPPORTED,
  kernel_not_supported = FALX_ERRC_KERNEL_NOT_SUPPORTED,
  backend_mismatch = FALX_ERRC_BACKEND_MISMATCH
};

} // namespace sycl

template <> struct std::is_error_code_enum<sycl::errc> : std::true_type {};

namespace sycl {
namespace detail {

struct error_category final : std::error_category {
  const char *name() const noexcept override { return "sycl"; }

  std::string message(int code) const override {
    static constexpr const char *texts[] = {"success",
                                            "runtime error",
                                            "kernel error",
                                            "accessor error",
                                            "invalid nd_range",
                                            "event error",
                                            "invalid kernel argument",
                                            "build error",
                                            "invalid operation",
                                            "memory allocation failed",
                                            "platform error",
                                            "profiling error",
                                            "feature not supported",
                                            "kernel not supported",
                                            "back end mismatch"};
    return code >= 0 && code <= FALX_ERRC_BACKEND_MISMATCH ? texts[code] : "unknown SYCL error";
  }
};

} // namespace detail

/// Exported, so that every library of a program compares against one category.
FALX_API inline const std::error_category &sycl_category() noexcept {
  static const detail::error_category category;
  return category;
}

inline std::error_code make_error_code(errc code) noexcept {
  return {static_cast<int>(code), sycl_category()};
}

/// The members that take or give a context are defined in context.hpp.
class FALX_API exception : public virtual std::exception {
public:
  exception(std::error_code ec, const char *what_arg) : error{ec}, text(what_arg) {}
  exception(std::error_code ec, const std::string &what_arg) : exception(ec, what_arg.c_str()) {}
  exception(std::error_code ec) : exception(ec, ec.message()) {}
  exception(int ev, const std::error_category &ecat, const char *what_arg)
      : exception({ev, ecat}, what_arg) {}
  exception(int ev, const std::error_category &ecat, const std::string &what_arg)
      : exception({ev, ecat}, what_arg) {}
  exception(int ev, const std::error_category &ecat) : exception(std::error_code(ev, ecat)) {}

  /// Any of the above, after a context.
  template <typename... Args, std::enable_if_t<(sizeof...(Args) > 0), int> = 0>
  exception(const context &origin, const Args &...args);

  const std::error_code &code() const noexcept { return error; }
  const std::error_category &category() const noexcept { return error.category(); }
  const char *what() const noexcept override { return text.what(); }
  bool has_context() const noexcept { return source.get() != nullptr; }
  context get_context() const;

private:
  std::error_code error;
  std::runtime_error text; // for a string whose copies cannot throw
  detail::handle<falx_context> source;
};

class exception_list {
public:
  using value_type = std::exception_ptr;
  using reference = value_type &;
  using const_reference = const value_type &;
  using size_type = std::size_t;
  using iterator = const value_type *;
  using const_iterator = const value_type *;

  exception_list() = default;
  exception_list(const exception_list &other) : exception_list(other.count) {
    for (size_type i = 0; i < count; ++i)
      errors[i] = other.errors[i];
  }
  exception_list &operator=(exception_list other) noexcept {
    std::swap(errors, other.errors);
    std::swap(count, other.count);
    return *this;
  }
  ~exception_list() { delete[] errors; }

  size_type size() const { return count; }
  iterator begin() const { return errors; }
  iterator end() const { return errors + count; }

private:
  friend detail::impl;
  explicit exception_list(size_type size) : errors(new value_type[size]), count(size) {}
  exception_list(detail::internal, falx_error *const *raised, size_type size)
      : exception_list(size) {
    for (size_type i = 0; i < count; ++i) {
      if (const void *thrown = falx_error_unwrap(raised[i]))
        errors[i] = *static_cast<const value_type *>(thrown);
      else
        errors[i] = std::make_exception_ptr(
            exception(errc(falx_error_code(raised[i])), falx_error_message(raised[i])));
    }
  }

  value_type *errors = nullptr;
  size_type count = 0;
};

using async_handler = std::function<void(exception_list)>;

namespace detail {

[[noreturn, gnu::cold]] inline void raise(errc code, const char *message) {
  throw exception(code, message);
}

/// Takes `error` over.
[[noreturn, gnu::cold]] inline void raise(falx_error *error) {
  handle<falx_error> owner;
  *owner.out() = error;
  raise(errc(falx_error_code(error)), falx_error_message(error));
}

inline void check(falx_error *error) {
  if (error)
    raise(error);
}

/// The exception being handled, as an asynchronous error.
inline falx_error *wrap_current_exception() {
  try {
    throw;
  } catch (const std::exception &thrown) {
    return falx_error_wrap(thrown.what(), give(std::current_exception()));
  } catch (...) {
    return falx_error_wrap("a host task threw an exception", give(std::current_exception()));
  }
}

inline falx_async_handler to_runtime(const async_handler &handler) {
  if (!handler)
    return {};
  return {[](void *state, falx_error *const *errors, std::size_t count) {
            (*static_cast<async_handler *>(state))(impl::make<exception_list>(errors, count));
          },
          give(handler)};
}

} // namespace detail
} // namespace sycl
