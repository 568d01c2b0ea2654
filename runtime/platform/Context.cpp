#include "runtime/platform/Context.h"

#include <algorithm>

namespace falx {

static std::atomic<std::uint64_t> LastContextSerial{0};

Context::Context(Platform &Owner, std::vector<falx_device *> Devices, AsyncHandler Handler)
    : Owner(Owner), Devices(std::move(Devices)), Handler(std::move(Handler)),
      Serial(++LastContextSerial) {}

Context::~Context() = default;

bool Context::contains(const Device &Candidate) const {
  return std::ranges::find(Devices, &Candidate) != Devices.end();
}

} // namespace falx
