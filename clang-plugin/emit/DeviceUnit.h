// What the device pass does with a parsed translation unit.
#pragma once

#include "clang-plugin/Options.h"
#include "integration-header-gen/Description.h"

#include <memory>

namespace clang {
class FrontendAction;
} // namespace clang

namespace falx::plugin {

/// An action that checks the device code, compiles it, and describes it in `Out`.
std::unique_ptr<clang::FrontendAction> makeDeviceAction(const Options &Given, header::Unit &Out);

} // namespace falx::plugin
