#include "device-compiler/library/Embedded.h"

namespace falx::compiler::library {
namespace {

template <std::size_t Size> std::string_view view(const unsigned char (&Bytes)[Size]) {
  return {reinterpret_cast<const char *>(Bytes), Size};
}

alignas(4) const unsigned char CommonBytes[] = {
#embed "common.bc"
};

alignas(4) const unsigned char CpuBytes[] = {
#embed "cpu.bc"
};

alignas(4) const unsigned char AmdBytes[] = {
#embed "amd.bc"
};

alignas(4) const unsigned char NvidiaBytes[] = {
#embed "nvidia.bc"
};

alignas(4) const unsigned char LibmBytes[] = {
#embed "libm.bc"
};

} // namespace

const std::string_view Common = view(CommonBytes);
const std::string_view Cpu = view(CpuBytes);
const std::string_view Amd = view(AmdBytes);
const std::string_view Nvidia = view(NvidiaBytes);
const std::string_view Libm = view(LibmBytes);

} // namespace falx::compiler::library
