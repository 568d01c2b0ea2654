// The builtins that are single instructions, or nearly, on NVIDIA GPUs.
#include "device-compiler/library/gpu/Wave.h"

namespace falx::device {

// This file is built as kernel IR, where Clang has no builtins for PTX.
namespace ptx {
Word shuffle(Word Members, Word Value, Word Lane, Word Last) __asm("llvm.nvvm.shfl.sync.idx.i32");
Word shuffleUp(Word Members, Word Value, Word By, Word First) __asm("llvm.nvvm.shfl.sync.up.i32");
Word ballot(Word Members, bool Predicate) __asm("llvm.nvvm.vote.ballot.sync");
Word activeLanes() __asm("llvm.nvvm.activemask");
void syncWarp(Word Members) __asm("llvm.nvvm.bar.warp.sync");
void syncBlock(Word Barrier) __asm("llvm.nvvm.barrier.cta.sync.aligned.all");
bool isShared(const volatile void *) __asm("llvm.nvvm.isspacep.shared");
bool isLocal(const volatile void *) __asm("llvm.nvvm.isspacep.local");
std::uint64_t cycles() __asm("llvm.nvvm.read.ptx.sreg.clock64");
std::uint64_t nanoseconds() __asm("llvm.nvvm.read.ptx.sreg.globaltimer");
[[noreturn]] void exit() __asm("llvm.nvvm.exit");
float sin(float) __asm("llvm.nvvm.sin.approx.ftz.f");
float cos(float) __asm("llvm.nvvm.cos.approx.ftz.f");
float exp2(float) __asm("llvm.nvvm.ex2.approx.ftz.f32");
float log2(float) __asm("llvm.nvvm.lg2.approx.ftz.f");
float recip(float) __asm("llvm.nvvm.rcp.approx.ftz.f");
float sqrt(float) __asm("llvm.nvvm.sqrt.approx.ftz.f");
float rsqrt(float) __asm("llvm.nvvm.rsqrt.approx.ftz.f");
float rsqrtWithSubnormals(float) __asm("llvm.nvvm.rsqrt.approx.f");
double rsqrt(double) __asm("llvm.nvvm.rsqrt.approx.d");
} // namespace ptx

/// A warp does not wait for lanes that its block lacks, so this serves a partial one too.
constexpr Word AllLanes = ~Word{};

Word readLane(Word Value, unsigned Lane) { return __falx_shuffle(Value, Lane); }

Word scanStep(Word Value, Word Identity, unsigned Step) {
  const Word Lower = ptx::shuffleUp(AllLanes, Value, 1u << Step, 0);
  return __falx_lane_id() >= 1u << Step ? Lower : Identity;
}

extern "C" {

Word __falx_shuffle(Word Value, unsigned Source) noexcept {
  return ptx::shuffle(AllLanes, Value, Source, 31);
}

std::uint64_t __falx_ballot(bool Predicate) noexcept { return ptx::ballot(AllLanes, Predicate); }

void __falx_barrier(team Scope) noexcept {
  if (Scope == team::work_group)
    ptx::syncBlock(0);
  else
    ptx::syncWarp(AllLanes);
}

void __falx_barrier_among(std::uint64_t Members) noexcept { ptx::syncWarp(Members); }

Word __falx_shuffle_among(std::uint64_t Members, Word Value, unsigned Source) noexcept {
  return ptx::shuffle(Members, Value, Source, 31);
}

std::uint64_t __falx_ballot_among(std::uint64_t Members, bool Predicate) noexcept {
  return ptx::ballot(Members, Predicate) & Members;
}

std::uint64_t __falx_active_lanes() noexcept { return ptx::activeLanes(); }

bool __falx_points_into(memory_space Space, const volatile void *Pointer) noexcept {
  if (Space == memory_space::global)
    return !ptx::isShared(Pointer) && !ptx::isLocal(Pointer);
  return Space == memory_space::local ? ptx::isShared(Pointer) : ptx::isLocal(Pointer);
}

float __falx_rsqrt_f32(float X) noexcept { return ptx::rsqrtWithSubnormals(X); }
double __falx_rsqrt_f64(double X) noexcept { return ptx::rsqrt(X); }

float __falx_native_f32(native_function Function, float X) noexcept {
  switch (Function) {
  case native_function::sin:
    return ptx::sin(X);
  case native_function::cos:
    return ptx::cos(X);
  case native_function::exp2:
    return ptx::exp2(X);
  case native_function::log2:
    return ptx::log2(X);
  case native_function::recip:
    return ptx::recip(X);
  case native_function::sqrt:
    return ptx::sqrt(X);
  case native_function::rsqrt:
    return ptx::rsqrt(X);
  }
}

std::uint64_t __falx_clock(bool WholeDevice) noexcept {
  return WholeDevice ? ptx::nanoseconds() : ptx::cycles();
}

void __falx_exit() noexcept { ptx::exit(); }

} // extern "C"
} // namespace falx::device
