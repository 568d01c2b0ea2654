// The fixture of the suite that every back end must pass.
#pragma once

#include "unittests/kernels/TestKernels.h"

#include <gmock/gmock.h>

#include <functional>
#include <stdexcept>
#include <vector>

namespace falx::test {

using namespace testing;

using Counters = std::vector<std::uint32_t>;
using Extent = std::array<std::uint64_t, 3>;

inline const CountingKernel TaskKernel{"task", FALX_KERNEL_SINGLE_TASK},
    RangeKernel{"range", FALX_KERNEL_RANGE}, GroupKernel{"groups", FALX_KERNEL_ND_RANGE};
/// The second and third are too large for a GPU's parameters.
inline const CountingKernel LargeKernels[] = {{"large2", FALX_KERNEL_SINGLE_TASK, 2 << 10},
                                              {"large4", FALX_KERNEL_SINGLE_TASK, 4 << 10},
                                              {"large64", FALX_KERNEL_SINGLE_TASK, 64 << 10}};

/// A failure ends the test.
inline void must(const Status &Outcome) {
  if (Outcome.failed())
    throw std::runtime_error(Outcome.message());
}
template <typename T> T must(Result<T> Outcome) {
  must(Outcome.status());
  return std::move(*Outcome);
}

struct Subject {
  const char *Name;
  falx_backend Kind;
  bool IsFake = false;
};

/// Opens the back end, or skips. What a test gets from these methods is released after it, and on
/// the fake nothing else may be left.
class Contract : public TestWithParam<Subject> {
protected:
  void SetUp() override;
  void TearDown() override;

  StreamId newStream(DeviceId On, Priority Level = Priority::Normal);
  MarkerId mark(StreamId On, bool Timed = false);
  CopySide allocate(falx_usm_kind Kind, std::size_t Bytes, DeviceId On);
  CopySide allocate(falx_usm_kind Kind, std::size_t Bytes) { return allocate(Kind, Bytes, Device); }
  /// Pageable memory, and each kind of USM that the device has.
  std::vector<falx_usm_kind> memoryKinds() const;
  LoadedKernel load(const CountingKernel &Kernel);

  /// Counters in device memory, set to zero.
  CopySide newTable(std::size_t Count);
  /// For an nd-range kernel, `Units` counts groups.
  void count(StreamId On, const CountingKernel &Kernel, CopySide Table, std::uint32_t Amount,
             Extent Units = {1, 1, 1}, std::array<std::uint32_t, 3> GroupSize = {1, 1, 1});

  // These two use Stream, and wait for it.
  template <typename T> void write(CopySide To, std::vector<T> Values) {
    transfer({To, {Values.data()}, Values.size() * sizeof(T)});
  }
  template <typename T = std::uint32_t> std::vector<T> read(CopySide From, std::size_t Count) {
    std::vector<T> Values(Count);
    transfer({{Values.data()}, From, Count * sizeof(T)});
    return Values;
  }

  std::unique_ptr<Backend> Tested;
  /// The last device, since a fault in choosing one does not show on the first.
  DeviceId Device = 0;
  StreamId Stream{};

private:
  void transfer(const Copy &Work);

  std::vector<StreamId> Streams;
  std::map<std::string, LoadedKernel> Kernels;
  std::vector<std::function<void()>> Releases;
};

inline CopySide operator+(CopySide Side, std::size_t Bytes) {
  Side.Address = static_cast<std::byte *>(Side.Address) + Bytes;
  return Side;
}

} // namespace falx::test
