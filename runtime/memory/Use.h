// What one command needs of one buffer.
#pragma once

#include "runtime/memory/ByteRange.h"

namespace falx {

class Device;
class Storage;

struct Use {
  Storage *Memory = nullptr;
  /// The whole buffer or sub-buffer. SYCL orders commands by it, even for a ranged accessor.
  ByteRange Scope;
  /// The bytes that may be touched, and so may have to move.
  ByteRange Range;
  /// False if the command replaces all of Range without reading it.
  bool KeepsContents = true;
  bool Writes = false;
  /// Null for the host, and for a device that works in the host's memory.
  Device *Dev = nullptr;
  /// Set if the command is known to have no other use of the same memory.
  bool IsOnlyUse = false;
  /// The first byte of Scope in that place. It is set when the command joins the graph.
  std::byte *Data = nullptr;
};

} // namespace falx
