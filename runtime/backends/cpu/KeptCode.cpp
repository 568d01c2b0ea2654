#include "runtime/backends/cpu/KeptCode.h"

#include "runtime/support/Warning.h"

#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <unistd.h>

namespace fs = std::filesystem;

namespace falx::cpu {
namespace {

fs::path chosenFolder() {
  if (const char *Chosen = ::secure_getenv("FALX_KEEP_CPU_CODE"))
    return Chosen;
  // perf tells the programs that it starts where it keeps copies of their code.
  const char *Perf = ::secure_getenv("PERF_BUILDID_DIR");
  return Perf && *Perf ? fs::path(Perf) / "falx" : fs::path();
}

bool holds(const fs::path &File, std::string_view Code) {
  std::ostringstream Bytes;
  Bytes << std::ifstream(File, std::ios::binary).rdbuf();
  return Bytes.view() == Code;
}

/// Never replaces a file, which a process on another machine may be running. Returns an errno
/// value.
int publish(const fs::path &File, std::string_view Code) {
  std::string Temporary = File.string() + ".XXXXXX";
  const int Descriptor = ::mkostemp(Temporary.data(), O_CLOEXEC);
  if (Descriptor < 0)
    return errno;
  errno = ENOSPC; // What a short write means.
  const bool IsWritten = ::write(Descriptor, Code.data(), Code.size()) == ssize_t(Code.size());
  const bool IsPublished =
      ::close(Descriptor) == 0 && IsWritten && ::link(Temporary.c_str(), File.c_str()) == 0;
  const int Problem = IsPublished ? 0 : errno;
  ::unlink(Temporary.c_str());
  return Problem;
}

} // namespace

std::string keepForProfiler(std::string_view Code) {
  const fs::path Folder = chosenFolder();
  if (Folder.empty())
    return {};
  std::error_code Ignored;
  fs::create_directories(Folder, Ignored);
  const std::string Name = "kernels-" + std::to_string(std::hash<std::string_view>()(Code)) + ".so";
  const fs::path File = fs::absolute(Folder / Name, Ignored);
  const int Problem = fs::exists(File, Ignored) ? EEXIST : publish(File, Code);
  if (holds(File, Code))
    return File;
  printWarning("profilers will not show the names of some kernels, since " + File.string() +
               " cannot be written: " + std::strerror(Problem) +
               ". Set FALX_KEEP_CPU_CODE to another folder.");
  return {};
}

} // namespace falx::cpu
