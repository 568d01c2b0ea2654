// The functions of falx/program.h that make and query bundles.
#include "runtime/programs/Bundle.h"
#include "runtime/api/Entry.h"

#include <algorithm>
#include <cstring>

using namespace falx;

namespace {

using DeviceList = std::vector<falx_device *>;
using BundleList = std::span<falx_bundle *const>;

Status invalid(const char *Operation, const std::string &Cause) {
  return {FALX_ERRC_INVALID, Operation + (": " + Cause)};
}

bool listed(std::span<falx_device *const> Devices, const falx_device *Wanted) {
  return std::find(Devices.begin(), Devices.end(), Wanted) != Devices.end();
}

/// The distinct devices of `Given`, all of which `Owner` must have among `Allowed`.
Result<DeviceList> checkDevices(const char *Operation, std::span<falx_device *const> Given,
                                std::span<falx_device *const> Allowed, const std::string &Owner) {
  if (Given.empty())
    return invalid(Operation, "the list of devices is empty; give at least one");
  DeviceList Devices;
  for (falx_device *Each : Given) {
    if (!listed(Allowed, Each))
      return invalid(Operation, std::string(unwrap(Each).facts().name) + " is not a device of " +
                                    Owner + "; choose from its get_devices()");
    if (!listed(Devices, Each))
      Devices.push_back(Each);
  }
  return Devices;
}

Result<DeviceList> checkDevices(const char *Operation, const falx_bundle_request &Request) {
  return checkDevices(Operation, {Request.devices, Request.device_count},
                      unwrap(Request.context).devices(), "the context");
}

Status checkState(const DeviceList &Devices, falx_bundle_state State) {
  const falx_aspect Needed =
      State == FALX_BUNDLE_INPUT ? FALX_ASPECT_ONLINE_COMPILER : FALX_ASPECT_ONLINE_LINKER;
  for (falx_device *Each : Devices)
    if (State != FALX_BUNDLE_EXECUTABLE && !unwrap(Each).has(Needed))
      return invalid("get_kernel_bundle", std::string(unwrap(Each).facts().name) +
                                              " lacks aspect::" + aspectName(Needed) +
                                              "; ask for bundle_state::executable");
  return Status::ok();
}

bool runsOnAny(const KernelIdentity &Kernel, const DeviceList &Devices) {
  return std::any_of(Devices.begin(), Devices.end(),
                     [&](falx_device *Each) { return Kernel.isCompatible(unwrap(Each)); });
}

Result<Bundle::Contents> collect(const falx_bundle_request &Request, const DeviceList &Devices) {
  Bundle::Contents Parts;
  if (Request.all_kernels) {
    for (const KernelIdentity *Kernel : registry::allKernels())
      if (runsOnAny(*Kernel, Devices))
        Parts.Kernels.emplace(Kernel, Parts.Values);
    return Parts;
  }
  for (const KernelIdentity *Kernel : std::span(Request.kernels, Request.kernel_count)) {
    if (Kernel->Traits.BuiltIn)
      return Status(FALX_ERRC_KERNEL_ARGUMENT,
                    "Attempting to use a built-in kernel. They are not fully supported");
    if (!runsOnAny(*Kernel, Devices))
      return invalid("get_kernel_bundle", Kernel->check(unwrap(Devices.front())).message());
    Parts.Kernels.emplace(Kernel, Parts.Values);
  }
  return Parts;
}

/// Dev two bundles hold the same kernel or set the same constant, the earlier wins.
Result<Bundle::Contents> merge(const char *Operation, BundleList Bundles) {
  if (Bundles.empty())
    return invalid(Operation, "the list of bundles is empty; give at least one");
  Bundle::Contents Parts;
  Constants Values;
  for (falx_bundle *Each : Bundles) {
    if (&unwrap(Each).context() != &unwrap(Bundles.front()).context())
      return invalid(Operation, "the bundles belong to different contexts; get them for one");
    Bundle::Contents More = unwrap(Each).contents();
    Parts.Kernels.merge(More.Kernels);
    Values.insert(More.Values->begin(), More.Values->end());
  }
  Parts.Values = std::make_shared<Constants>(std::move(Values));
  return Parts;
}

DeviceList commonDevices(BundleList Bundles) {
  const auto First = unwrap(Bundles.front()).devices();
  DeviceList Common(First.begin(), First.end());
  for (falx_bundle *Each : Bundles)
    std::erase_if(Common, [&](falx_device *One) { return !unwrap(Each).contains(One); });
  return Common;
}

Ref<Bundle> makeBundle(Context &Ctx, DeviceList Devices, Bundle::Contents Parts) {
  return makeRef<Bundle>(Runtime::current().programs().loader(), Ctx, std::move(Devices),
                         std::move(Parts));
}

falx_error *handOut(Ref<Bundle> Made, bool BuildNow, falx_bundle **Out) {
  if (BuildNow)
    if (const Status Built = Made->loadAll(); Built.failed())
      return toError(Built);
  *Out = Made.take();
  return nullptr;
}

Result<SharedKernel> loadForQuery(const Bundle &Owner, const KernelIdentity &Kernel, Device &Dev) {
  if (!Owner.contains(Kernel))
    return invalid("kernel::get_info", "the bundle lacks kernel '" + Kernel.name() + "'");
  if (const Status Fit = Kernel.check(Dev); Fit.failed())
    return invalid("kernel::get_info", Fit.message());
  return Owner.load(Kernel, Dev);
}

Result<std::uint64_t> residentGroups(const Bundle &Owner, const KernelIdentity &Kernel, Device &Dev,
                                     std::uint64_t Items, std::uint64_t LocalBytes) {
  if (Items == 0)
    return invalid("kernel::ext_oneapi_get_info", "a work-group cannot be empty; give it a size");
  const Result<SharedKernel> Code = loadForQuery(Owner, Kernel, Dev);
  if (Code.failed())
    return Code.status();
  const falx_device_facts &Limits = Dev.facts();
  if (Items > std::min((*Code)->MaxGroupSize, Limits.max_group_size) ||
      std::max(LocalBytes, LocalBytes + (*Code)->Facts.StaticLocalBytes) >
          Limits.local_memory_bytes)
    return std::uint64_t{0};
  return Dev.backend().residentGroups(Dev.id(), **Code, Items, LocalBytes);
}

Result<std::uint64_t> query(const Bundle &Owner, const KernelIdentity &Kernel, Device &Dev,
                            falx_kernel_query Question) {
  const Result<SharedKernel> Code = loadForQuery(Owner, Kernel, Dev);
  if (Code.failed())
    return Code.status();
  const format::KernelFacts &Facts = (*Code)->Facts;
  const std::uint32_t MaxItems = std::min((*Code)->MaxGroupSize, Dev.facts().max_group_size);
  const std::uint32_t Lanes = std::max(Facts.SubGroupSize, 1u);
  const auto SubGroups = [&](std::uint32_t Items) { return (Items + Lanes - 1) / Lanes; };
  const auto &Required = Kernel.Traits.GroupSize;

  switch (Question) {
  case FALX_KERNEL_MAX_GROUP_SIZE:
    return MaxItems;
  case FALX_KERNEL_PREFERRED_MULTIPLE:
    return std::min(Lanes, MaxItems);
  case FALX_KERNEL_MAX_SUB_GROUPS:
    return SubGroups(MaxItems);
  case FALX_KERNEL_SUB_GROUP_SIZE:
    return Lanes;
  case FALX_KERNEL_PRIVATE_BYTES:
    return Facts.PrivateBytes;
  case FALX_KERNEL_REQUIRED_SUB_GROUPS:
    return Kernel.Traits.SubGroupSize ? SubGroups(Required[0] * Required[1] * Required[2]) : 0;
  case FALX_KERNEL_REQUIRED_SUB_GROUP_SIZE:
    return Kernel.Traits.SubGroupSize;
  case FALX_KERNEL_REQUIRED_GROUP_SIZE_0:
  case FALX_KERNEL_REQUIRED_GROUP_SIZE_1:
  case FALX_KERNEL_REQUIRED_GROUP_SIZE_2:
    return Kernel.requiredGroupSize(Question - FALX_KERNEL_REQUIRED_GROUP_SIZE_0);
  }
  return invalid("kernel::get_info", "the query is unknown; install a newer Falx runtime");
}

} // namespace

