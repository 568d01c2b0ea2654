// falx++: Clang's own driver, with the flags of lib/falx.cfg.
#include "tools/falx++/Flags.h"
#include "tools/falx++/ResponseFiles.h"
#include "tools/falx++/StandIn.h"

#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <filesystem>

using namespace falx::driver;

/// Returns only if Clang cannot be run, with the cause in errno.
static void becomeClang(Words Arguments) {
  Arguments.insert(Arguments.begin(), FALX_CLANG);
  std::vector<char *> Pointers;
  for (std::string &Word : Arguments)
    Pointers.push_back(Word.data());
  Pointers.push_back(nullptr);
  execv(FALX_CLANG, Pointers.data());
}

int main(int Count, char **Given) try {
  const std::filesystem::path Prefix =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  Words Arguments = expandResponseFiles({Given + 1, Given + Count});
  const StandIn Name(std::filesystem::path(Given[0]).filename().string());
  Name.announce(Arguments);
  const bool UsesPlugin = Name.usesPlugin(Arguments);
  Name.addDefaults(Arguments);

  Arguments = translate(Arguments, Prefix / "include");
  if (UsesPlugin)
    Arguments.insert(Arguments.begin(), "--config=" + (Prefix / "lib/falx.cfg").string());
  becomeClang(Arguments);
  if (errno == E2BIG)
    becomeClang({makeResponseFile(Arguments)});
  std::fprintf(stderr, "falx++: error: cannot run %s: %s; install Clang 22\n", FALX_CLANG,
               std::strerror(errno));
  return 1;
} catch (const std::exception &Problem) {
  std::fprintf(stderr, "falx++: error: %s\n", Problem.what());
  return 1;
}
