#include "runtime/api/Commands.h"

#include "runtime/support/Owned.h"
#include "runtime/support/Versioned.h"

namespace falx {

Status refuse(const falx_command &Given, Status Cause) {
  const Owned Unused(readVersioned(Given).owned);
  return Cause;
}

/// `FirstSize` is the size that `T` had in the release that introduced it.
template <typename T> static Result<T> readDetails(const void *Details, std::size_t FirstSize) {
  const T &Given = *static_cast<const T *>(Details);
  if (Given.struct_size < FirstSize)
    return Status(FALX_ERRC_INVALID, "cannot submit a command: the struct_size of its details is "
                                     "too small. Set it to the size of that structure.");
  if (Given.flags != 0 || setsUnknownFields(Given))
    return Status(
        FALX_ERRC_FEATURE_NOT_SUPPORTED,
        "cannot submit a command with an option that this libfalx predates. Update Falx.");
  return readVersioned(Given);
}

Status withCurrentForm(const falx_command &Given,
                       const std::function<Status(const falx_command &)> &Take) {
  falx_command Current = readVersioned(Given);
  const auto TakeWith = [&](const auto &Details) {
    if (Details.failed())
      return refuse(Given, Details.status());
    Current.details = &*Details;
    return Take(Current);
  };
  switch (Current.kind) {
  case FALX_COMMAND_KERNEL:
    Current.kind = FALX_COMMAND_LAUNCH;
    return TakeWith(
        Result(falx_launch_command{sizeof(falx_launch_command), 0,
                                   *static_cast<const falx_kernel_command *>(Current.details)}));
  case FALX_COMMAND_LAUNCH:
    return TakeWith(readDetails<falx_launch_command>(
        Current.details, offsetof(falx_launch_command, kernel) + sizeof(falx_kernel_command)));
  case FALX_COMMAND_COPY_ROWS:
  case FALX_COMMAND_FILL_ROWS:
    return TakeWith(readDetails<falx_rows_command>(
        Current.details, offsetof(falx_rows_command, pattern_size) + sizeof(size_t)));
  default:
    return Take(Current);
  }
}

} // namespace falx
