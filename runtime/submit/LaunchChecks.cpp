#include "runtime/submit/LaunchChecks.h"

#include "format/Matrix.h"
#include "runtime/support/Text.h"

#include <algorithm>

namespace falx {

std::string cannotLaunch(const falx_kernel_record &Record) {
  return "cannot launch kernel '" + readableName(Record.name) + "': ";
}

/// Sizes by axis, as the user wrote them: "{4, 64}".
template <typename T> static std::string showRange(const T *ByAxis, unsigned Dimensions) {
  std::string Text = "{";
  for (unsigned Axis = std::clamp(Dimensions, 1U, 3U); Axis-- != 0;)
    Text += std::to_string(ByAxis[Axis]) + (Axis != 0 ? ", " : "}");
  return Text;
}

static std::optional<std::size_t> product(const std::size_t (&Sizes)[3]) {
  std::size_t Total = 0;
  if (__builtin_mul_overflow(Sizes[0], Sizes[1], &Total) ||
      __builtin_mul_overflow(Total, Sizes[2], &Total))
    return std::nullopt;
  return Total;
}

static Status checkGroups(const falx_kernel_command &Wanted, const LoadedKernel &Kernel,
                          const falx_device_facts &Facts) {
  const falx_kernel_record &Record = *Wanted.record;
  const auto Show = [&](const auto *Sizes) { return showRange(Sizes, Record.dimensions); };
  const auto Refuse = [&](const std::string &Cause) {
    return Status(FALX_ERRC_ND_RANGE,
                  cannotLaunch(Record) + "the local range " + Show(Wanted.group_size) + Cause);
  };
  if (Record.group_size[0] != 0 && !std::ranges::equal(Record.group_size, Wanted.group_size))
    return Refuse(" is not the " + Show(Record.group_size) +
                  " that its reqd_work_group_size attribute demands");
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (Wanted.group_size[Axis] == 0 || Wanted.global_size[Axis] % Wanted.group_size[Axis] != 0)
      return Refuse(" does not divide the global range " + Show(Wanted.global_size) +
                    ". Round the global range up to a multiple, and skip the extra work-items.");
  const std::size_t Limit = Record.kind == FALX_KERNEL_HIERARCHICAL
                                ? Facts.max_group_size
                                : std::min(Facts.max_group_size, Kernel.MaxGroupSize);
  if (const std::size_t Items = *product(Wanted.group_size); Items > Limit)
    return Refuse(" has " + std::to_string(Items) + " work-items, and " + Facts.name +
                  " runs at most " + std::to_string(Limit) + " in a group of this kernel");
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (Wanted.group_size[Axis] > Facts.max_group_extent[Axis])
      return Refuse(" exceeds the " + Show(Facts.max_group_extent) + " that " + Facts.name +
                    " allows");
  if (const unsigned Lanes = Kernel.Facts.SubGroupSize;
      Kernel.Facts.Flags & format::UsesMatrices && *product(Wanted.group_size) % Lanes != 0)
    return Refuse(" leaves a partial sub-group, and a joint_matrix needs a whole one. Use a "
                  "multiple of " +
                  std::to_string(Lanes) + " work-items, the kernel's max_sub_group_size on " +
                  Facts.name + ".");
  return Status::ok();
}

/// The work-groups of a kernel with a barrier among them must all be resident.
static Status checkRootSync(const falx_kernel_command &Wanted, const LoadedKernel &Kernel,
                            const Device &Dev) {
  const falx_kernel_record &Record = *Wanted.record;
  if (!usesRootSync(Record))
    return {FALX_ERRC_INVALID, cannotLaunch(Record) +
                                   "it has a barrier over its root group. Launch it with an "
                                   "nd_range and the property use_root_sync."};
  const std::size_t Items = *product(Wanted.group_size);
  const std::size_t Groups = *product(Wanted.global_size) / Items;
  const Result<std::uint64_t> Most =
      Dev.backend().residentGroups(Dev.id(), Kernel, Items, Wanted.local_bytes);
  if (Most.failed() || Groups <= *Most)
    return Most.status();
  return {FALX_ERRC_ND_RANGE, cannotLaunch(Record) + "it has use_root_sync and " +
                                  std::to_string(Groups) + " work-groups, and " + Dev.facts().name +
                                  " runs at most " + std::to_string(*Most) +
                                  " of them at once. Ask the kernel for max_num_work_groups."};
}

Result<std::optional<format::Grid>> shapeLaunch(const falx_kernel_command &Wanted,
                                                const LoadedKernel &Kernel, const Device &Dev) {
  const falx_kernel_record &Record = *Wanted.record;
  const falx_device_facts &Facts = Dev.facts();
  const std::size_t Static = Kernel.Facts.StaticLocalBytes;
  if (const std::size_t Local = std::max(Wanted.local_bytes, Wanted.local_bytes + Static);
      Local > Facts.local_memory_bytes)
    return Status(FALX_ERRC_MEMORY_ALLOCATION,
                  cannotLaunch(Record) + "it asks for " + std::to_string(Local) +
                      " bytes of local memory, and " + Facts.name + " has " +
                      std::to_string(Facts.local_memory_bytes) + ". Use smaller local accessors.");
  if (std::ranges::find(Wanted.global_size, 0U) != std::end(Wanted.global_size))
    return std::optional<format::Grid>();
  if (!product(Wanted.global_size))
    return Status(FALX_ERRC_ND_RANGE, cannotLaunch(Record) + "the global range " +
                                          showRange(Wanted.global_size, Record.dimensions) +
                                          " has more work-items than size_t can count");

  const bool HasGroups =
      Record.kind == FALX_KERNEL_ND_RANGE || Record.kind == FALX_KERNEL_HIERARCHICAL;
  if (HasGroups)
    if (Status Checked = checkGroups(Wanted, Kernel, Facts); Checked.failed())
      return Checked;
  if (usesRootSync(Record) || (Kernel.Facts.Flags & format::UsesRootCounter)) [[unlikely]]
    if (Status Checked = checkRootSync(Wanted, Kernel, Dev); Checked.failed())
      return Checked;
  format::Grid Shape;
  Shape.LocalBytes = Wanted.local_bytes;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Shape.Offset[Axis] = Wanted.offset[Axis];
    Shape.Extent[Axis] = Wanted.global_size[Axis];
    if (HasGroups) {
      Shape.GroupSize[Axis] = Record.kind == FALX_KERNEL_HIERARCHICAL ? 1 : Wanted.group_size[Axis];
      Shape.Extent[Axis] /= Wanted.group_size[Axis];
    }
  }
  return std::optional(Shape);
}

} // namespace falx
