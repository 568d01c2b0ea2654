// A back end whose calls a test can expect and replace.
#pragma once

#include "unittests/support/FakeBackend.h"

#include <gmock/gmock.h>

namespace falx::test {

/// Unless a test says otherwise, each method does what FakeBackend's does.
class MockBackend : public FakeBackend {
public:
  MockBackend(falx_backend Kind, unsigned DeviceCount);
  ~MockBackend() override;

  MOCK_METHOD(Result<std::uint64_t>, query, (DeviceId, falx_query), (override));
  MOCK_METHOD(Result<void *>, allocate, (DeviceId, falx_usm_kind, std::size_t), (override));
  MOCK_METHOD(Status, deallocate, (DeviceId, falx_usm_kind, void *, std::size_t), (override));
  MOCK_METHOD(Result<ModuleId>, loadModule, (DeviceId, std::string_view), (override));
  MOCK_METHOD(Status, unloadModule, (ModuleId), (override));
  MOCK_METHOD(Result<LoadedKernel>, findKernel,
              (ModuleId, const char *, const format::KernelFacts &), (override));
  MOCK_METHOD(Result<StreamId>, createStream, (DeviceId, Priority), (override));
  MOCK_METHOD(Status, launch, (StreamId, const Launch &), (override));
  MOCK_METHOD(Status, copy, (StreamId, const Copy &), (override));
  MOCK_METHOD(Status, fill, (StreamId, const Fill &), (override));
  MOCK_METHOD(void, hint, (StreamId, const Hint &), (override));
  MOCK_METHOD(Status, synchronize, (StreamId), (override));
  MOCK_METHOD(Result<bool>, isIdle, (StreamId), (override));
  MOCK_METHOD(Result<MarkerId>, record, (StreamId, bool), (override));
  MOCK_METHOD(Status, orderAfter, (StreamId, MarkerId), (override));
  MOCK_METHOD(Result<std::uint64_t>, now, (DeviceId), (override));
};

/// Matches a Launch by the kernel's name, without its scope.
testing::Matcher<const Launch &> IsKernel(const std::string &Name);

} // namespace falx::test
