#include "runtime/trace/ProfilerRanges.h"

#include <dlfcn.h>

namespace falx {
namespace {

/// Each tool's newer library comes first.
constexpr struct {
  const char *Tool, *File;
} Libraries[] = {{"roctx", "librocprofiler-sdk-roctx.so"},
                 {"roctx", "libroctx64.so.4"},
                 {"nvtx", "libnvtx3interop.so.1"},
                 {"nvtx", "libnvToolsExt.so.1"}};

} // namespace

std::unique_ptr<ProfilerRanges> ProfilerRanges::open(const std::string &Tool,
                                                     const WarningHandler &Warn) {
  if (Tool.empty())
    return nullptr;
  std::string Tried;
  for (const auto &Each : Libraries) {
    if (Tool != Each.Tool)
      continue;
    Tried += (Tried.empty() ? "" : " or ") + std::string(Each.File);
    // It is never closed, since a profiler may have attached itself to it.
    void *const Opened = ::dlopen(Each.File, RTLD_LAZY);
    if (!Opened)
      continue;
    auto Made = std::make_unique<ProfilerRanges>();
    Made->Push = reinterpret_cast<decltype(Push)>(::dlsym(Opened, (Tool + "RangePushA").c_str()));
    Made->Pop = reinterpret_cast<decltype(Pop)>(::dlsym(Opened, (Tool + "RangePop").c_str()));
    if (Made->Push && Made->Pop)
      return Made;
  }
  Warn("FALX_RANGES=" + Tool + " is ignored: " +
       (Tried.empty() ? "set it to roctx or nvtx."
                      : "cannot load " + Tried + ". Put its folder on LD_LIBRARY_PATH."));
  return nullptr;
}

} // namespace falx
