// A SYCL context: some devices of one platform, and a handler for their asynchronous errors.
#pragma once

#include "runtime/memory/DeviceGlobals.h"
#include "runtime/platform/Platform.h"
#include "runtime/programs/Programs.h"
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

/// Drivers know nothing of it: all contexts of a device share the driver's one.
class Context : public falx_context {
public:
  /// `Devices` are distinct, belong to `Owner`, and are at least one.
  Context(Platform &Owner, std::vector<falx_device *> Devices, AsyncHandler Handler);

  Platform &platform() const { return Owner; }
  Runtime &runtime() const { return Owner.runtime(); }
  std::span<falx_device *const> devices() const { return Devices; }
  bool contains(const Device &Candidate) const;
  const AsyncHandler &handler() const { return Handler; }
  ContextPrograms &programs() { return Kernels; }
  DeviceGlobals &globals() { return Globals; }

  /// Unlike the context's address, this is never used again in the process.
  std::uint64_t serial() const { return Serial; }

private:
  ~Context() override;

  Platform &Owner;
  const std::vector<falx_device *> Devices;
  const AsyncHandler Handler;
  const std::uint64_t Serial;
  ContextPrograms Kernels;
  DeviceGlobals Globals{*this};
};

inline Context &unwrap(falx_context *Handle) { return *static_cast<Context *>(Handle); }
inline const Context &unwrap(const falx_context *Handle) {
  return *static_cast<const Context *>(Handle);
}

} // namespace falx
