// Writes the offload binaries that format/Image.h describes.
#pragma once

#include "device-compiler/TargetCompiler.h"

namespace falx::compiler {

/// Sets `Ir.Bytes` from its other fields.
void packKernelIr(Image &Ir, llvm::ArrayRef<std::string> Constants,
                  llvm::ArrayRef<KernelTraits> Traits, llvm::StringRef Arch);

Image packTargetCode(TargetCode Code, const Unit &Work);

/// Reads back what packTargetCode put in `Image::Bytes`.
llvm::Expected<Image> unpackTargetCode(std::string Bytes);

} // namespace falx::compiler
