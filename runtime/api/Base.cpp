// The functions of falx/base.h.
#include "runtime/support/Error.h"
#include "runtime/support/RuntimeCall.h"
#include "runtime/support/Watch.h"

using namespace falx;

[[gnu::nothrow]] void falx_retain(void *handle) { static_cast<Counted *>(handle)->retain(); }

[[gnu::noinline]] static void destroy(Counted &Unreferenced) {
  // Destructors take locks and wait, so a process that has given the runtime up leaves them out.
  if (const RuntimeCall Call; !Call.isRefused())
    Unreferenced.destroy();
}

[[gnu::nothrow]] void falx_release(void *handle) {
  if (auto &Object = *static_cast<Counted *>(handle); Object.dropReference())
    destroy(Object);
}

void falx_watch_create(void *handle, falx_watch **watch) {
  *watch = falx_watch::of(*static_cast<Counted *>(handle)).take();
}
int falx_watch_has_expired(const falx_watch *watch) { return watch->hasExpired(); }
void falx_watch_lock(const falx_watch *watch, void **handle) { *handle = watch->retainSubject(); }

struct falx_box final : Counted {
  explicit falx_box(falx_owned Given) : Contents(Given) {}
  const Owned Contents;
};

void falx_box_create(falx_owned contents, falx_box **box) { *box = new falx_box(contents); }
void *falx_box_state(const falx_box *box) { return box->Contents.state(); }

falx_errc falx_error_code(const falx_error *error) { return error->Failure.code(); }
const char *falx_error_message(const falx_error *error) { return error->Failure.message().c_str(); }

falx_error *falx_error_wrap(const char *message, falx_owned thrown) {
  return new falx_error(Status(FALX_ERRC_RUNTIME, message), Owned(thrown));
}

void *falx_error_unwrap(const falx_error *error) { return error->Thrown.state(); }
