// Reads what a kernel's argument holds for the runtime, such as an accessor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace falx {

/// A slot may lie at any offset of a packed argument.
template <typename Slot> Slot readSlot(const void *Argument, std::uint32_t Offset) {
  Slot Value;
  std::memcpy(&Value, static_cast<const std::byte *>(Argument) + Offset, sizeof Value);
  return Value;
}

} // namespace falx
