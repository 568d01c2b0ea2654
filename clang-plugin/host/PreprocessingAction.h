// The base of the actions that falx++ asks for in place of Clang's own, with -plugin.
#pragma once

#include "clang-plugin/Options.h"

#include "clang/Frontend/FrontendAction.h"

namespace falx::plugin {

/// Such an action only preprocesses the host's side of the file.
class PreprocessingAction : public clang::PluginASTAction {
protected:
  /// Whether the file, once it is preprocessed, has included sycl.hpp.
  bool usesSycl() const;
  /// Reads the file to its end, without output.
  void preprocess();

  Options Given;

private:
  bool usesPreprocessorOnly() const override { return true; }
  bool ParseArgs(const clang::CompilerInstance &Host, const std::vector<std::string> &) override;
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &,
                                                        llvm::StringRef) override;
};

} // namespace falx::plugin
