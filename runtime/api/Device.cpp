// The functions of falx/device.h.
#include "runtime/api/Entry.h"
#include "runtime/programs/registry/Registry.h"

#include <algorithm>

using namespace falx;

template <typename T> static T *listOf(std::span<T> Items, size_t *Count) {
  *Count = Items.size();
  return Items.data();
}

falx_error *falx_platforms(falx_platform *const **platforms, size_t *count) {
  return enter([&] {
    const auto Found = Runtime::current().discovery().platforms();
    if (!Found.failed())
      *platforms = listOf(*Found, count);
    return Found.status();
  });
}

const falx_platform_facts *falx_platform_describe(const falx_platform *platform) {
  return &unwrap(platform).backend().facts().Platform;
}

falx_device *const *falx_platform_devices(const falx_platform *platform, size_t *count) {
  return listOf(unwrap(platform).devices(), count);
}

falx_context *falx_platform_default_context(falx_platform *platform) {
  return &unwrap(platform).defaultContext();
}

const char *const *falx_absent_backends(size_t *count) {
  const RuntimeCall Call;
  Call.abortIfRefused();
  return listOf(Runtime::current().discovery().absentBackends(), count);
}

falx_platform *falx_device_platform(const falx_device *device) {
  return &unwrap(device).platform();
}

const falx_device_facts *falx_device_describe(const falx_device *device) {
  return &unwrap(device).facts();
}

int falx_device_has(falx_device *device, falx_aspect aspect) { return unwrap(device).has(aspect); }

falx_error *falx_device_query(falx_device *device, falx_query query, uint64_t *answer) {
  return enter([&] { return deliver(unwrap(device).query(query), answer); });
}

uint32_t falx_device_expected_sub_group_sizes(const falx_device *device) {
  const RuntimeCall Call;
  const falx_device_facts &Facts = unwrap(device).facts();
  if (Call.isRefused() || unwrap(device).backend().facts().Platform.backend == FALX_BACKEND_CPU)
    return Facts.sub_group_sizes;
  const std::uint32_t Required = registry::requiredSubGroupSizes() & Facts.sub_group_sizes;
  return Facts.default_sub_group_size | (Required & Facts.default_sub_group_size ? 0 : Required);
}

int falx_device_reaches_peer(falx_device *device, falx_device *peer, int atomics) {
  return unwrap(device).peerSupport(unwrap(peer)) >=
         (atomics ? PeerSupport::Atomics : PeerSupport::Access);
}

falx_error *falx_device_set_peer_access(falx_device *device, falx_device *peer, int enabled) {
  return enter([&] { return unwrap(device).setPeerAccess(unwrap(peer), enabled != 0); });
}

falx_error *falx_context_create(falx_device *const *devices, size_t count,
                                falx_async_handler handler, falx_context **context) {
  AsyncHandler Handler(handler);
  if (count == 0)
    return toError({FALX_ERRC_INVALID, "cannot make a context: it needs at least one device"});
  Platform &Owner = unwrap(devices[0]).platform();
  std::vector<falx_device *> Distinct;
  for (falx_device *Each : std::span(devices, count)) {
    if (&unwrap(Each).platform() != &Owner)
      return toError({FALX_ERRC_INVALID,
                      std::string("cannot make a context: ") + unwrap(devices[0]).facts().name +
                          " and " + unwrap(Each).facts().name +
                          " belong to different platforms. Make a context for each."});
    if (std::ranges::find(Distinct, Each) == Distinct.end())
      Distinct.push_back(Each);
  }
  *context = makeRef<Context>(Owner, std::move(Distinct), std::move(Handler)).take();
  return nullptr;
}

falx_device *const *falx_context_devices(const falx_context *context, size_t *count) {
  return listOf(unwrap(context).devices(), count);
}