falx_error *falx_bundle_exists(const falx_bundle_request *Request, int *Answer) {
  const RuntimeCall Call;
  if (Call.isRefused())
    return toError(Call.refusal());
  const Result<DeviceList> Devices = checkDevices("has_kernel_bundle", *Request);
  if (Devices.failed())
    return toError(Devices.status());
  const Result<Bundle::Contents> Parts = collect(*Request, *Devices);
  *Answer = !checkState(*Devices, Request->state).failed() && !Parts.failed() &&
            !(Request->all_kernels && Parts->Kernels.empty());
  return nullptr;
}

falx_error *falx_bundle_create(const falx_bundle_request *Request, falx_bundle **Out) {
  const RuntimeCall Call;
  if (Call.isRefused())
    return toError(Call.refusal());
  const Result<DeviceList> Devices = checkDevices("get_kernel_bundle", *Request);
  if (Devices.failed())
    return toError(Devices.status());
  Result<Bundle::Contents> Parts = collect(*Request, *Devices);
  if (Parts.failed())
    return toError(Parts.status());
  if (const Status Offered = checkState(*Devices, Request->state); Offered.failed())
    return toError(Offered);
  return handOut(makeBundle(unwrap(Request->context), *Devices, std::move(*Parts)),
                 Request->state == FALX_BUNDLE_EXECUTABLE && !Request->all_kernels, Out);
}

void falx_bundle_select(falx_bundle *Whole, const falx_kernel_id *const *Kernels, size_t Count,
                        falx_bundle **Part) {
  const RuntimeCall Call;
  Call.abortIfRefused();
  const Bundle &From = unwrap(Whole);
  Bundle::Contents Parts = From.contents();
  const std::set<const KernelIdentity *> Kept(Kernels, Kernels + Count);
  std::erase_if(Parts.Kernels, [&](const auto &Each) { return !Kept.contains(Each.first); });
  const DeviceList Devices(From.devices().begin(), From.devices().end());
  *Part = makeBundle(From.context(), Devices, std::move(Parts)).take();
}

