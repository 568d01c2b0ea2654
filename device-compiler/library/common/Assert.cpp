// What the C library's assert macro calls.

#include "device-compiler/library/common/Counter.h"
#include "format/Log.h"

#include <sycl/detail/device_builtins.hpp>

using namespace falx::format;
using namespace sycl::detail;

namespace {

/// `To` is zeroed. Every assertion inlines this, so it is kept small.
void copyText(char *To, const char *From) {
#pragma nounroll
  for (unsigned I = 0; I + 1 < FailedAssertion::TextBytes && From[I]; ++I)
    To[I] = From[I];
}

} // namespace

extern "C" [[noreturn]] void __assert_fail(const char *Condition, const char *File, unsigned Line,
                                           const char *Function) {
  auto *Log = static_cast<LogHeader *>(__falx_log());
  if (addToCounter(Log->Failures, 1) == 0) {
    FailedAssertion &Report = Log->Assertion;
    Report.Line = Line;
#pragma unroll
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      Report.Id[Axis] = __falx_global_id(Axis) + __falx_global_offset(Axis);
      Report.Extent[Axis] = __falx_global_size(Axis);
    }
    copyText(Report.Text[FailedAssertion::File], File);
    copyText(Report.Text[FailedAssertion::Function], Function);
    copyText(Report.Text[FailedAssertion::Condition], Condition);
    __atomic_store_n(&Report.IsReady, 1, __ATOMIC_RELEASE);
  }
  __falx_exit();
}
