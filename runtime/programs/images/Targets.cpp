#include "runtime/programs/images/Targets.h"

#include "runtime/support/Text.h"

#include <charconv>

namespace falx {
namespace {

/// Code that asks more of the device makes better use of it.
std::optional<unsigned> rankNeeds(std::string_view Needed, std::string_view Offered,
                                  char Separator) {
  const auto Needs = splitList(Needed, Separator);
  for (const std::string_view Need : Needs)
    if (!listContains(Offered, Separator, Need))
      return std::nullopt;
  return Needs.size();
}

/// PTX also runs on later GPUs, unless a suffix ties it to its own, as in "sm_90a".
std::optional<unsigned> rankPtx(std::string_view Built, std::string_view Present) {
  const auto Generation = [](std::string_view Arch) {
    unsigned Number = 0;
    if (Arch.starts_with("sm_"))
      std::from_chars(Arch.data() + 3, Arch.data() + Arch.size(), Number);
    return Number;
  };
  const unsigned Needed = Generation(Built), Offered = Generation(Present);
  if (Needed == 0)
    return std::nullopt;
  const bool Tied = Built.back() < '0' || Built.back() > '9';
  if (Tied ? Needed != Offered : Needed > Offered)
    return std::nullopt;
  return 2 * Needed + Tied;
}

} // namespace

std::optional<unsigned> rankImage(const ImageView &Candidate, const CodeTarget &Target) {
  if (Candidate.Triple != Target.Triple)
    return std::nullopt;
  if (Target.Triple == format::CpuTriple)
    return rankNeeds(Candidate.Features, Target.Features, ',');
  if (Target.Triple == format::NvidiaTriple)
    return rankPtx(Candidate.Arch, Target.Arch);
  if (Target.NewestCodeObject != 0 && Target.NewestCodeObject < format::CodeObjectVersion)
    return std::nullopt;
  // The processor, and every mode that a target ID states, must be the device's.
  if (Candidate.Arch.substr(0, Candidate.Arch.find(':')) !=
      Target.Arch.substr(0, Target.Arch.find(':')))
    return std::nullopt;
  return rankNeeds(Candidate.Arch, Target.Arch, ':');
}

std::optional<unsigned> rankKernelIr(const ImageView &Candidate, const CodeTarget *Target) {
  if (Candidate.Triple != format::KernelIrTriple)
    return std::nullopt;
  if (!Target)
    return Candidate.Arch.empty();
  if (Candidate.Arch.empty())
    return 0;
  ImageView AsCode = Candidate;
  AsCode.Triple = Candidate.Arch.starts_with("sm_") ? format::NvidiaTriple : format::AmdTriple;
  return rankImage(AsCode, *Target);
}

} // namespace falx
