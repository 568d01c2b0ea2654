#include "tools/falx++/ResponseFiles.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

#include <sys/mman.h>

#include <fstream>
#include <iomanip>
#include <system_error>

namespace falx::driver {

Words expandResponseFiles(const Words &Given) {
  if (!hasPrefix(Given, "@"))
    return Given;
  llvm::SmallVector<const char *> Expanded;
  for (const std::string &Word : Given)
    Expanded.push_back(Word.c_str());
  llvm::BumpPtrAllocator Memory;
  llvm::cl::ExpansionContext Reader(Memory, has(Given, "--rsp-quoting=windows")
                                                ? llvm::cl::TokenizeWindowsCommandLine
                                                : llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error Problem = Reader.expandResponseFiles(Expanded))
    throw std::invalid_argument("cannot read a response file: " + toString(std::move(Problem)));
  return {Expanded.begin(), Expanded.end()};
}

std::string makeResponseFile(const Words &Arguments) {
  const std::string Path = "/proc/self/fd/" + std::to_string(memfd_create("arguments", 0));
  std::ofstream File(Path);
  for (const std::string &Word : Arguments)
    File << std::quoted(Word) << '\n';
  if (!File.flush())
    throw std::system_error(errno, std::generic_category(),
                            "cannot pass a long command line on to Clang");
  return '@' + Path;
}

} // namespace falx::driver
