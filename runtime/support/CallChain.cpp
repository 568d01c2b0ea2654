#include "runtime/support/CallChain.h"

#include <cstdio>

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

namespace falx {

CallChain CallChain::capture() {
  CallChain Chain;
  Chain.Count = ::backtrace(Chain.Frames.data(), Chain.Frames.size());
  return Chain;
}

std::string CallChain::command() const {
  std::string Text;
  const link_map *Nearest = nullptr;
  for (int Index = OwnFrames; Index < Count; ++Index) {
    Dl_info File;
    link_map *Module = nullptr;
    if (::dladdr1(Frames[Index], &File, reinterpret_cast<void **>(&Module), RTLD_DL_LINKMAP) == 0)
      break;
    if (!Nearest) {
      Nearest = Module;
      Text = std::string("addr2line -Cfipe '") + File.dli_fname + "'";
    }
    if (Module != Nearest)
      break;
    // One byte back is still within the call.
    char Offset[24];
    std::snprintf(Offset, sizeof Offset, " %#zx",
                  reinterpret_cast<std::size_t>(Frames[Index]) - 1 - Module->l_addr);
    Text += Offset;
  }
  return Text;
}

} // namespace falx
