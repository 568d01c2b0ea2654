#include "runtime/devices/DeviceFilter.h"

#include <algorithm>
#include <charconv>

namespace falx {

static constexpr std::string_view BackendNames[] = {"cpu", "hip", "cuda", "offload"};
static constexpr unsigned CpuBackends = 1U << FALX_BACKEND_CPU;
static constexpr unsigned AllBackends = (1U << std::size(BackendNames)) - 1;

std::string_view backendName(falx_backend Kind) { return BackendNames[Kind]; }

/// Removes and returns what comes before the first `Separator`, or else everything.
static std::string_view takeField(std::string_view &Text, char Separator) {
  const std::string_view Field = Text.substr(0, Text.find(Separator));
  Text.remove_prefix(std::min(Text.size(), Field.size() + 1));
  return Field;
}

static std::string lowerCase(std::string_view Text) {
  std::string Lower(Text);
  for (char &Letter : Lower)
    if (Letter >= 'A' && Letter <= 'Z')
      Letter += 'a' - 'A';
  return Lower;
}

static std::optional<DeviceId> parseIndex(std::string_view Text) {
  DeviceId Index = 0;
  const auto [End, Error] = std::from_chars(Text.begin(), Text.end(), Index);
  return Error == std::errc() && End == Text.end() ? std::optional(Index) : std::nullopt;
}

static std::optional<unsigned> parseBackend(std::string_view Name) {
  const auto *Found = std::ranges::find(BackendNames, Name);
  if (Found == std::end(BackendNames))
    return std::nullopt;
  return 1U << (Found - BackendNames);
}

/// The CPU device stands in for DPC++'s two, so that a script that picks either still works.
static std::optional<unsigned> parseOneApiBackend(std::string_view Name) {
  if (Name == "*")
    return AllBackends;
  if (Name == "opencl" || Name == "native_cpu")
    return CpuBackends;
  if (Name == "level_zero")
    return 0;
  return parseBackend(Name);
}

Result<DeviceFilter> DeviceFilter::parseFalxDevice(std::string_view Value) {
  DeviceFilter Filter;
  if (Value.empty())
    return Filter;
  Filter.Setting = "FALX_DEVICE=" + std::string(Value);
  const std::string Lower = lowerCase(Value);
  std::string_view Rest = Lower;
  const std::optional<unsigned> Backends = parseBackend(takeField(Rest, ':'));
  const std::optional<DeviceId> Device = parseIndex(Rest);
  if (!Backends || (!Device && Value.find(':') != Value.npos))
    return Status(FALX_ERRC_INVALID,
                  Filter.Setting + " is not valid. Use hip, cuda, offload or cpu, with or without "
                                   "the number of a device, as in hip:1.");
  Filter.Terms.push_back({*Backends, Device, /*NamesBackend=*/true});
  return Filter;
}

bool DeviceFilter::addOneApiTerm(std::string_view Text) {
  const bool Discards = Text.starts_with('!');
  Text.remove_prefix(Discards);
  const std::string_view Name = takeField(Text, ':');
  const std::optional<unsigned> Backends = parseOneApiBackend(Name);
  if (!Backends || Text.empty())
    return false;
  while (!Text.empty()) {
    const std::string_view Devices = takeField(Text, ',');
    Term Next{*Backends, parseIndex(Devices), Name != "*", Discards};
    if (Devices == "cpu")
      Next.Backends &= CpuBackends;
    else if (Devices == "gpu")
      Next.Backends &= ~CpuBackends;
    else if (Devices == "fpga")
      Next.Backends = 0;
    else if (Devices != "*" && !Next.Device)
      return false;
    Terms.push_back(Next);
  }
  return true;
}

Result<DeviceFilter> DeviceFilter::parseOneApiSelector(std::string_view Value) {
  DeviceFilter Filter;
  if (Value.empty())
    return Filter;
  Filter.Setting = "ONEAPI_DEVICE_SELECTOR=" + std::string(Value);
  const std::string Lower = lowerCase(Value);
  for (std::string_view Rest = Lower; !Rest.empty();) {
    const std::string_view Text = takeField(Rest, ';');
    if (!Filter.addOneApiTerm(Text))
      return Status(FALX_ERRC_INVALID,
                    Filter.Setting + " is not valid at '" + std::string(Text) +
                        "'. A term is a back end (hip, cuda, offload, opencl, native_cpu, "
                        "level_zero or *), a colon, and devices (cpu, gpu, fpga, numbers or *), "
                        "as in hip:0,1.");
  }
  return Filter;
}

bool DeviceFilter::names(falx_backend Kind) const {
  return std::ranges::any_of(Terms, [&](const Term &Each) {
    return Each.covers(Kind) && Each.NamesBackend && !Each.Discards;
  });
}

bool DeviceFilter::mayAllow(falx_backend Kind) const {
  // No term gives this number, so it stands for all the devices that none picks out.
  constexpr DeviceId Unnamed = ~DeviceId{0};
  return allows(Kind, Unnamed) || std::ranges::any_of(Terms, [&](const Term &Each) {
           return Each.Device && allows(Kind, *Each.Device);
         });
}

bool DeviceFilter::allows(falx_backend Kind, DeviceId Device) const {
  bool Accepted = std::ranges::all_of(Terms, &Term::Discards);
  for (const Term &Each : Terms) {
    if (!Each.covers(Kind) || Each.Device.value_or(Device) != Device)
      continue;
    if (Each.Discards)
      return false;
    Accepted = true;
  }
  return Accepted;
}

} // namespace falx
