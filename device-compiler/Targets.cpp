// The names that --offload-arch accepts.
#include "device-compiler/Compiler.h"
#include "device-compiler/Diagnostics.h"
#include "device-compiler/amd/TargetId.h"
#include "device-compiler/nvidia/Architectures.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;

namespace falx::compiler {
namespace {

bool isCpu(StringRef Name) { return X86::parseArchX86(Name, /*Only64Bit=*/true) != X86::CK_None; }

Error unknownTarget(StringRef Name) {
  SmallVector<StringRef> Nvidia;
  for (const nvidia::Architecture &Known : nvidia::Architectures)
    Nvidia.push_back(Known.Name);
  return failure("unknown target '" + Name + "'; the known ones are\n  AMD: " +
                 join(amd::processors(), ", ") + "\n  NVIDIA: " + join(Nvidia, ", ") +
                 "\n  CPU: native, x86-64, x86-64-v2, x86-64-v3, x86-64-v4, and the other names "
                 "that -march takes");
}

} // namespace

Expected<Target> parseTarget(StringRef Name) {
  if (Name == "native")
    Name = isCpu(sys::getHostCPUName()) ? sys::getHostCPUName() : "x86-64";
  if (isCpu(Name))
    return Target{std::string(format::CpuTriple), Name.str()};
  if (any_of(nvidia::Architectures, [&](const auto &Known) { return Known.Name == Name; }))
    return Target{std::string(format::NvidiaTriple), Name.str()};
  if (!is_contained(amd::processors(), Name.split(':').first))
    return unknownTarget(Name);
  Expected<amd::TargetId> Id = amd::TargetId::parse(Name);
  if (!Id)
    return Id.takeError();
  return Target{std::string(format::AmdTriple), Id->name()};
}

} // namespace falx::compiler
