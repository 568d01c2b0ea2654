// What a work-item combines its values into.
#pragma once

#include <sycl/detail/index_array.hpp>
#include <sycl/detail/internal.hpp>
#include <sycl/functional.hpp>

#include <new>

namespace sycl {
namespace detail {

/// Room for a T that is copied as bytes, and never destroyed.
template <typename T, bool = std::is_trivially_copyable_v<T>> struct value_room {
  union {
    T stored;
  };
  value_room() {}
  const T &value() const { return stored; }
};

template <typename T> struct value_room<T, false> {
  alignas(T) unsigned char stored[sizeof(T)];
  const T &value() const { return *std::launder(reinterpret_cast<const T *>(stored)); }
};

/// The combination of some values. Where there is an identity, none give that.
template <typename T, bool HasIdentity> struct partial_result : value_room<T> {
  partial_result() {}
  static constexpr bool has_value() { return true; }
  void set(const T &first) {
    ::new (static_cast<void *>(__builtin_addressof(this->stored))) T(first);
  }
  template <typename Operation> void combine(const T &more, const Operation &operation) {
    set(operation(this->value(), more));
  }
};

template <typename T> struct partial_result<T, false> : value_room<T> {
  bool is_set = false;

  partial_result() {}
  bool has_value() const { return is_set; }
  void set(const T &first) {
    ::new (static_cast<void *>(__builtin_addressof(this->stored))) T(first);
    is_set = true;
  }
  template <typename Operation> void combine(const T &more, const Operation &operation) {
    if (is_set)
      set(operation(this->value(), more));
    else
      set(more);
  }
};

/// How a reduction combines. `identity` has a value exactly if `HasIdentity`.
template <typename T, typename Operation, bool HasIdentity> struct reduction_rule {
  using partial = partial_result<T, HasIdentity>;

  void merge(partial &into, const partial &more) const {
    if (more.has_value())
      into.combine(more.value(), operation);
  }

  partial identity;
  Operation operation;
};

} // namespace detail

/// A view of the work-item's partial results.
template <typename T, typename BinaryOperation, int Dimensions, bool HasIdentity> class reducer {
  using rule_type = detail::reduction_rule<T, BinaryOperation, HasIdentity>;

  template <template <typename> class Kind, bool Integral = false>
  using operand = detail::only_if<Dimensions == 0 && (!Integral || std::is_integral_v<T>) &&
                                      detail::is_operation_v<Kind, BinaryOperation, T>,
                                  T>;

  template <typename U>
  using if_countable =
      std::enable_if_t<std::is_same_v<operand<plus, true>, U> && !std::is_same_v<U, bool>, int>;

public:
  using value_type = T;
  using binary_operation = BinaryOperation;
  static constexpr int dimensions = Dimensions;

  reducer(const reducer &) = delete;
  reducer &operator=(const reducer &) = delete;

  reducer &combine(const detail::only_if<Dimensions == 0, T> &partial) {
    results->combine(partial, rule.operation);
    return *this;
  }

  template <int D = Dimensions, std::enable_if_t<(D > 0), int> = 0>
  reducer<T, BinaryOperation, 0, HasIdentity> operator[](std::size_t index) {
    return detail::impl::make<reducer<T, BinaryOperation, 0, HasIdentity>>(rule, results + index);
  }

  template <bool Has = HasIdentity, std::enable_if_t<Has, int> = 0> T identity() const {
    return rule.identity.value();
  }

  reducer &operator+=(const operand<plus> &partial) { return combine(partial); }
  reducer &operator*=(const operand<multiplies> &partial) { return combine(partial); }
  reducer &operator&=(const operand<bit_and, true> &partial) { return combine(partial); }
  reducer &operator|=(const operand<bit_or, true> &partial) { return combine(partial); }
  reducer &operator^=(const operand<bit_xor, true> &partial) { return combine(partial); }
  template <typename U = T, if_countable<U> = 0> reducer &operator++() { return combine(1); }
  template <typename U = T, if_countable<U> = 0> void operator++(int) { combine(1); }

private:
  friend detail::impl;
  reducer(detail::internal, const rule_type &how, typename rule_type::partial *into)
      : rule(how), results(into) {}

  const rule_type &rule;
  typename rule_type::partial *results;
};

} // namespace sycl
