// Collectives over a part of a sub-group, which is what each non-uniform group is.
#pragma once

#include <sycl/detail/collectives.hpp>

namespace sycl::detail {

/// Whether impl::of gives a lane_set for such a group.
template <typename Group> inline constexpr bool is_part_of_sub_group = false;

/// A bit for each of the first `count` lanes.
constexpr std::uint64_t lowest_lanes(unsigned count) {
  return count < 64 ? (std::uint64_t(1) << count) - 1 : ~std::uint64_t();
}

/// Some lanes of a sub-group, with the caller's among them. A member's rank is its place among
/// those. Unless `Run` is zero, they are that many in a row, from a multiple of that power of two.
template <unsigned Run> struct lane_set {
  std::uint64_t members;
  unsigned lane;

  unsigned size() const { return Run ? Run : count(members); }
  unsigned rank() const { return Run ? lane & (Run - 1) : count(members_below(lane)); }

  void barrier() const { FALX_DEVICE_OR(__falx_barrier_among(members), void()); }

  /// The members that pass true.
  std::uint64_t ballot(bool vote) const {
    return FALX_DEVICE_OR(__falx_ballot_among(members, vote), vote ? members : 0);
  }

  /// Any value results if no member has that rank.
  template <typename T> T from_rank(const T &x, unsigned wanted) const {
    return from_lane(x, lane_of(wanted));
  }

  /// Keeps the operands' order. An exclusive scan gives the first member any value.
  template <collective Kind, typename T, typename Operation>
  T combine(T x, Operation operation) const {
    const unsigned previous = Run ? lane - 1 : highest(members_below(lane));
    // `source` is the member `step` ranks below this one. Its own source is twice as far.
    for (unsigned step = 1, source = previous; step < size(); step *= 2) {
      const T below = from_lane(x, source);
      if (rank() >= step)
        x = operation(below, x);
      source = Run ? source - step : from_lane(source, source);
    }
    if constexpr (Kind == collective::inclusive_scan)
      return x;
    else if constexpr (Kind == collective::exclusive_scan)
      return from_lane(x, previous);
    else
      return from_lane(x, Run ? lane | (Run - 1) : highest(members));
  }

private:
  static unsigned count(std::uint64_t lanes) { return unsigned(__builtin_popcountll(lanes)); }
  /// Zero if there are none.
  static unsigned highest(std::uint64_t lanes) { return unsigned(63 - __builtin_clzll(lanes | 1)); }
  std::uint64_t members_below(unsigned end) const {
    return members & ((std::uint64_t(1) << end) - 1);
  }

  unsigned lane_of(unsigned wanted) const {
    if (Run)
      return lane - rank() + wanted;
    if (wanted == 0)
      return unsigned(__builtin_ctzll(members));
    unsigned found = 0;
    for (unsigned step = FALX_DEVICE_OR(__falx_sub_group_max_size(), 1) / 2; step != 0; step /= 2)
      if (count(members_below(found + step)) <= wanted)
        found += step;
    return found;
  }

  template <typename T> T from_lane(const T &x, unsigned source) const {
    return exchange_words<std::uint32_t>(
        x, [this, source](auto word) { return __falx_shuffle_among(members, word, source); });
  }
};

} // namespace sycl::detail
