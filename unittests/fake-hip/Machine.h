// The state behind the fake HIP library, and what its functions share.
#pragma once

#include "unittests/fake-hip/FakeHip.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <condition_variable>
#include <deque>
#include <memory>
#include <optional>
#include <stdexcept>
#include <thread>

#define HIP_API extern "C" [[gnu::visibility("default")]]

namespace fake_hip {

enum Code {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  NoDevice = 100,
  InvalidDevice = 101,
  InvalidImage = 200,
  NoBinaryForGpu = 209,
  SharedObjectInitFailed = 303,
  NotFound = 500,
  NotReady = 600,
  IllegalAddress = 700,
  PeerAlreadyEnabled = 704,
  NotSupported = 801,
  Unknown = 999
};

constexpr std::uint32_t LocalMemoryBytes = 64 << 10, MaxThreads = 1024;
constexpr int ComputeUnits = 304;

/// The library's own, as hipRuntimeGetVersion gives it.
extern const int Version;

/// Ends the current call with a complaint, unless the rule holds.
inline void require(bool Holds, const char *Rule) {
  if (!Holds)
    throw std::logic_error(Rule);
}

template <typename T> Code answer(T *Out, std::type_identity_t<T> Value) {
  *Out = Value;
  return Success;
}

struct Step {
  std::function<void()> Run;
  /// Empty if it is always.
  std::function<bool()> IsReady = {};
};

/// A node's handle is its index plus one.
struct Captured {
  std::vector<Step> Steps;
  std::vector<std::vector<void *>> Dependencies;
  std::vector<void *> Tail;
};

struct Stream {
  int Device;
  std::deque<Step> Pending = {};
  std::uint64_t Added = 0, Done = 0;
  std::optional<Captured> Capture = {};
};

struct Event {
  int Device;
  bool IsTimed;
  /// When the latest record fired. Those who wait for a record keep it, even after the next.
  std::shared_ptr<std::optional<std::chrono::nanoseconds>> Record = {};
  /// hipEventSynchronize holds the event's lock for the whole of its wait.
  bool IsLocked = false;
};

struct Function {
  struct Parameter {
    std::uint64_t Offset, Bytes;
  };
  std::string Name;
  int Device = 0;
  std::vector<Parameter> Parameters;
  std::uint64_t ParameterBytes = 0, MaxThreads = 0, StaticLocalBytes = 0;
  std::vector<std::uint64_t> RequiredThreads;
};

struct Module {
  int Device;
  std::deque<Function> Functions;
};

struct Graph {
  int Device;
  std::vector<Step> Steps;
  bool IsExecutable;
};

/// The values of hipMemoryType since HIP 6.
enum class MemoryKind { Pageable, Host, Device, Managed };

struct Allocation {
  int Device;
  MemoryKind Kind;
  std::size_t Bytes;
};

/// The live objects of one type. A handle is never given out twice, so a stale one is always seen.
template <typename T> class Handles {
public:
  void *add(T Object) {
    // Smaller values name special streams.
    static std::uintptr_t Last = 15;
    void *Handle = reinterpret_cast<void *>(++Last);
    Live[Handle] = std::make_shared<T>(std::move(Object));
    return Handle;
  }
  std::shared_ptr<T> operator[](void *Handle) const {
    require(Live.contains(Handle), "the handle is null, destroyed or made up");
    return Live.at(Handle);
  }
  std::shared_ptr<T> remove(void *Handle) {
    std::shared_ptr<T> Object = (*this)[Handle];
    Live.erase(Handle);
    return Object;
  }
  const auto &all() const { return Live; }

private:
  std::map<void *, std::shared_ptr<T>> Live;
};

/// One lock guards all of it. Calls and steps hold that lock, except while they wait.
class Machine {
public:
  explicit Machine(Settings Chosen);
  ~Machine();

  /// The calling thread's device. Asking counts as using it.
  int useCurrentDevice();
  int &currentDevice() { return Current[std::this_thread::get_id()]; }
  const Gpu &gpu(int Device) const;
  std::chrono::nanoseconds now() const;
  int version() const { return Chosen.Version.value_or(Version); }

  /// Gives the step to the stream, or to its capture.
  void add(Stream &To, Step Work);
  void waitUntil(const std::function<bool()> &Holds);
  /// Waits for the stream's work so far.
  void drain(std::shared_ptr<Stream> Busy);
  /// Waits for the work so far of one device, or of all.
  void drainDevice(std::optional<int> Device);
  void wake() { Changed.notify_all(); }
  void complain(const std::string &Message) const;

  const Settings Chosen;
  Handles<Stream> Streams;
  Handles<Event> Events;
  Handles<Module> Modules;
  Handles<Graph> Graphs;
  std::map<const std::byte *, Allocation> Allocations;
  std::set<std::pair<int, int>> Peers;
  std::set<int> Used;
  /// What hipGetLastError gives each thread.
  std::map<std::thread::id, Code> LastError;
  Counts Calls;
  bool IsPaused = false;
  std::chrono::nanoseconds Skew{0};

  std::optional<Failure> Planned;
  std::string Failed;
  /// The call that is being served will be reported as failed.
  bool IsFailing = false;

private:
  std::vector<Stream *> readyStreams() const;
  void runStreams(const std::stop_token &Stop);

  std::map<std::thread::id, int> Current;
  std::condition_variable_any Changed;
  std::jthread Hardware;
};

enum class Effect { Ordinary, Releases };

using Service = llvm::function_ref<Code(Machine &)>;

/// Runs the body of the HIP function `Name`: counts it, fails it if asked, and reports a broken
/// rule.
int serve(const char *Name, Service Body, Effect Kind = Effect::Ordinary);

/// For code that the machine runs, and so holds its lock.
Machine &runningMachine();

/// Fills a hipDeviceProp_t of this size, in which the target ID is at `TargetOffset`.
Code describe(const Gpu &Device, void *Properties, std::size_t Bytes, std::size_t TargetOffset);

} // namespace fake_hip
