// The images that the JIT has built, and notes on what to build, kept between runs.
#pragma once

#include "runtime/programs/images/Digest.h"
#include "runtime/programs/images/ImageReader.h"

#include <cstdint>
#include <string>

namespace falx {

/// Any number of threads and processes may share a folder, without locks: a file appears whole or
/// not at all. A cache that is damaged, full or read-only only costs time.
class DiskCache {
public:
  static constexpr std::uint64_t DefaultLimit = std::uint64_t(1) << 30;

  struct Usage {
    std::uint64_t Files = 0;
    std::uint64_t Bytes = 0;
  };

  /// With an empty folder the cache holds nothing.
  explicit DiskCache(std::string Folder, std::uint64_t Limit = DefaultLimit)
      : Folder(std::move(Folder)), Limit(Limit) {}

  /// In FALX_CACHE_DIR, or else under the XDG cache folder.
  static DiskCache fromEnvironment();

  /// Null unless an intact file of this user's holds the key.
  SharedImage find(const Digest &Key) const;
  /// Leaves a sound file of this key as it is. Makes room by removing the files used longest ago.
  void store(const Digest &Key, const Image &Built) const;

  /// The same for bytes that are no image. An absent note is empty, and a new one replaces the old.
  std::string findNote(const Digest &Key) const;
  void storeNote(const Digest &Key, std::string_view Text) const;

  const std::string &folder() const { return Folder; }
  std::uint64_t limit() const { return Limit; }
  Usage usage() const;
  Status clear() const;

  /// The image in a cache file's bytes, or null.
  static SharedImage decode(const Digest &Key, std::string Contents);
  static std::string encode(const Digest &Key, const Image &Built);

private:
  /// Empty unless the key has a file of this user's.
  std::string read(const Digest &Key) const;
  void write(const Digest &Key, std::string_view Contents) const;

  std::string Folder;
  std::uint64_t Limit;
};

} // namespace falx
