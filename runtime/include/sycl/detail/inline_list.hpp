// A list for a command group, which needs no allocation while it is short.
#pragma once

#include <cstddef>
#include <type_traits>

namespace sycl::detail {

template <typename T, std::size_t InPlace> class inline_list {
  static_assert(std::is_trivial_v<T>);

public:
  inline_list() {}
  inline_list(const inline_list &) = delete;
  inline_list &operator=(const inline_list &) = delete;
  ~inline_list() { release(); }

  /// Appends `extra` uninitialised elements and returns the first.
  T *extend(std::size_t extra) {
    if (count + extra > capacity)
      grow(2 * count + extra);
    count += extra;
    return first + (count - extra);
  }
  void push_back(const T &element) { *extend(1) = element; }

  T *begin() const { return first; }
  T *end() const { return first + count; }
  std::size_t size() const { return count; }

private:
  [[gnu::cold]] void grow(std::size_t wanted) {
    T *const larger = new T[wanted];
    __builtin_memcpy(larger, first, count * sizeof(T));
    release();
    first = larger;
    capacity = wanted;
  }

  void release() {
    if (first != in_place)
      delete[] first;
  }

  T *first = in_place;
  std::size_t count = 0, capacity = InPlace;
  alignas(16) T in_place[InPlace];
};

} // namespace sycl::detail
