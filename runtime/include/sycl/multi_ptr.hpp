// Pointers that name their address space.
//
// Every multi_ptr holds a generic pointer, decorated or not, so that its layout is the same on the
// host and on the device. The device compiler infers the address space from where it came.
#pragma once

#include <sycl/detail/device_builtins.hpp>
#include <sycl/detail/forward.hpp>

#include <cstddef>
#include <type_traits>

// libstdc++'s <iterator> brings in the streams.
#ifdef __GLIBCXX__
#include <bits/stl_iterator_base_types.h>
#else
#include <iterator>
#endif

namespace sycl {

using addrspace = access::address_space;
inline constexpr addrspace addrspace_global = addrspace::global_space;
inline constexpr addrspace addrspace_local = addrspace::local_space;
inline constexpr addrspace addrspace_private = addrspace::private_space;
inline constexpr addrspace addrspace_generic = addrspace::generic_space;

template <typename T> struct remove_decoration {
  using type = T;
};
template <typename T> using remove_decoration_t = typename remove_decoration<T>::type;

namespace detail {

/// Whether a multi_ptr to From converts implicitly to one to To.
template <typename From, typename To>
inline constexpr bool points_alike_v =
    (std::is_void_v<To> || std::is_same_v<std::remove_cv_t<From>, std::remove_cv_t<To>>) &&
    std::is_convertible_v<From *, To *>;

constexpr bool is_part_of_global(addrspace space) {
  return space == addrspace::ext_intel_global_device_space ||
         space == addrspace::ext_intel_global_host_space;
}

/// Whether a pointer into `from` is always a pointer into `to`.
constexpr bool lies_within(addrspace from, addrspace to) {
  return from == to || (to == addrspace_generic && from != addrspace::constant_space) ||
         (to == addrspace_global && is_part_of_global(from));
}

constexpr addrspace space_of(target kind) {
  return kind == target::local             ? addrspace_local
         : kind == target::constant_buffer ? addrspace::constant_space
                                           : addrspace_global;
}

/// Whether `pointer` points into Space. On the host, memory counts as both global and private.
template <addrspace Space> bool points_into([[maybe_unused]] const volatile void *pointer) {
  if constexpr (Space == addrspace_generic)
    return true;
  else if constexpr (Space == addrspace_local)
    return FALX_DEVICE_OR(__falx_points_into(memory_space::local, pointer), false);
  else if constexpr (Space == addrspace_private)
    return FALX_DEVICE_OR(__falx_points_into(memory_space::private_, pointer), true);
  else
    return FALX_DEVICE_OR(__falx_points_into(memory_space::global, pointer), true);
}

/// Compares a multi_ptr with one of its own type or with nullptr. Other pairs compare through the
/// conversion to a plain pointer, with which these do not compete.
class pointer_comparisons {
  template <typename L, typename R>
  using if_comparable =
      std::enable_if_t<std::is_same_v<L, R>
                           ? std::is_base_of_v<pointer_comparisons, L>
                           : std::is_null_pointer_v<L> || std::is_null_pointer_v<R>,
                       bool>;

  static std::uintptr_t address(const volatile void *pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer);
  }

  template <typename L, typename R> friend if_comparable<L, R> operator==(const L &a, const R &b) {
    return address(a) == address(b);
  }
  template <typename L, typename R> friend if_comparable<L, R> operator!=(const L &a, const R &b) {
    return address(a) != address(b);
  }
  template <typename L, typename R> friend if_comparable<L, R> operator<(const L &a, const R &b) {
    return address(a) < address(b);
  }
  template <typename L, typename R> friend if_comparable<L, R> operator>(const L &a, const R &b) {
    return address(a) > address(b);
  }
  template <typename L, typename R> friend if_comparable<L, R> operator<=(const L &a, const R &b) {
    return address(a) <= address(b);
  }
  template <typename L, typename R> friend if_comparable<L, R> operator>=(const L &a, const R &b) {
    return address(a) >= address(b);
  }
};

} // namespace detail