falx_error *falx_bundle_join(falx_bundle *const *Bundles, size_t Count, falx_bundle **Joined) {
  const RuntimeCall Call;
  if (Call.isRefused())
    return toError(Call.refusal());
  Result<Bundle::Contents> Parts = merge("join", {Bundles, Count});
  if (Parts.failed())
    return toError(Parts.status());
  const Bundle &First = unwrap(Bundles[0]);
  for (falx_bundle *Each : BundleList(Bundles, Count))
    if (!First.hasSameDevices(unwrap(Each)))
      return toError(invalid("join", "the bundles have different devices; get them for the same"));
  const DeviceList Devices(First.devices().begin(), First.devices().end());
  return handOut(makeBundle(First.context(), Devices, std::move(*Parts)), false, Joined);
}

falx_error *falx_bundle_advance(falx_bundle *const *Bundles, size_t Count,
                                falx_device *const *Given, size_t DeviceCount, int CommonDevices,
                                falx_bundle_state State, falx_bundle **Out) {
  const RuntimeCall Call;
  if (Call.isRefused())
    return toError(Call.refusal());
  const char *Operation = State == FALX_BUNDLE_OBJECT ? "compile" : "link or build";
  Result<Bundle::Contents> Parts = merge(Operation, {Bundles, Count});
  if (Parts.failed())
    return toError(Parts.status());
  Result<DeviceList> Devices =
      CommonDevices ? commonDevices({Bundles, Count}) : DeviceList(Given, Given + DeviceCount);
  for (falx_bundle *Each : BundleList(Bundles, Count)) {
    Devices = checkDevices(Operation, *Devices, unwrap(Each).devices(), "the bundle");
    if (Devices.failed())
      return toError(Devices.status());
  }
  std::erase_if(Parts->Kernels,
                [&](const auto &Each) { return !runsOnAny(*Each.first, *Devices); });
  return handOut(makeBundle(unwrap(Bundles[0]).context(), *Devices, std::move(*Parts)),
                 State == FALX_BUNDLE_EXECUTABLE, Out);
}

falx_context *falx_bundle_context(const falx_bundle *Handle) { return &unwrap(Handle).context(); }

falx_device *const *falx_bundle_devices(const falx_bundle *Handle, size_t *Count) {
  *Count = unwrap(Handle).devices().size();
  return unwrap(Handle).devices().data();
}

const falx_kernel_id *const *falx_bundle_kernels(const falx_bundle *Handle, size_t *Count) {
  *Count = unwrap(Handle).kernels().size();
  return unwrap(Handle).kernels().data();
}

int falx_bundle_has_kernel(const falx_bundle *Handle, const falx_kernel_id *Kernel) {
  return unwrap(Handle).contains(*Kernel);
}

int falx_bundle_equal(const falx_bundle *One, const falx_bundle *Other) {
  const Bundle &A = unwrap(One), &B = unwrap(Other);
  return &A.context() == &B.context() && A.hasSameDevices(B) &&
         std::equal(A.kernels().begin(), A.kernels().end(), B.kernels().begin(), B.kernels().end());
}

int falx_bundle_uses_constant(const falx_bundle *Handle, const char *Name) {
  const RuntimeCall Call;
  Call.abortIfRefused();
  return unwrap(Handle).readsConstant(Name ? Name : "");
}

void falx_bundle_set_constant(falx_bundle *Handle, const falx_constant *Given) {
  const RuntimeCall Call;
  Call.abortIfRefused();
  unwrap(Handle).setConstant(*Given);
}

void falx_bundle_get_constant(const falx_bundle *Handle, const char *Name, void *Value,
                              size_t Size) {
  const RuntimeCall Call;
  Call.abortIfRefused();
  const Bundle::SharedConstants Values = unwrap(Handle).constants();
  if (const auto Found = Values->find(Name); Found != Values->end())
    std::memcpy(Value, Found->second.data(), std::min(Size, Found->second.size()));
}

falx_error *falx_bundle_query(falx_bundle *Handle, const falx_kernel_id *Kernel, falx_device *Dev,
                              falx_kernel_query Question, uint64_t *Answer) {
  const RuntimeCall Call;
  if (Call.isRefused())
    return toError(Call.refusal());
  const Result<std::uint64_t> Found = query(unwrap(Handle), *Kernel, unwrap(Dev), Question);
  if (!Found.failed())
    *Answer = *Found;
  return toError(Found.status());
}

falx_error *falx_bundle_resident_groups(falx_bundle *Handle, const falx_kernel_id *Kernel,
                                        falx_device *Dev, uint64_t Items, uint64_t LocalBytes,
                                        uint64_t *Answer) {
  const RuntimeCall Call;
  if (Call.isRefused())
    return toError(Call.refusal());
  const Result<std::uint64_t> Found =
      residentGroups(unwrap(Handle), *Kernel, unwrap(Dev), Items, LocalBytes);
  if (!Found.failed())
    *Answer = *Found;
  return toError(Found.status());
}
