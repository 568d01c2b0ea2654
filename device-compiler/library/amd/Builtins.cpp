// The builtins that are single instructions, or nearly, on AMD GPUs.
#include "device-compiler/library/gpu/Wave.h"

namespace falx::device {

/// The compiler replaces this with a constant: 9 for gfx90a, 11 for gfx1100.
extern "C" [[gnu::const]] unsigned __falx_amd_generation() noexcept;
/// The same, for the kernel's wave: 32 or 64.
extern "C" [[gnu::const]] unsigned __falx_amd_wave_size() noexcept;

// Clang's builtins for these insist on a processor that has them.
Word permuteAcrossRows(Word Old, Word Value, Word Low, Word High, bool FetchInactive,
                       bool BoundControl) __asm("llvm.amdgcn.permlanex16.i32");
Word shuffleWave(Word Value, Word Lane) __asm("llvm.amdgcn.wave.shuffle.i32");
std::uint64_t ballot(bool Predicate) __asm("llvm.amdgcn.ballot.i64");

namespace {

enum DataParallelControl { RowShiftRight = 0x110, RowBroadcast15 = 0x142, RowBroadcast31 = 0x143 };

/// Rows of 16 lanes that are not in `Rows`, and lanes with no source, get `Otherwise`.
template <unsigned Control, unsigned Rows = 0xf>
[[gnu::target("dpp")]] Word move(Word Value, Word Otherwise) {
  return __builtin_amdgcn_update_dpp(Otherwise, Value, Control, Rows, 0xf, false);
}

/// A GPU with only waves of 64 runs two sub-groups of 32 in each. They may diverge, so what is the
/// same throughout a sub-group need not be so throughout the wave.
bool isHalfWave() { return __falx_sub_group_max_size() < __falx_amd_wave_size(); }

/// Where a half wave starts in its wave.
unsigned firstLaneOfHalf() { return __falx_sub_group_id() % 2 * 32; }

/// In a wave of 64 on gfx10, no permutation crosses between the halves.
Word shuffleLaneByLane(Word Value, unsigned Source) {
  Word Result = 0;
#pragma nounroll
  for (unsigned Lane = 0; Lane < 64; ++Lane) {
    const Word Offered = __builtin_amdgcn_readlane(Value, Lane);
    Result = Lane == Source ? Offered : Result;
  }
  return Result;
}

} // namespace

Word readLane(Word Value, unsigned Lane) {
  return isHalfWave() ? __falx_shuffle(Value, Lane) : __builtin_amdgcn_readlane(Value, Lane);
}

Word scanStep(Word Value, Word Identity, unsigned Step) {
  switch (Step) {
  case 0:
    return move<RowShiftRight + 1>(Value, Identity);
  case 1:
    return move<RowShiftRight + 2>(Value, Identity);
  case 2:
    return move<RowShiftRight + 4>(Value, Identity);
  case 3:
    return move<RowShiftRight + 8>(Value, Identity);
  }
  if (__falx_amd_generation() < 10)
    return Step == 4 ? move<RowBroadcast15, 0b1010>(Value, Identity)
                     : move<RowBroadcast31, 0b1100>(Value, Identity);
  const Word Lower =
      Step == 4 ? permuteAcrossRows(Value, Value, ~0u, ~0u, false, false) : readLane(Value, 31);
  return __falx_lane_id() & 1u << Step ? Lower : Identity;
}

extern "C" {

Word __falx_shuffle(Word Value, unsigned Source) noexcept {
  if (__falx_sub_group_max_size() == 64 && __falx_amd_generation() == 10)
    return shuffleLaneByLane(Value, Source);
  if (__falx_sub_group_max_size() == 64 && __falx_amd_generation() == 11)
    return shuffleWave(Value, Source);
  if (isHalfWave())
    Source = firstLaneOfHalf() + Source % 32;
  return __builtin_amdgcn_ds_bpermute(Source * sizeof(Word), Value);
}

std::uint64_t __falx_ballot(bool Predicate) noexcept {
  const std::uint64_t Votes = ballot(Predicate);
  return isHalfWave() ? Word(Votes >> firstLaneOfHalf()) : Votes;
}

void __falx_barrier(team Scope) noexcept {
  if (Scope == team::work_group) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  } else {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
  }
}

// A wave's lanes run in step, so the members are among those that are active.

void __falx_barrier_among(std::uint64_t) noexcept { __falx_barrier(team::sub_group); }

Word __falx_shuffle_among(std::uint64_t, Word Value, unsigned Source) noexcept {
  return __falx_shuffle(Value, Source);
}

std::uint64_t __falx_ballot_among(std::uint64_t Members, bool Predicate) noexcept {
  return __falx_ballot(Predicate) & Members;
}

std::uint64_t __falx_active_lanes() noexcept { return __falx_ballot(true); }

bool __falx_points_into(memory_space Space, const volatile void *Pointer) noexcept {
  const auto *Flat = (const void __attribute__((address_space(0))) *)Pointer;
  const bool IsLocal = __builtin_amdgcn_is_shared(Flat);
  const bool IsPrivate = __builtin_amdgcn_is_private(Flat);
  if (Space == memory_space::global)
    return !IsLocal && !IsPrivate;
  return Space == memory_space::local ? IsLocal : IsPrivate;
}

float __falx_rsqrt_f32(float X) noexcept {
  // The instruction takes a subnormal for zero.
  const bool IsTiny = X < 0x1p-126f;
  const float Root = __builtin_amdgcn_rsqf(IsTiny ? X * 0x1p24f : X);
  return IsTiny ? Root * 0x1p12f : Root;
}

double __falx_rsqrt_f64(double X) noexcept {
  // The instruction gives half the digits. (1 - e)^(-1/2) is about 1 + e/2 + 3e^2/8.
  const double Guess = __builtin_amdgcn_rsq(X);
  const double Error = __builtin_fma(-X * Guess, Guess, 1);
  const double Refined = __builtin_fma(Guess * Error, __builtin_fma(Error, 0.375, 0.5), Guess);
  return __builtin_isnormal(Guess) ? Refined : Guess;
}

float __falx_native_f32(native_function Function, float X) noexcept {
  constexpr float TurnsPerRadian = 0.15915494309189535f;
  // Before gfx9 the angle must be within 256 turns.
  const auto Turns = [X] { return __builtin_amdgcn_fractf(X * TurnsPerRadian); };
  const bool Reduce = __falx_amd_generation() < 9;
  switch (Function) {
  case native_function::sin:
    return __builtin_amdgcn_sinf(Reduce ? Turns() : X * TurnsPerRadian);
  case native_function::cos:
    return __builtin_amdgcn_cosf(Reduce ? Turns() : X * TurnsPerRadian);
  case native_function::exp2:
    return __builtin_amdgcn_exp2f(X);
  case native_function::log2:
    return __builtin_amdgcn_logf(X);
  case native_function::recip:
    return __builtin_amdgcn_rcpf(X);
  case native_function::sqrt:
    return __builtin_amdgcn_sqrtf(X);
  case native_function::rsqrt:
    return __builtin_amdgcn_rsqf(X);
  }
}

std::uint64_t __falx_clock(bool WholeDevice) noexcept {
  // From gfx10 on, the count of cycles may have only 20 bits, and each SIMD has its own.
  return WholeDevice || __falx_amd_generation() >= 10 ? __builtin_readsteadycounter()
                                                      : __builtin_readcyclecounter();
}

void __falx_exit() noexcept { __builtin_amdgcn_endpgm(); }

} // extern "C"
} // namespace falx::device
