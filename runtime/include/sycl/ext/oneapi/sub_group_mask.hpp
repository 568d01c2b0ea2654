// sycl_ext_oneapi_sub_group_mask: a bit for each work-item of a sub-group.
#pragma once

#include <sycl/detail/shape.hpp>
#include <sycl/sub_group.hpp>

namespace sycl::ext::oneapi {

/// Bits from size() upwards are always zero.
class sub_group_mask {
  using word = std::uint64_t;

  template <typename T>
  using if_bits = std::enable_if_t<std::is_integral_v<sycl::detail::element_t<T>>, int>;

public:
  static constexpr std::size_t max_bits = 64;

  class reference {
  public:
    reference(const reference &) = default;
    reference &operator=(bool value) {
      owner.set(position, value);
      return *this;
    }
    reference &operator=(const reference &other) { return *this = bool(other); }
    reference &flip() { return *this = !bool(*this); }
    operator bool() const { return owner.test(position); }
    bool operator~() const { return !bool(*this); }

  private:
    friend sub_group_mask;
    reference(sub_group_mask &mask, std::size_t index) : owner(mask), position(index) {}

    sub_group_mask &owner;
    std::size_t position;
  };

  sub_group_mask() = default;
  sub_group_mask(unsigned long long value) { assign(value); }
  template <typename T, std::size_t K, if_bits<T> = 0> sub_group_mask(const marray<T, K> &value) {
    insert_bits(value);
  }

  bool operator[](id<1> index) const { return test(index); }
  reference operator[](id<1> index) { return {*this, index[0]}; }
  bool test(id<1> index) const { return (down(bits, index[0]) & 1) != 0; }
  bool all() const { return bits == lowest(width); }
  bool any() const { return bits != 0; }
  bool none() const { return bits == 0; }
  std::uint32_t count() const { return std::uint32_t(__builtin_popcountll(bits)); }
  std::uint32_t size() const { return width; }

  /// These two return size() if no bit is set.
  id<1> find_low() const { return bits ? std::uint32_t(__builtin_ctzll(bits)) : width; }
  id<1> find_high() const { return bits ? std::uint32_t(63 - __builtin_clzll(bits)) : width; }

  /// T is an integer or an marray of them, lowest bits first.
  template <typename T, if_bits<T> = 0> void insert_bits(const T &value, id<1> position = 0) {
    if constexpr (std::is_integral_v<T>) {
      const word field = up(lowest(8 * sizeof(T)), position[0]);
      assign((bits & ~field) | (up(word(value), position[0]) & field));
    } else {
      for (std::size_t i = 0; i < T::size(); ++i)
        insert_bits(value[i], position[0] + i * 8 * sizeof(value[i]));
    }
  }
  template <typename T, if_bits<T> = 0> void extract_bits(T &out, id<1> position = 0) const {
    if constexpr (std::is_integral_v<T>) {
      out = T(down(bits, position[0]));
    } else {
      for (std::size_t i = 0; i < T::size(); ++i)
        extract_bits(out[i], position[0] + i * 8 * sizeof(out[i]));
    }
  }

  void set() { assign(~word(0)); }
  void set(id<1> index, bool value = true) {
    assign((bits & ~up(1, index[0])) | up(value, index[0]));
  }
  void reset() { bits = 0; }
  void reset(id<1> index) { set(index, false); }
  void reset_low() { bits &= bits - 1; }
  void reset_high() { reset(find_high()); }
  void flip() { assign(~bits); }
  void flip(id<1> index) { assign(bits ^ up(1, index[0])); }

  bool operator==(const sub_group_mask &other) const { return bits == other.bits; }
  bool operator!=(const sub_group_mask &other) const { return bits != other.bits; }

  sub_group_mask &operator&=(const sub_group_mask &other) { return assign(bits & other.bits); }
  sub_group_mask &operator|=(const sub_group_mask &other) { return assign(bits | other.bits); }
  sub_group_mask &operator^=(const sub_group_mask &other) { return assign(bits ^ other.bits); }
  sub_group_mask &operator<<=(std::size_t shift) { return assign(up(bits, shift)); }
  sub_group_mask &operator>>=(std::size_t shift) { return assign(down(bits, shift)); }

  sub_group_mask operator~() const { return sub_group_mask(*this).assign(~bits); }
  sub_group_mask operator<<(std::size_t shift) const { return sub_group_mask(*this) <<= shift; }
  sub_group_mask operator>>(std::size_t shift) const { return sub_group_mask(*this) >>= shift; }
  friend sub_group_mask operator&(sub_group_mask a, const sub_group_mask &b) { return a &= b; }
  friend sub_group_mask operator|(sub_group_mask a, const sub_group_mask &b) { return a |= b; }
  friend sub_group_mask operator^(sub_group_mask a, const sub_group_mask &b) { return a ^= b; }

private:
  friend sycl::detail::impl;
  sub_group_mask(sycl::detail::internal, word value, std::uint32_t lanes)
      : bits(value), width(lanes) {}

  static word up(word value, std::size_t shift) { return shift < max_bits ? value << shift : 0; }
  static word down(word value, std::size_t shift) { return shift < max_bits ? value >> shift : 0; }
  static word lowest(std::size_t count) { return up(1, count) - 1; }

  sub_group_mask &assign(word value) {
    bits = value & lowest(width);
    return *this;
  }

  word bits = 0;
  std::uint32_t width = FALX_DEVICE_OR(sycl::detail::__falx_sub_group_max_size(), max_bits);
};

template <typename Group, std::enable_if_t<std::is_same_v<Group, sub_group>, int> = 0>
sub_group_mask group_ballot(Group g, bool predicate = true) {
  return sycl::detail::impl::make<sub_group_mask>(
      FALX_DEVICE_OR(sycl::detail::__falx_ballot(predicate), predicate),
      g.get_local_linear_range());
}

} // namespace sycl::ext::oneapi
