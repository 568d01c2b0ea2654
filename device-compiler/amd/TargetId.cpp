#include "device-compiler/amd/TargetId.h"

#include "device-compiler/Diagnostics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;

namespace falx::compiler::amd {
namespace {

bool hasFeature(StringRef Processor, unsigned Feature) {
  return AMDGPU::getArchAttrAMDGCN(AMDGPU::parseArchAMDGCN(Processor)) & Feature;
}

} // namespace

SmallVector<StringRef> processors() {
  SmallVector<StringRef> Names;
  AMDGPU::fillValidArchListAMDGCN(Names);
  erase_if(Names, [](StringRef Name) {
    return !Name.starts_with("gfx") || Name.ends_with("generic") ||
           AMDGPU::getIsaVersion(Name).Major < 8;
  });
  return Names;
}

Expected<TargetId> TargetId::parse(StringRef Name) {
  const auto [Processor, Modes] = Name.split(':');
  if (!is_contained(processors(), Processor))
    return failure("this version of Falx does not know the AMD GPU '" + Processor + "'");
  TargetId Id{Processor.str(), {}};
  if (Name == Processor)
    return Id;
  for (StringRef Mode : split(Modes, ':')) {
    const bool IsOn = Mode.consume_back("+");
    if ((!IsOn && !Mode.consume_back("-")) || (Mode != "xnack" && Mode != "sramecc") ||
        !Id.Modes.emplace(Mode, IsOn).second)
      return failure("'" + Name + "' is not a target ID; after the processor write each of " +
                     "sramecc and xnack at most once, as in 'gfx90a:sramecc+:xnack-'");
    if (!hasFeature(Processor, Mode == "xnack" ? AMDGPU::FEATURE_XNACK : AMDGPU::FEATURE_SRAMECC))
      return failure(Processor + " has no " + Mode + " mode; remove it from '" + Name + "'");
  }
  return Id;
}

std::string TargetId::name() const {
  std::string Name = Processor;
  for (const auto &[Mode, IsOn] : Modes)
    Name += ':' + Mode + (IsOn ? '+' : '-');
  return Name;
}

std::string TargetId::features() const {
  std::string Features;
  for (const auto &[Mode, IsOn] : Modes)
    Features += (IsOn ? '+' : '-') + Mode + ',';
  return Features;
}

unsigned TargetId::generation() const { return AMDGPU::getIsaVersion(Processor).Major; }

bool TargetId::hasWaveSize(unsigned Size) const {
  if (Size == 32)
    return hasFeature(Processor, AMDGPU::FEATURE_WAVE32);
  return Size == 64 && !StringRef(Processor).starts_with("gfx125");
}

} // namespace falx::compiler::amd
