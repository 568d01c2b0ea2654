// A SYCL context: some devices of one platform, and a handler for their asynchronous errors.
#pragma once

#include "runtime/devices/Device.h"
#include "runtime/support/Owned.h"

struct falx_context : falx::Counted {};

namespace falx {

/// The user's asynchronous handler, or none.
struct AsyncHandler {
  AsyncHandler() = default;
  explicit AsyncHandler(falx_async_handler Given) : Call(Given.call), State(Given.owned) {}

  decltype(falx_async_handler::call) Call = nullptr;
  Owned State;
};

/// Something that a higher layer keeps for each context, and that is destroyed with the context.
struct ContextAttachment {
  /// A derived class says which it is with a constant named `Slot`.
  enum Slots { KernelSlot, GlobalSlot, PoolSlot, UserSlot, SlotCount };

  virtual ~ContextAttachment() = default;
};

/// Drivers know nothing of it: all contexts of a device share the driver's one.
class Context : public falx_context {
public:
  /// `Devices` are distinct, belong to `Owner`, and are at least one.
  Context(Platform &Owner, std::vector<falx_device *> Devices, AsyncHandler Handler);

  Platform &platform() const { return Owner; }
  std::span<falx_device *const> devices() const { return Devices; }
  bool contains(const Device &Candidate) const;
  const AsyncHandler &handler() const { return Handler; }

  /// Unlike the context's address, this is never used again in the process.
  std::uint64_t serial() const { return Serial; }

  /// The context's one `T`, which the first call makes from `Arguments`. It takes no lock.
  template <typename T, typename... Args> T &attachment(Args &...Arguments) {
    ContextAttachment *Found = Attachments[T::Slot].load(std::memory_order_acquire);
    if (!Found) [[unlikely]]
      Found = attach(T::Slot, std::make_unique<T>(Arguments...));
    return static_cast<T &>(*Found);
  }

private:
  ~Context() override;
  ContextAttachment *attach(ContextAttachment::Slots Slot, std::unique_ptr<ContextAttachment> New);

  Platform &Owner;
  const std::vector<falx_device *> Devices;
  const AsyncHandler Handler;
  const std::uint64_t Serial;
  std::atomic<ContextAttachment *> Attachments[ContextAttachment::SlotCount] = {};
};

inline Context &unwrap(falx_context *Handle) { return *static_cast<Context *>(Handle); }
inline const Context &unwrap(const falx_context *Handle) {
  return *static_cast<const Context *>(Handle);
}

} // namespace falx