/// One template serves all three decorations, and void. They differ only in what converts.
template <typename ElementType, access::address_space Space, access::decorated DecorateAddress>
class multi_ptr : public detail::pointer_comparisons {
  static constexpr bool is_legacy = DecorateAddress == access::decorated::legacy;

  template <typename T, addrspace From>
  static constexpr bool views =
      detail::points_alike_v<T, ElementType> &&
      (detail::lies_within(From, Space) ||
       (From == addrspace_global && Space == addrspace::ext_intel_global_device_space));

  template <typename T, addrspace From>
  static constexpr bool converts =
      (From == Space || (detail::is_part_of_global(From) && Space == addrspace_global)) &&
      detail::points_alike_v<T, ElementType>;

  /// From void to a type, or from the generic space to a named one.
  template <typename T, addrspace From>
  static constexpr bool casts =
      From == Space ? std::is_void_v<T> && !std::is_void_v<ElementType> &&
                          (std::is_const_v<ElementType> || !std::is_const_v<T>)
                    : detail::lies_within(Space, From) && detail::points_alike_v<T, ElementType>;

  /// SYCL 1.2.1 did not make the elements of a read-only accessor const.
  template <typename T, access_mode Mode, target Target>
  using element_of =
      std::conditional_t<Mode == access_mode::read && Target == target::device && !is_legacy,
                         const T, T>;

public:
  static constexpr bool is_decorated = DecorateAddress == access::decorated::yes;
  static constexpr access::address_space address_space = Space;

  using value_type = ElementType;
  using pointer = ElementType *;
  using reference = std::add_lvalue_reference_t<ElementType>;
  using iterator_category = std::random_access_iterator_tag;
  using difference_type = std::ptrdiff_t;

  // SYCL 1.2.1
  using element_type = ElementType;
  using pointer_t = pointer;
  using const_pointer_t = const ElementType *;
  using reference_t = reference;
  using const_reference_t = std::add_lvalue_reference_t<const ElementType>;

  multi_ptr() = default;
  multi_ptr(std::nullptr_t) {}

  template <bool Legacy = is_legacy, std::enable_if_t<!Legacy, int> = 0>
  explicit multi_ptr(pointer plain) : raw(plain) {}
  template <bool Legacy = is_legacy, std::enable_if_t<Legacy, int> = 0>
  multi_ptr(pointer plain) : raw(plain) {}

  template <typename T, addrspace From, access::decorated D,
            std::enable_if_t<converts<T, From>, int> = 0>
  multi_ptr(const multi_ptr<T, From, D> &other) : raw(other.get()) {}
  template <typename T, addrspace From, access::decorated D,
            std::enable_if_t<casts<T, From>, int> = 0>
  explicit multi_ptr(const multi_ptr<T, From, D> &other) : raw(static_cast<pointer>(other.get())) {}

  template <typename T, int Dimensions, access_mode Mode, target Target, access::placeholder P,
            std::enable_if_t<Target != target::host_task && Target != target::host_buffer &&
                                 views<element_of<T, Mode, Target>, detail::space_of(Target)>,
                             int> = 0>
  multi_ptr(const accessor<T, Dimensions, Mode, Target, P> &source)
      : raw(const_cast<T *>(static_cast<const T *>(source.get_pointer()))) {}

  template <typename T, int Dimensions, std::enable_if_t<views<T, addrspace_local>, int> = 0>
  multi_ptr(const local_accessor<T, Dimensions> &source)
      : raw(static_cast<T *>(source.get_pointer())) {}

  template <addrspace From, access::decorated D,
            std::enable_if_t<detail::lies_within(From, Space), int> = 0>
  multi_ptr &operator=(const multi_ptr<ElementType, From, D> &other) {
    raw = other.get();
    return *this;
  }

