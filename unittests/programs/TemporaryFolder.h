// A folder that lasts as long as a test.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <vector>

namespace falx::test {

namespace fs = std::filesystem;

class TemporaryFolder {
public:
  TemporaryFolder() { mkdtemp(Path.data()); }
  TemporaryFolder(const TemporaryFolder &) = delete;
  ~TemporaryFolder() { fs::remove_all(Path); }

  const std::string &path() const { return Path; }

  /// Those at any depth.
  std::vector<fs::path> files() const {
    std::vector<fs::path> Found;
    for (const fs::directory_entry &Each : fs::recursive_directory_iterator(Path))
      if (Each.is_regular_file())
        Found.push_back(Each);
    return Found;
  }

private:
  std::string Path = fs::temp_directory_path() / "falx-test-XXXXXX";
};

inline std::string readFile(const fs::path &Path) {
  std::ifstream Input(Path);
  return {std::istreambuf_iterator<char>(Input), {}};
}

} // namespace falx::test
