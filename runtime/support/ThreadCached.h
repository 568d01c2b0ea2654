// Reuses the memory of objects that every submission makes and drops.
#pragma once

#include <cstddef>
#include <new>

namespace falx {

/// A base for the final class `T`. Each thread keeps the memory of the last few objects that it
/// deleted, and makes new ones there without going to the heap.
template <typename T> class ThreadCached {
public:
  static void *operator new(std::size_t Bytes) {
    Spares &Own = Cache;
    return Own.Count != 0 ? Own.Blocks[--Own.Count] : ::operator new(Bytes);
  }

  static void operator delete(void *Block) {
    Spares &Own = Cache;
    if (!Own.Opened)
      open();
    if (Own.Count < Own.Limit)
      Own.Blocks[Own.Count++] = Block;
    else
      ::operator delete(Block);
  }

private:
  static constexpr unsigned Capacity = 16;

  /// It has no destructor, so it still serves objects that die after the thread's Closer.
  struct Spares {
    void *Blocks[Capacity];
    unsigned Count, Limit;
    bool Opened;
  };

  struct Closer {
    ~Closer() {
      Cache.Limit = 0;
      while (Cache.Count != 0)
        ::operator delete(Cache.Blocks[--Cache.Count]);
    }
  };

  [[gnu::noinline]] static void open() {
    Cache.Opened = true;
#if !__has_feature(address_sanitizer) // Reuse would hide a use after free.
    thread_local Closer AtThreadExit;
    Cache.Limit = Capacity;
#endif
  }

  static inline constinit thread_local Spares Cache{};
};

} // namespace falx
