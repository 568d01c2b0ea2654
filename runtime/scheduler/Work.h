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
struct Use;

struct KernelWork {
  const LoadedKernel *Kernel = nullptr;
  falx_kernel_kind Kind = FALX_KERNEL_SINGLE_TASK;
  format::Grid Shape;
  std::span<std::byte> Argument;
  /// Where the argument has a falx_scratch_slot.
  std::optional<std::uint32_t> ScratchOffset;
  /// falx_kernel_command::log_bytes
  std::size_t LogBytes = 0;
  /// The argument is the submitter's until it is copied here.
  std::unique_ptr<std::byte[]> Kept;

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
};

struct TaskWork {
  /// An accessor, and what falx_access_task_data gives for it while the task runs.
  struct Binding {
    Ref<Counted> Accessor;
    std::atomic<void *> *Slot = nullptr;
    void *Data = nullptr;
  };
  falx_error *(*Run)(void *State) = nullptr;
  std::vector<Binding> Bindings;
};

/// Work that another part of the runtime puts on the stream: a native command, or a graph's.
class CustomWork : public Counted {
public:
  explicit CustomWork(CommandKind Kind) : Kind(Kind) {}

  /// Receives the addresses that the graph has chosen, one for each requirement.
  virtual void bind(std::span<const Use>) {}
  /// The stream is ordered after the command's dependencies, and no lock is held.
  virtual Status addTo(Stream &Lane) = 0;

  const CommandKind Kind;
};

/// A command with no work only orders others.
using Work =
    std::variant<std::monostate, KernelWork, CopyWork, FillWork, Hint, TaskWork, Ref<CustomWork>>;

inline bool isEmpty(const Work &Job) { return std::holds_alternative<std::monostate>(Job); }

/// Lets `Job` outlive the call that submitted it.
void ownBorrowedData(Work &Job);

/// How many of the bytes that `Job` moves are in pageable host memory.
std::size_t pageableBytes(const Work &Job);

} // namespace falx
