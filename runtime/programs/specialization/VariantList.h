// The assumptions of the variants that runs have wanted for one kernel, kept in the disk cache.
#pragma once

#include "runtime/programs/loading/Loader.h"
#include "runtime/programs/specialization/Inputs.h"

namespace falx {

/// The images are kept apart from the list, and some may not have been built yet. Two processes
/// that add at once may lose one entry, which only costs time.
class VariantList {
public:
  VariantList(const DiskCache &Disk, const KernelCode &General);

  /// Oldest first.
  const std::vector<Assumptions> &entries() const { return Entries; }
  bool isFull() const;
  /// Drops the oldest entry if the list is full.
  void add(const Assumptions &Assumed);

private:
  const DiskCache &Disk;
  Digest Key;
  std::vector<Assumptions> Entries;
};

} // namespace falx
