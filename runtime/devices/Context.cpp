#include "runtime/devices/Context.h"

#include <algorithm>

namespace falx {

static std::atomic<std::uint64_t> LastContextSerial{0};

Context::Context(Platform &Owner, std::vector<falx_device *> Devices, AsyncHandler Handler)
    : Owner(Owner), Devices(std::move(Devices)), Handler(std::move(Handler)),
      Serial(++LastContextSerial) {}

Context::~Context() {
  for (const std::atomic<ContextAttachment *> &Each : Attachments)
    delete Each.load();
}

/// Of two threads that attach at once, both get what the first one made.
ContextAttachment *Context::attach(ContextAttachment::Slots Slot,
                                   std::unique_ptr<ContextAttachment> New) {
  ContextAttachment *First = nullptr;
  return Attachments[Slot].compare_exchange_strong(First, New.get()) ? New.release() : First;
}

bool Context::contains(const Device &Candidate) const {
  return std::ranges::find(Devices, &Candidate) != Devices.end();
}

} // namespace falx
