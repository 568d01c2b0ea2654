#include "runtime/programs/registry/KernelIdentity.h"

#include "runtime/devices/Device.h"
#include "runtime/programs/registry/Records.h"
#include "runtime/support/Text.h"

#include <bit>
#include <map>

using namespace falx;

static std::vector<std::uint32_t> requiredAspects(const falx_kernel_record &Record) {
  std::vector<std::uint32_t> Aspects;
  for (std::uint64_t Left = Record.required_aspects; Left != 0; Left &= Left - 1)
    Aspects.push_back(std::countr_zero(Left));
  const falx_kernel_extension More = extensionOf(Record);
  Aspects.insert(Aspects.end(), More.aspects, More.aspects + More.aspect_count);
  return Aspects;
}

KernelTraits KernelTraits::of(const falx_kernel_record &Record, std::uint64_t Module) {
  return {.Symbol = Record.name,
          .BodyHash = Record.body_hash,
          .Scope = Record.is_file_local ? Module : 0,
          .Aspects = requiredAspects(Record),
          .GroupSize = std::to_array(Record.group_size),
          .SubGroupSize = Record.sub_group_size,
          .Dimensions = Record.dimensions};
}

const falx_kernel_id &falx_kernel_id::intern(KernelTraits Traits) {
  static std::mutex Mutex;
  static auto &Known = *new std::map<KernelTraits, std::optional<falx_kernel_id>>;
  const std::lock_guard Lock(Mutex);
  auto &[Key, Identity] = *Known.try_emplace(std::move(Traits)).first;
  return Identity ? *Identity : Identity.emplace(Key);
}

std::uint32_t falx_kernel_id::requiredGroupSize(unsigned Dimension) const {
  if (Traits.GroupSize[0] == 0)
    return 0;
  return Dimension < Traits.Dimensions ? Traits.GroupSize[Traits.Dimensions - 1 - Dimension] : 1;
}

static std::string groupSizeText(const falx_kernel_id &Kernel) {
  std::string Text = std::to_string(Kernel.requiredGroupSize(0));
  for (unsigned Dimension = 1; Dimension < Kernel.Traits.Dimensions; ++Dimension)
    Text += ',' + std::to_string(Kernel.requiredGroupSize(Dimension));
  return Text;
}

void falx_kernel_id::spell() const {
  std::call_once(Spelled, [this] {
    Name = readableName(Traits.Symbol);
    if (Traits.GroupSize[0] != 0)
      Attributes = "reqd_work_group_size(" + groupSizeText(*this) + ')';
    if (Traits.SubGroupSize != 0)
      Attributes += std::string(Attributes.empty() ? "" : " ") + "reqd_sub_group_size(" +
                    std::to_string(Traits.SubGroupSize) + ')';
  });
}

const std::string &falx_kernel_id::name() const {
  spell();
  return Name;
}

const std::string &falx_kernel_id::attributes() const {
  spell();
  return Attributes;
}

std::string falx_kernel_id::unmetNeed(const Device &Where) const {
  const falx_device_facts &Facts = Where.facts();
  if (Traits.BuiltIn && !listContains(Facts.built_in_kernels, ';', Traits.Symbol))
    return "the device that it is built into";

  for (const std::uint32_t Number : Traits.Aspects) {
    const auto Aspect = falx_aspect(Number);
    if (!Where.has(Aspect))
      return std::string("aspect::") + aspectName(Aspect);
  }

  const std::uint32_t Lanes = Traits.SubGroupSize;
  if (Lanes != 0 && !(std::has_single_bit(Lanes) && (Facts.sub_group_sizes & Lanes)))
    return "sub-groups of size " + std::to_string(Lanes);

  std::uint64_t Items = 1;
  for (unsigned Axis = 0; Axis != 3; ++Axis) {
    Items *= std::max(Traits.GroupSize[Axis], 1u);
    if (Items > Facts.max_group_size || Traits.GroupSize[Axis] > Facts.max_group_extent[Axis])
      return "work-groups of size " + groupSizeText(*this);
  }
  return {};
}

Status falx_kernel_id::check(const Device &Where) const {
  const std::string Need = unmetNeed(Where);
  if (Need.empty())
    return Status::ok();
  return {FALX_ERRC_KERNEL_NOT_SUPPORTED,
          "kernel '" + name() + "' cannot run on " + Where.facts().name + ": it needs " + Need +
              "; choose a device for which sycl::is_compatible is true"};
}
