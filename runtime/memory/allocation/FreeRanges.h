// The unused parts of some blocks of memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <vector>

namespace falx {

/// Hands out parts of blocks, and joins them again when they come back. It never reads the memory.
class FreeRanges {
public:
  /// All of it counts as handed out, until it is given back.
  void addBlock(std::byte *Start, std::size_t Bytes) { Blocks[Start] = Bytes; }

  /// The start of the smallest unused range that is large enough, or null.
  std::byte *take(std::size_t Bytes) {
    auto Best = Free.end();
    for (auto Each = Free.begin(); Each != Free.end(); ++Each)
      if (Each->second >= Bytes && (Best == Free.end() || Each->second < Best->second))
        Best = Each;
    if (Best == Free.end())
      return nullptr;
    const auto [Start, Size] = *Best;
    Free.erase(Best);
    if (Size > Bytes)
      Free[Start + Bytes] = Size - Bytes;
    return Start;
  }

  void giveBack(std::byte *Start, std::size_t Bytes) {
    const auto Added = Free.emplace(Start, Bytes).first;
    joinWithNext(Added);
    if (Added != Free.begin())
      joinWithNext(std::prev(Added));
  }

  /// Removes blocks that are wholly unused, as long as those add up to no more than `Bytes`.
  std::vector<std::pair<std::byte *, std::size_t>> removeBlocks(std::size_t Bytes) {
    std::vector<std::pair<std::byte *, std::size_t>> Removed;
    for (const auto &[Start, Size] : Free) {
      if (const auto Block = Blocks.find(Start);
          Size <= Bytes && Block != Blocks.end() && Block->second == Size) {
        Removed.emplace_back(Start, Size);
        Blocks.erase(Block);
        Bytes -= Size;
      }
    }
    for (const auto &[Start, Size] : Removed)
      Free.erase(Start);
    return Removed;
  }

  /// The size of each, by its start.
  const std::map<std::byte *, std::size_t> &blocks() const { return Blocks; }

private:
  using Ranges = std::map<std::byte *, std::size_t>;

  /// Two blocks may happen to touch, and a range never spans them.
  void joinWithNext(Ranges::iterator Left) {
    const auto Right = std::next(Left);
    if (Right != Free.end() && Left->first + Left->second == Right->first &&
        !Blocks.contains(Right->first)) {
      Left->second += Right->second;
      Free.erase(Right);
    }
  }

  Ranges Blocks, Free;
};

} // namespace falx
