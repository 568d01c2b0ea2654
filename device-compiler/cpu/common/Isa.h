// The x86-64 levels that the CPU compiler tells apart.
#pragma once

namespace falx::compiler::cpu {

enum class Isa { Baseline, Sse4, Avx2, Avx512 };

constexpr unsigned vectorBits(Isa Level) {
  return Level == Isa::Avx512 ? 512 : Level == Isa::Avx2 ? 256 : 128;
}

} // namespace falx::compiler::cpu