  reference operator*() const { return *raw; }
  reference operator[](difference_type index) const { return raw[index]; }
  pointer operator->() const { return raw; }
  pointer get() const { return raw; }
  pointer get_raw() const { return raw; }
  pointer get_decorated() const { return raw; }
  operator pointer() const { return raw; }

  /// A hint that no device needs: each fetches ahead by itself or hides the wait.
  void prefetch(std::size_t) const {}

  friend multi_ptr &operator+=(multi_ptr &p, difference_type n) {
    p.raw += n;
    return p;
  }
  friend multi_ptr &operator-=(multi_ptr &p, difference_type n) { return p += -n; }
  friend multi_ptr &operator++(multi_ptr &p) { return p += 1; }
  friend multi_ptr &operator--(multi_ptr &p) { return p -= 1; }
  friend multi_ptr operator++(multi_ptr &p, int) { return multi_ptr(p.raw++); }
  friend multi_ptr operator--(multi_ptr &p, int) { return multi_ptr(p.raw--); }
  friend multi_ptr operator+(const multi_ptr &p, difference_type n) { return multi_ptr(p.raw + n); }
  friend multi_ptr operator-(const multi_ptr &p, difference_type n) { return multi_ptr(p.raw - n); }

private:
  pointer raw = nullptr;
};

template <typename T, int Dimensions, access_mode Mode, target Target, access::placeholder P>
multi_ptr(accessor<T, Dimensions, Mode, Target, P>)
    -> multi_ptr<std::conditional_t<Mode == access_mode::read, const T, T>,
                 detail::space_of(Target), access::decorated::no>;
template <typename T, int Dimensions>
multi_ptr(local_accessor<T, Dimensions>) -> multi_ptr<T, addrspace_local, access::decorated::no>;

/// Null unless `pointer` points into Space.
template <access::address_space Space, access::decorated DecorateAddress, typename ElementType>
multi_ptr<ElementType, Space, DecorateAddress> address_space_cast(ElementType *pointer) {
  return multi_ptr<ElementType, Space, DecorateAddress>(
      detail::points_into<Space>(pointer) ? pointer : nullptr);
}

template <typename ElementType, access::address_space Space,
          access::decorated DecorateAddress = access::decorated::legacy>
multi_ptr<ElementType, Space, DecorateAddress> make_ptr(ElementType *pointer) {
  return address_space_cast<Space, DecorateAddress>(pointer);
}

template <typename T, access::decorated IsDecorated = access::decorated::legacy>
using global_ptr = multi_ptr<T, addrspace_global, IsDecorated>;
template <typename T, access::decorated IsDecorated = access::decorated::legacy>
using local_ptr = multi_ptr<T, addrspace_local, IsDecorated>;
template <typename T, access::decorated IsDecorated = access::decorated::legacy>
using private_ptr = multi_ptr<T, addrspace_private, IsDecorated>;
template <typename T, access::decorated IsDecorated = access::decorated::legacy>
using generic_ptr = multi_ptr<T, addrspace_generic, IsDecorated>;
template <typename T>
using constant_ptr = multi_ptr<T, addrspace::constant_space, access::decorated::legacy>;

template <typename T> using raw_global_ptr = global_ptr<T, access::decorated::no>;
template <typename T> using raw_local_ptr = local_ptr<T, access::decorated::no>;
template <typename T> using raw_private_ptr = private_ptr<T, access::decorated::no>;
template <typename T> using raw_generic_ptr = generic_ptr<T, access::decorated::no>;

template <typename T> using decorated_global_ptr = global_ptr<T, access::decorated::yes>;
template <typename T> using decorated_local_ptr = local_ptr<T, access::decorated::yes>;
template <typename T> using decorated_private_ptr = private_ptr<T, access::decorated::yes>;
template <typename T> using decorated_generic_ptr = generic_ptr<T, access::decorated::yes>;

} // namespace sycl
