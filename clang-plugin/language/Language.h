// What the plugin adds to Clang's parser in both passes.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class Preprocessor;
} // namespace clang

namespace falx::plugin {

/// Gives lambdas names that both passes agree on, and teaches `PP` the kernel attributes. The
/// consumer must last as long as the parse.
std::unique_ptr<clang::ASTConsumer> extendLanguage(clang::Preprocessor &PP);

} // namespace falx::plugin
