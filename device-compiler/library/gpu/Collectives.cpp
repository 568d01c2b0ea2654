// Broadcasts, reductions and scans: wave instructions within a sub-group, and one word of local
// memory for each sub-group of a work-group.
#include "device-compiler/library/gpu/Wave.h"

#include "format/Launch.h"

#include <limits>
#include <type_traits>

namespace falx::device {
namespace {

constexpr unsigned SmallestWave = 32;

/// Every collective shares this, and ends with a barrier so that the next may overwrite it.
alignas(16) [[clang::loader_uninitialized]] std::uint64_t
    __attribute__((address_space(3))) Exchange[format::MaxGroupSize / SmallestWave];

template <typename T> using Bits = std::conditional_t<sizeof(T) == 4, Word, std::uint64_t>;
template <typename T> std::uint64_t toBits(T Value) { return __builtin_bit_cast(Bits<T>, Value); }
template <typename T> T fromBits(std::uint64_t Value) {
  return __builtin_bit_cast(T, static_cast<Bits<T>>(Value));
}

/// Applies `Move` to the corresponding words of `Values`.
template <typename T, typename... Rest> T byWord(auto Move, T First, Rest... Others) {
  std::uint64_t Result = Move(Word(toBits(First)), Word(toBits(Others))...);
  if constexpr (sizeof(T) == 8)
    Result |= std::uint64_t{Move(Word(toBits(First) >> 32), Word(toBits(Others) >> 32)...)} << 32;
  return fromBits<T>(Result);
}

template <typename T> T fromLane(T Value, unsigned Lane) {
  return byWord([=](Word Part) { return readLane(Part, Lane); }, Value);
}

unsigned groupItems() { return __falx_group_size(0) * __falx_group_size(1) * __falx_group_size(2); }
unsigned waveStart() { return __falx_sub_group_id() * __falx_sub_group_max_size(); }

unsigned lastLane() {
  const unsigned Size = __falx_sub_group_max_size();
  if (groupItems() % Size == 0)
    return Size - 1;
  return __builtin_elementwise_min(groupItems() - waveStart(), Size) - 1;
}

template <typename T> T identity(combiner Operation) {
  using Limits = std::numeric_limits<T>;
  switch (Operation) {
  case combiner::multiply:
    return 1;
  case combiner::min:
    return Limits::has_infinity ? Limits::infinity() : Limits::max();
  case combiner::max:
    return Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  case combiner::bit_and:
    return fromBits<T>(~std::uint64_t{});
  default:
    return 0;
  }
}

template <typename T> T combine(combiner Operation, T Left, T Right) {
  // Partial results may wrap round where the whole does not.
  using Wrapping = std::conditional_t<std::is_integral_v<T>, Bits<T>, T>;
  switch (Operation) {
  case combiner::add:
    return Wrapping(Left) + Wrapping(Right);
  case combiner::multiply:
    return Wrapping(Left) * Wrapping(Right);
  case combiner::min:
    return __builtin_elementwise_min(Left, Right);
  case combiner::max:
    return __builtin_elementwise_max(Left, Right);
  case combiner::bit_and:
    return fromBits<T>(toBits(Left) & toBits(Right));
  case combiner::bit_or:
    return fromBits<T>(toBits(Left) | toBits(Right));
  case combiner::bit_xor:
    return fromBits<T>(toBits(Left) ^ toBits(Right));
  }
}

template <typename T> T scanWave(combiner Operation, T Value) {
#pragma unroll
  for (unsigned Step = 0; Step < 6; ++Step) {
    const auto Move = [=](Word Part, Word Identity) { return scanStep(Part, Identity, Step); };
    if (1u << Step < SmallestWave || __falx_sub_group_max_size() > SmallestWave)
      Value = combine(Operation, byWord(Move, Value, identity<T>(Operation)), Value);
  }
  return Value;
}

/// Combines the last `Scanned` value of each of the group's first `Count` waves.
template <typename T> T combineWaves(combiner Operation, T Scanned, unsigned Count) {
  using Slot [[gnu::may_alias]] = T __attribute__((address_space(3)));
  Slot *const Slots = reinterpret_cast<Slot *>(Exchange);
  if (__falx_lane_id() == lastLane())
    Slots[__falx_sub_group_id()] = Scanned;
  __falx_barrier(team::work_group);
  T Result = identity<T>(Operation);
  // Each turn waits for one load of 16 bytes, which may reach slots that no wave has written.
  constexpr unsigned PerLoad = 16 / sizeof(T);
#pragma nounroll
  for (unsigned Load = 0; Load * PerLoad < Count; ++Load)
#pragma unroll
    for (unsigned Each = 0; Each < PerLoad; ++Each) {
      const T With = combine(Operation, Result, T{Slots[Load * PerLoad + Each]});
      Result = Load * PerLoad + Each < Count ? With : Result;
    }
  __falx_barrier(team::work_group);
  return Result;
}

template <typename T> T run(team Scope, collective Kind, combiner Operation, T Value) {
  const T Scanned = scanWave(Operation, Value);
  if (Kind == collective::reduce) {
    if (Scope == team::sub_group)
      return fromLane(Scanned, lastLane());
    return combineWaves(Operation, Scanned, (groupItems() - 1) / __falx_sub_group_max_size() + 1);
  }

  T Result = Scanned;
  if (Kind == collective::exclusive_scan) {
    const unsigned Lane = __falx_lane_id();
    const T Previous = byWord([=](Word Part) { return __falx_shuffle(Part, Lane - 1); }, Scanned);
    Result = Lane == 0 ? identity<T>(Operation) : Previous;
  }
  if (Scope == team::sub_group)
    return Result;
  return combine(Operation, combineWaves(Operation, Scanned, __falx_sub_group_id()), Result);
}

} // namespace

extern "C" {

std::uint64_t __falx_broadcast(team Scope, std::uint64_t Value, unsigned Source) noexcept {
  if (Scope == team::sub_group)
    return fromLane(Value, Source);
  if (waveStart() + __falx_lane_id() == Source)
    Exchange[0] = Value;
  __falx_barrier(Scope);
  Value = Exchange[0];
  __falx_barrier(Scope);
  return Value;
}

std::int32_t __falx_collective_i32(team Scope, collective Kind, combiner Operation,
                                   std::int32_t Value) noexcept {
  return run(Scope, Kind, Operation, Value);
}

std::uint32_t __falx_collective_u32(team Scope, collective Kind, combiner Operation,
                                    std::uint32_t Value) noexcept {
  return run(Scope, Kind, Operation, Value);
}

std::int64_t __falx_collective_i64(team Scope, collective Kind, combiner Operation,
                                   std::int64_t Value) noexcept {
  return run(Scope, Kind, Operation, Value);
}

std::uint64_t __falx_collective_u64(team Scope, collective Kind, combiner Operation,
                                    std::uint64_t Value) noexcept {
  return run(Scope, Kind, Operation, Value);
}

float __falx_collective_f32(team Scope, collective Kind, combiner Operation, float Value) noexcept {
  return run(Scope, Kind, Operation, Value);
}

double __falx_collective_f64(team Scope, collective Kind, combiner Operation,
                             double Value) noexcept {
  return run(Scope, Kind, Operation, Value);
}

} // extern "C"
} // namespace falx::device
