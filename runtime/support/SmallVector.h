// A vector that holds its first elements in place, so that a common submission allocates nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace falx {

template <typename T, std::uint32_t InlineCount> class SmallVector {
public:
  SmallVector() {}
  SmallVector(SmallVector &&Other) noexcept {
    if (Other.isInline()) {
      std::uninitialized_move(Other.begin(), Other.end(), Data);
      Size = Other.Size;
      Other.clear();
    } else {
      Data = std::exchange(Other.Data, Other.Inline);
      Size = std::exchange(Other.Size, 0);
      Capacity = std::exchange(Other.Capacity, InlineCount);
    }
  }
  SmallVector &operator=(SmallVector &&Other) noexcept {
    std::destroy_at(this);
    return *std::construct_at(this, std::move(Other));
  }
  [[gnu::always_inline]] ~SmallVector() {
    if (Size != 0 || !isInline())
      destroy();
  }

  T *begin() { return Data; }
  T *end() { return Data + Size; }
  const T *begin() const { return Data; }
  const T *end() const { return Data + Size; }
  std::size_t size() const { return Size; }
  bool empty() const { return Size == 0; }
  T &operator[](std::size_t Index) { return Data[Index]; }
  const T &operator[](std::size_t Index) const { return Data[Index]; }
  T &back() { return Data[Size - 1]; }

  void push_back(T Value) {
    if (Size == Capacity)
      grow();
    std::construct_at(Data + Size++, std::move(Value));
  }
  void pop_back() { std::destroy_at(Data + --Size); }
  void clear() {
    std::destroy(begin(), end());
    Size = 0;
  }

private:
  bool isInline() const { return Data == Inline; }

  void destroy() {
    clear();
    releaseMemory();
  }

  void releaseMemory() {
    if (!isInline())
      std::allocator<T>().deallocate(Data, Capacity);
  }

  [[gnu::noinline]] void grow() {
    T *Larger = std::allocator<T>().allocate(std::size_t{Capacity} * 2);
    std::uninitialized_move(begin(), end(), Larger);
    std::destroy(begin(), end());
    releaseMemory();
    Data = Larger;
    Capacity *= 2;
  }

  T *Data = Inline;
  std::uint32_t Size = 0;
  std::uint32_t Capacity = InlineCount;
  union {
    T Inline[InlineCount];
  };
};

} // namespace falx
