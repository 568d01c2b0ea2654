#include "runtime/programs/jit/DiskCache.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <vector>

namespace falx {
namespace {

// A file is FOLDER/D/KEY.falx, where D is the key's first digit. Each D has an equal share of the
// limit, so that making room lists only a part of the cache.
constexpr std::string_view Digits = "0123456789abcdef";
constexpr std::string_view Extension = ".falx";
constexpr std::size_t KeyDigits = 32;

using File = std::unique_ptr<std::FILE, int (*)(std::FILE *)>;

struct Stored {
  std::string Path;
  std::uint64_t Bytes;
  std::pair<time_t, long> LastUse;
};

std::string shardPath(const std::string &Folder, char Digit) { return Folder + '/' + Digit; }

std::string filePath(const std::string &Folder, const Digest &Key) {
  const std::string Name = Key.text();
  return shardPath(Folder, Name[0]) + '/' + Name + std::string(Extension);
}

/// Includes the temporary files of writers, which may have died.
std::vector<Stored> listShard(const std::string &Shard) {
  std::vector<Stored> Files;
  const std::unique_ptr<DIR, int (*)(DIR *)> Listing(opendir(Shard.c_str()), closedir);
  while (const dirent *Each = Listing ? readdir(Listing.get()) : nullptr) {
    const std::string_view Name = Each->d_name;
    struct stat Facts;
    if (Name.find_first_not_of(Digits) == KeyDigits &&
        Name.substr(KeyDigits).starts_with(Extension) &&
        fstatat(dirfd(Listing.get()), Each->d_name, &Facts, AT_SYMLINK_NOFOLLOW) == 0 &&
        !S_ISDIR(Facts.st_mode))
      Files.push_back({Shard + '/' + Each->d_name,
                       std::uint64_t(Facts.st_size),
                       {Facts.st_mtim.tv_sec, Facts.st_mtim.tv_nsec}});
  }
  return Files;
}

std::vector<Stored> listAll(const std::string &Folder) {
  std::vector<Stored> Files;
  if (!Folder.empty())
    for (const char Digit : Digits)
      for (Stored &Each : listShard(shardPath(Folder, Digit)))
        Files.push_back(std::move(Each));
  return Files;
}

void trimShard(const std::string &Shard, std::uint64_t Limit) {
  std::vector<Stored> Files = listShard(Shard);
  std::sort(Files.begin(), Files.end(),
            [](const Stored &A, const Stored &B) { return A.LastUse > B.LastUse; });
  std::uint64_t Bytes = 0;
  for (const Stored &Each : Files)
    if ((Bytes += Each.Bytes) > Limit)
      unlink(Each.Path.c_str());
}

void makePrivateFolders(const std::string &Path) {
  for (std::size_t End = 0; End != std::string::npos;) {
    End = Path.find('/', End + 1);
    mkdir(Path.substr(0, End).c_str(), S_IRWXU);
  }
}

/// There is no fsync: the checksum catches what a crash leaves behind.
void replaceFile(const std::string &Path, std::string_view Contents) {
  std::string Temporary = Path + ".XXXXXX";
  const int Descriptor = mkostemp(Temporary.data(), O_CLOEXEC);
  if (Descriptor < 0)
    return;
  const bool Written =
      write(Descriptor, Contents.data(), Contents.size()) == ssize_t(Contents.size());
  if (close(Descriptor) != 0 || !Written || rename(Temporary.c_str(), Path.c_str()) != 0)
    unlink(Temporary.c_str());
}

std::string variable(const char *Name) {
  const char *Value = secure_getenv(Name);
  return Value ? Value : "";
}

} // namespace

DiskCache DiskCache::fromEnvironment() {
  if (std::string Chosen = variable("FALX_CACHE_DIR"); !Chosen.empty())
    return DiskCache(std::move(Chosen));
  if (const std::string Base = variable("XDG_CACHE_HOME"); Base.starts_with('/'))
    return DiskCache(Base + "/falx");
  const std::string Home = variable("HOME");
  return DiskCache(Home.empty() ? "" : Home + "/.cache/falx");
}

std::string DiskCache::encode(const Digest &Key, const Image &Built) {
  return Key.text().append(Built.view().Bytes);
}

SharedImage DiskCache::decode(const Digest &Key, std::string Contents) {
  if (!Contents.starts_with(Key.text()))
    return nullptr;
  const Result<SharedImage> Verified = Image::verify(std::move(Contents.erase(0, KeyDigits)));
  return Verified.failed() ? nullptr : *Verified;
}

SharedImage DiskCache::find(const Digest &Key) const {
  if (Folder.empty())
    return nullptr;
  const File Input(std::fopen(filePath(Folder, Key).c_str(), "rbe"), std::fclose);
  struct stat Facts;
  // The file is code that this process will run, so no other user may have had a hand in it.
  if (!Input || fstat(fileno(Input.get()), &Facts) != 0 || Facts.st_uid != geteuid() ||
      (Facts.st_mode & (S_IWGRP | S_IWOTH)) || std::uint64_t(Facts.st_size) > Limit)
    return nullptr;
  std::string Contents(Facts.st_size, '\0');
  Contents.resize(std::fread(Contents.data(), 1, Contents.size(), Input.get()));
  futimens(fileno(Input.get()), nullptr);
  return decode(Key, std::move(Contents));
}

void DiskCache::store(const Digest &Key, const Image &Built) const {
  const std::uint64_t Share = Limit / Digits.size();
  const std::string Contents = encode(Key, Built);
  if (Folder.empty() || Contents.size() > Share)
    return;
  const std::string Shard = shardPath(Folder, Key.text()[0]);
  makePrivateFolders(Shard);
  trimShard(Shard, Share - Contents.size());
  replaceFile(filePath(Folder, Key), Contents);
}

DiskCache::Usage DiskCache::usage() const {
  Usage Total;
  for (const Stored &Each : listAll(Folder)) {
    ++Total.Files;
    Total.Bytes += Each.Bytes;
  }
  return Total;
}

Status DiskCache::clear() const {
  Status Outcome;
  for (const Stored &Each : listAll(Folder)) {
    const int Error = unlink(Each.Path.c_str()) == 0 ? 0 : errno;
    if (Error != 0 && Error != ENOENT)
      Outcome = {FALX_ERRC_RUNTIME, "cannot remove " + Each.Path + " from the cache: " +
                                        std::generic_category().message(Error) +
                                        "; check the folder's permissions"};
  }
  return Outcome;
}

} // namespace falx
