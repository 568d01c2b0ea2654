// What the device pass does with a parsed translation unit.
#pragma once

#include "clang-plugin/passes/DeviceBuild.h"

namespace clang {
class FrontendAction;
} // namespace clang

namespace falx::plugin {

/// An action that checks the device code, compiles it, and describes it in `Pass`.
std::unique_ptr<clang::FrontendAction> makeDeviceAction(DeviceBuild &Build, DevicePass &Pass);

} // namespace falx::plugin
