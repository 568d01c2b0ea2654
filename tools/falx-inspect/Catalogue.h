// The kernels of one binary, and the code that each has for each target.
#pragma once

#include "device-compiler/Compiler.h"
#include "runtime/programs/images/ImageReader.h"

#include "llvm/Support/MemoryBufferRef.h"

#include <map>

namespace falx::inspect {

struct Code {
  SharedImage Holder;
  format::KernelFacts Facts;
  /// False if it was compiled here from the kernel IR, as the JIT would.
  bool IsEmbedded = true;
};

struct Kernel {
  std::string Symbol, Name;
  /// "file.cpp:12", or nothing.
  std::string Location;
  SharedImage Ir;
  std::vector<Code> Targets;
  /// Why targets that were asked for have no code.
  std::vector<std::string> Problems;

  bool has(std::string_view Arch) const;
};

class Catalogue {
public:
  /// `Path` is an executable, a shared library, an object or an archive.
  static llvm::Expected<Catalogue> read(llvm::StringRef Path);

  /// Drops the kernels that have `Text` in none of their names or location.
  void keepMatching(llvm::StringRef Text);
  /// Compiles the kernels that lack code for the target.
  void addTarget(const compiler::Target &For);

  llvm::ArrayRef<Kernel> kernels() const { return Kernels; }

private:
  llvm::Error readBinary(llvm::MemoryBufferRef Bytes);
  llvm::Error readSection(llvm::StringRef Bytes);
  void addKernelIr(const SharedImage &Ir);
  void addCode(const SharedImage &Holder);

  std::vector<Kernel> Kernels;
  /// By symbol, the kernel of the latest translation unit that has it.
  std::map<std::string, size_t, std::less<>> Latest;
  /// The kernel IR that defines SYCL_EXTERNAL functions.
  std::vector<SharedImage> Providers;
};

} // namespace falx::inspect
