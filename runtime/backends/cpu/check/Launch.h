// Runs kernels that were built with --falx-check. docs/using/checking.md describes the checks.
#pragma once

#include "format/Check.h"
#include "runtime/backends/Backend.h"
#include "runtime/backends/cpu/check/Heap.h"

namespace falx::cpu::check {

/// Hands `Cpu` a launch without format::Checked that runs `Work` under a format::Checker.
/// `Memory` is null if the device did not start in the checked mode.
Status launch(Backend &Cpu, StreamId Id, const Launch &Work, const Heap *Memory);

} // namespace falx::cpu::check
