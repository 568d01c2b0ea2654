#include "runtime/devices/BlockMap.h"

namespace falx {

void BlockMap::add(const void *Start, std::size_t Bytes, falx_usm_kind Kind) {
  const auto Address = reinterpret_cast<std::uintptr_t>(Start);
  const std::lock_guard Lock(Mutex);
  ByEnd[Address + Bytes] = {Address, Kind};
}

void BlockMap::remove(const void *Start) {
  const auto Address = reinterpret_cast<std::uintptr_t>(Start);
  const std::lock_guard Lock(Mutex);
  if (const auto Found = ByEnd.upper_bound(Address);
      Found != ByEnd.end() && Found->second.Start == Address)
    ByEnd.erase(Found);
}

void BlockMap::locate(std::span<Pointer> Pointers) const {
  const std::lock_guard Lock(Mutex);
  for (auto &[Address, Start, Kind] : Pointers) {
    const auto Found = ByEnd.lower_bound(Address);
    if (Found == ByEnd.end() || Address < Found->second.Start)
      continue;
    if (Address == Found->first)
      if (const auto Next = std::next(Found); Next != ByEnd.end() && Next->second.Start == Address)
        continue;
    Start = Found->second.Start;
    Kind = Found->second.Kind;
  }
}

} // namespace falx
