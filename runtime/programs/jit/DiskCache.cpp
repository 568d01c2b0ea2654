#include "runtime/programs/jit/DiskCache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <vector>

namespace fs = std::filesystem;

namespace falx {
namespace {

// A file is FOLDER/D/KEY.falx, where D is the key's first digit. Each such shard has an equal share
// of the limit, so that making room lists only a part of the cache.
constexpr std::string_view Digits = "0123456789abcdef";
constexpr std::string_view Extension = ".falx";
constexpr std::size_t KeyDigits = 32;
/// A file's date is that of its last use, to within this.
constexpr std::time_t DatePrecisionSeconds = std::time_t(10) * 60;

using File = std::unique_ptr<std::FILE, int (*)(std::FILE *)>;

struct CacheFile {
  fs::path Path;
  std::uint64_t Bytes;
  fs::file_time_type LastUse;
};

fs::path shardPath(const fs::path &Folder, char Digit) { return Folder / std::string(1, Digit); }

fs::path filePath(const fs::path &Folder, const Digest &Key) {
  const std::string Name = Key.text();
  return shardPath(Folder, Name[0]) / (Name + std::string(Extension));
}

/// True of a writer's temporary file too, since the writer may have died.
bool isCacheFileName(std::string_view Name) {
  return Name.find_first_not_of(Digits) == KeyDigits &&
         Name.substr(KeyDigits).starts_with(Extension);
}

std::vector<CacheFile> listShard(const fs::path &Shard) {
  std::vector<CacheFile> Files;
  std::error_code Unreadable;
  for (fs::directory_iterator Each(Shard, Unreadable), End; Each != End;
       Each.increment(Unreadable)) {
    // Another process may remove the file at any time.
    std::error_code NoSize, NoTime;
    CacheFile Found{Each->path(), Each->file_size(NoSize), Each->last_write_time(NoTime)};
    if (!NoSize && !NoTime && isCacheFileName(Found.Path.filename().native()))
      Files.push_back(std::move(Found));
  }
  return Files;
}

std::vector<CacheFile> listAll(const fs::path &Folder) {
  std::vector<CacheFile> Files;
  if (!Folder.empty())
    for (const char Digit : Digits)
      std::ranges::move(listShard(shardPath(Folder, Digit)), std::back_inserter(Files));
  return Files;
}

/// Keeps the most recently used files that fit in `Limit` bytes.
void trimShard(const fs::path &Shard, std::uint64_t Limit) {
  std::vector<CacheFile> Files = listShard(Shard);
  std::ranges::sort(Files, std::greater(), &CacheFile::LastUse);
  std::uint64_t Bytes = 0;
  std::error_code Ignored;
  for (const CacheFile &Each : Files)
    if ((Bytes += Each.Bytes) > Limit)
      fs::remove(Each.Path, Ignored);
}

/// std::filesystem cannot give a folder its permissions as it makes it.
void makePrivateFolders(const fs::path &Path) {
  fs::path SoFar;
  for (const fs::path &Part : Path)
    mkdir((SoFar /= Part).c_str(), S_IRWXU);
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

std::string DiskCache::read(const Digest &Key) const {
  if (Folder.empty())
    return {};
  const File Input(std::fopen(filePath(Folder, Key).c_str(), "rbe"), std::fclose);
  struct stat Facts;
  // The file is code that this process will run, so no other user may have had a hand in it.
  if (!Input || fstat(fileno(Input.get()), &Facts) != 0 || Facts.st_uid != geteuid() ||
      (Facts.st_mode & (S_IWGRP | S_IWOTH)) || std::uint64_t(Facts.st_size) > Limit)
    return {};
  std::string Contents(Facts.st_size, '\0');
  Contents.resize(std::fread(Contents.data(), 1, Contents.size(), Input.get()));
  // Thousands of ranks may read this file at once, and each new date is a write to its server.
  if (std::abs(std::time(nullptr) - Facts.st_mtime) >= DatePrecisionSeconds)
    futimens(fileno(Input.get()), nullptr);
  return Contents;
}

void DiskCache::write(const Digest &Key, std::string_view Contents) const {
  const std::uint64_t Share = Limit / Digits.size();
  if (Folder.empty() || Contents.size() > Share)
    return;
  const fs::path Shard = shardPath(Folder, Key.text()[0]);
  makePrivateFolders(Shard);
  trimShard(Shard, Share - Contents.size());
  replaceFile(filePath(Folder, Key), Contents);
}

SharedImage DiskCache::find(const Digest &Key) const { return decode(Key, read(Key)); }

void DiskCache::store(const Digest &Key, const Image &Built) const {
  // Ranks that start together all miss, and all compile. Only the quickest need list the shard and
  // write, and replacing a file would fail its readers on other machines.
  if (!find(Key))
    write(Key, encode(Key, Built));
}

/// A note's file starts with this.
static std::string checksumOfNote(Digest Key, std::string_view Text) {
  return Key.add(Text).text();
}

std::string DiskCache::findNote(const Digest &Key) const {
  const std::string Contents = read(Key);
  const std::string Text = Contents.substr(std::min(Contents.size(), KeyDigits));
  return Contents.starts_with(checksumOfNote(Key, Text)) ? Text : "";
}

void DiskCache::storeNote(const Digest &Key, std::string_view Text) const {
  write(Key, checksumOfNote(Key, Text).append(Text));
}

DiskCache::Usage DiskCache::usage() const {
  Usage Total;
  for (const CacheFile &Each : listAll(Folder)) {
    ++Total.Files;
    Total.Bytes += Each.Bytes;
  }
  return Total;
}

Status DiskCache::clear() const {
  Status Outcome;
  for (const CacheFile &Each : listAll(Folder)) {
    std::error_code Error;
    fs::remove(Each.Path, Error);
    if (Error)
      Outcome = {FALX_ERRC_RUNTIME, "cannot remove " + Each.Path.string() + " from the cache: " +
                                        Error.message() + "; check the folder's permissions"};
  }
  return Outcome;
}

} // namespace falx
