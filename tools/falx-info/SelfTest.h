// falx-info --self-test.
#pragma once

#include <falx/device.h>

#include <span>

namespace falx::info {

/// Compiles self-test.cpp, and runs each of its checks on each device. It prints the results as
/// they come, and writes them to a report. Returns the exit status.
int runSelfTest(std::span<falx_device *const> Devices);

} // namespace falx::info
