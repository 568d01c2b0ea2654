// What a command does once its turn has come.
#pragma once

#include "runtime/backends/Backend.h"
#include "runtime/support/Counted.h"
#include "runtime/support/SmallVector.h"

#include <falx/queue.h>

#include <variant>
#include <vector>

namespace falx {

enum class CommandKind : std::uint8_t;
class Stream;

struct KernelWork {
  const LoadedKernel *Kernel = nullptr;
  falx_kernel_kind Kind = FALX_KERNEL_SINGLE_TASK;
  format::Grid Shape;
  /// The submitter's own bytes, until keepArgument copies them.
  std::span<std::byte> Argument;
  /// Where the argument has a falx_scratch_slot.
  std::optional<std::uint32_t> ScratchOffset;
  /// See Launch. With format::UsesRootCounter, the argument ends in room for its address.
  bool SyncsGroups = false;
  /// falx_kernel_command::log_bytes
  std::size_t LogBytes = 0;
  std::unique_ptr<std::byte[]> KeptArgument;

  /// Makes the argument a copy of `Bytes` bytes, which is no fewer than it has.
  void keepArgument(std::size_t Bytes);
};

struct CopyWork {
  SmallVector<Copy, 1> Parts;
};

struct FillWork {
  struct Part {
    CopySide To;
    std::size_t Bytes = 0;
  };
  SmallVector<Part, 1> Parts;
  SmallVector<std::byte, 32> Pattern;
  /// Copies that then spread what the parts filled to further rows.
  std::vector<Copy> Repeats;
};

/// A host task.
struct TaskWork {
  using Function = falx_error *(*)(void *State);

  /// Calls the function in the surroundings that it needs, such as its accessors' addresses.
  struct Caller {
    virtual ~Caller() = default;
    virtual falx_error *call(Function Run, void *State) = 0;
  };

  /// What it returns is an asynchronous error.
  Function Run = nullptr;
  void *State = nullptr;
  /// Null if the function needs nothing.
  std::unique_ptr<Caller> Through;
};

/// Work that a higher layer puts on the stream itself: a native command, or a graph's replay.
class CustomWork : public Counted {
public:
  explicit CustomWork(CommandKind Kind) : Kind(Kind) {}

  /// Receives the address of the memory of each of the command's requirements, in their order.
  virtual void bind(std::byte *) {}
  /// The stream is ordered after the command's dependencies, and no lock is held.
  virtual Status addTo(Stream &Target) = 0;

  const CommandKind Kind;
};

/// A command with no work only orders others.
using Work =
    std::variant<std::monostate, KernelWork, CopyWork, FillWork, Hint, TaskWork, Ref<CustomWork>>;

inline bool isEmpty(const Work &Job) { return std::holds_alternative<std::monostate>(Job); }

/// Lets `Job` outlive the call that submitted it.
void ownBorrowedData(Work &Job);

/// How many bytes a copy or a fill writes. Zero for other work.
std::size_t movedBytes(const Work &Job);

/// Whether such a back end keeps the thread that adds `Job` to a stream until the work is done.
bool blocksCaller(const Work &Job, const BackendFacts &Facts);

} // namespace falx
