// falx++: Clang's own driver, with the flags of lib/falx.cfg.
#include "tools/falx++/Flags.h"

#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <filesystem>

int main(int Count, char **Given) {
  const std::filesystem::path Prefix =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  std::vector<std::string> Command{FALX_CLANG, "--config=" + (Prefix / "lib/falx.cfg").string()};
  try {
    falx::driver::translate({Given + 1, Given + Count}, Prefix / "include", Command);
  } catch (const std::invalid_argument &Problem) {
    std::fprintf(stderr, "falx++: error: %s\n", Problem.what());
    return 1;
  }

  std::vector<char *> Arguments;
  for (std::string &Word : Command)
    Arguments.push_back(Word.data());
  Arguments.push_back(nullptr);
  execv(FALX_CLANG, Arguments.data());
  std::fprintf(stderr, "falx++: error: cannot run %s: %s; install Clang 22\n", FALX_CLANG,
               std::strerror(errno));
  return 1;
}
