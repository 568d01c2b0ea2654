#include "unittests/support/MockBackend.h"

namespace falx::test {

MockBackend::MockBackend(falx_backend Kind, unsigned DeviceCount) : FakeBackend(Kind, DeviceCount) {
#define FALX_DELEGATE(Method)                                                                      \
  ON_CALL(*this, Method).WillByDefault([this](const auto &...Arguments) {                          \
    return this->FakeBackend::Method(Arguments...);                                                \
  })
  FALX_DELEGATE(query);
  FALX_DELEGATE(allocate);
  FALX_DELEGATE(deallocate);
  FALX_DELEGATE(loadModule);
  FALX_DELEGATE(unloadModule);
  FALX_DELEGATE(findKernel);
  FALX_DELEGATE(createStream);
  FALX_DELEGATE(launch);
  FALX_DELEGATE(copy);
  FALX_DELEGATE(fill);
  FALX_DELEGATE(synchronize);
  FALX_DELEGATE(isIdle);
  FALX_DELEGATE(record);
  FALX_DELEGATE(orderAfter);
  FALX_DELEGATE(now);
#undef FALX_DELEGATE
}

MockBackend::~MockBackend() = default;

testing::Matcher<const Launch &> IsKernel(const std::string &Name) {
  return testing::ResultOf(&FakeBackend::nameOf, Name);
}

} // namespace falx::test
