// A device in host memory whose work runs only when a test lets it.
#pragma once

#include "runtime/backends/Backend.h"
#include "unittests/support/MockModule.h"

#include <deque>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <random>
#include <set>

namespace falx::test {

/// Work stays queued until something waits for it, so a test sees each state without sleeping.
/// A breach of Backend's contract, such as a leak or a use of freed memory, fails the test.
class FakeBackend : public Backend {
public:
  /// FALX_BACKEND_CPU works in host memory. The other kinds are GPUs that take gfx942 code.
  FakeBackend(falx_backend Kind, unsigned DeviceCount);
  ~FakeBackend() override;

  /// A test may change these before the runtime needs them. All devices share them.
  BackendFacts Facts;
  falx_device_facts DeviceFacts{};
  CodeTarget Target;
  std::map<falx_query, std::uint64_t> Answers;
  bool HasPeerAccess = true;
  /// For a runtime that has shut down, and so gives nothing back.
  bool AllowsLeaks = false;

  /// Runs all queued work.
  void finish();
  /// Runs the queued kernels of this name, and only the work that they follow.
  void finish(std::string_view Kernel);
  /// From now on each call also runs some queued work, and all work runs in a random legal order.
  void shuffle(unsigned Seed);
  /// Makes one of the calls that can fail do so: the next one for 0.
  void failCall(std::size_t Index);
  bool hasFailedCall();

  /// The names of the kernels that have run, in order.
  std::vector<std::string> finishedKernels();
  std::size_t queuedWork();
  std::size_t liveAllocations();

  static const std::string &nameOf(const Launch &Work);

  const BackendFacts &facts() const override { return Facts; }
  const falx_device_facts &deviceFacts(DeviceId) const override { return DeviceFacts; }
  const CodeTarget &codeTarget(DeviceId) const override { return Target; }
  Result<std::uint64_t> query(DeviceId Device, falx_query Question) override;
  Result<void *> allocate(DeviceId Device, falx_usm_kind Kind, std::size_t Bytes) override;
  Status deallocate(DeviceId Device, falx_usm_kind Kind, void *Memory, std::size_t Bytes) override;
  bool enablePeerAccess(DeviceId, DeviceId) override { return HasPeerAccess; }
  Result<ModuleId> loadModule(DeviceId Device, std::string_view Code) override;
  Status unloadModule(ModuleId Module) override;
  Result<LoadedKernel> findKernel(ModuleId Module, const char *Name,
                                  const format::KernelFacts &Compiled) override;
  /// Only local memory limits them.
  Result<std::uint64_t> residentGroups(DeviceId, const LoadedKernel &, std::uint32_t,
                                       std::uint32_t LocalBytes) override {
    return std::max<std::uint64_t>(DeviceFacts.local_memory_bytes / std::max(LocalBytes, 1U), 1);
  }
  Result<StreamId> createStream(DeviceId Device, Priority Level) override;
  Status destroyStream(StreamId Stream) override;
  Status launch(StreamId Stream, const Launch &Work) override;
  Status copy(StreamId Stream, const Copy &Work) override;
  Status fill(StreamId Stream, const Fill &Work) override;
  void hint(StreamId, const Hint &) override {}
  Result<bool> isIdle(StreamId Stream) override;
  Status synchronize(StreamId Stream) override;
  Result<MarkerId> record(StreamId Stream, bool Timed) override;
  Status orderAfter(StreamId Stream, MarkerId Marker) override;
  Result<bool> hasFired(MarkerId Marker) override;
  Status wait(MarkerId Marker) override;
  void release(MarkerId Marker) override;
  Result<std::uint64_t> now(DeviceId Device) override;
  Result<std::uint64_t> firedAt(MarkerId Marker) override;

private:
  struct FakeStream;
  /// The moment at which a stream has done `Count` steps.
  struct Point {
    FakeStream *On = nullptr;
    std::uint64_t Count = 0;
    bool isReached() const;
  };
  struct Step {
    std::function<void()> Run;
    Point After;
    std::string Kernel;
  };
  struct FakeStream {
    DeviceId Device = 0;
    std::deque<Step> Steps;
    std::uint64_t Done = 0;
    Point end() { return {this, Done + Steps.size()}; }
  };
  struct Mark {
    Point At;
    std::shared_ptr<std::uint64_t> Time;
  };
  struct Entry {
    /// Readable, and without its scope.
    std::string Name;
    std::optional<MockKernel> Code;
  };
  struct Block {
    std::size_t Bytes;
    falx_usm_kind Kind;
    DeviceId Device;
  };

  Status enter(const char *Call);
  FakeStream &stream(StreamId Stream) { return Streams.at(Stream); }
  void runStep(FakeStream &On);
  bool runRandomStep();
  void runUntil(Point Goal);
  void runKernel(const Entry &Kernel, DeviceId Device, const format::Grid &Shape,
                 std::vector<std::byte> Argument);
  const Block *blockAt(const void *Address, std::size_t Bytes) const;
  std::byte *checked(const CopySide &Side, std::size_t Offset, std::size_t Bytes) const;
  void checkReach(DeviceId Device, const CopySide &Side) const;
  template <typename Id> Id nextId() { return static_cast<Id>(++LastId); }

  std::mutex Mutex;
  std::uintptr_t LastId = 0;
  std::map<StreamId, FakeStream> Streams;
  std::set<StreamId> LiveStreams;
  std::map<MarkerId, Mark> Markers;
  std::map<ModuleId, std::list<Entry>> Modules;
  std::map<const std::byte *, Block> Blocks;
  std::vector<std::string> Finished;
  std::optional<std::minstd_rand> Random;
  std::optional<std::size_t> CallsBeforeFailure;
  bool Failed = false;
};

} // namespace falx::test
