// The records and images that the plugin would put in an object.
#pragma once

#include "format/Launch.h"

#include <falx/records.h>

#include <optional>
#include <string>
#include <vector>

namespace falx::test {

struct MockKernel {
  /// As falx_kernel_record::name.
  std::string Symbol;
  falx_kernel_kind Kind = FALX_KERNEL_SINGLE_TASK;
  std::uint8_t Dimensions = 1;
  std::uint32_t ArgumentBytes = 1;
  std::vector<falx_slot_record> Slots = {};
  /// What a FakeBackend does for a launch, if anything.
  void (*Run)(const void *Argument, const format::Grid &Shape) = nullptr;
};

struct MockImage {
  std::string Bytes;
  std::uint32_t FirstKernel = 0, KernelCount = 0;
};

/// It is registered with the runtime for as long as it lives.
class MockModule {
public:
  /// With an image of all the kernels for each kind of FakeBackend. Its payload is their
  /// symbols, a line each.
  explicit MockModule(const std::vector<MockKernel> &Kernels);
  /// `Library` stands for the executable or shared library that holds the object.
  MockModule(std::vector<MockKernel> Kernels, std::vector<MockImage> Images,
             const void *Library = nullptr);
  MockModule(const MockModule &) = delete;
  ~MockModule();

  /// A test may change a record before its first use.
  falx_kernel_record &record(std::size_t Index = 0) { return Records[Index]; }

  /// The kernel with this symbol in some module that is alive.
  static std::optional<MockKernel> find(std::string_view Symbol);

private:
  const std::vector<MockKernel> Kernels;
  const std::vector<MockImage> Images;
  std::vector<falx_kernel_record> Records;
  std::vector<falx_image_record> ImageRecords;
  falx_module_record Module{};
};

} // namespace falx::test
