// The text in which falx-info shows devices.
#pragma once

#include <falx/device.h>

#include <string>

namespace falx::info {

std::string readableSize(std::uint64_t Bytes);
/// An indented label, and the value in a column after it. There is no newline.
std::string row(const std::string &Label, const std::string &Value);

/// A heading, and a line for each fact.
std::string describeDevice(falx_device *Device);
std::string describeAbsentBackends();

} // namespace falx::info
