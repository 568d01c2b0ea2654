// Turns the device pass's module into the images that an object embeds.
#pragma once

#include "clang-plugin/passes/DevicePass.h"

namespace falx::plugin {

/// Makes the pass's first image, and lists its exports and imports. `Code` has an entry under each
/// kernel's name. Returns the kernel IR.
llvm::Expected<std::string> addKernelIr(DevicePass &Pass, llvm::Module &Code,
                                        const compiler::Options &Choices);

/// Compiles every kernel for those of `Targets` that the pass serves, on all cores, and saves the
/// images if that is wanted.
llvm::Error addTargetImages(DevicePass &Pass, llvm::StringRef KernelIr,
                            llvm::ArrayRef<compiler::Target> Targets, const Options &Given);

/// Writes `<source's stem>.<Extension>` into the folder of save-images, if there is one.
llvm::Error save(const Options &Given, const header::Unit &Described, const llvm::Twine &Extension,
                 llvm::StringRef Bytes);

} // namespace falx::plugin
