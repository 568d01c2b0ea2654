#include "device-compiler/library/Embedded.h"

namespace falx::compiler::library {
namespace {

template <std::size_t Size> std::string_view view(const unsigned char (&Bytes)[Size]) {
  return {reinterpret_cast<const char *>(Bytes), Size};
}

alignas(4) const unsigned char CommonBytes[] = {
#embed "common.bc"
};

} // namespace

const std::string_view Common = view(CommonBytes);

} // namespace falx::compiler::library
