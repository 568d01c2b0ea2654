#include "runtime/support/RuntimeCall.h"

#include "runtime/support/Warning.h"

#include <cstdlib>

#include <pthread.h>

namespace falx {

RuntimeCall::Record &RuntimeCall::claimRecord() {
  struct ReleaseAtThreadExit {
    ~ReleaseAtThreadExit() { std::exchange(OwnRecord, nullptr)->IsTaken = false; }
  };
  thread_local const ReleaseAtThreadExit Releaser;

  for (Record *Each = AllRecords; Each; Each = Each->Next)
    if (!Each->IsTaken.exchange(true))
      return *(OwnRecord = Each);
  OwnRecord = new Record{.Next = AllRecords};
  while (!AllRecords.compare_exchange_weak(OwnRecord->Next, OwnRecord)) {
  }
  return *OwnRecord;
}

void RuntimeCall::watchForks() {
  ::pthread_atfork(nullptr, nullptr, [] {
    for (const Record *Each = AllRecords; Each; Each = Each->Next)
      if (Each != OwnRecord && Each->Depth != 0)
        refuseAll();
  });
}

Status RuntimeCall::refusal() {
  return {
      FALX_ERRC_RUNTIME,
      "cannot use SYCL in this process: it was forked after a GPU had been used, while commands "
      "were unfinished, or while another thread was in a SYCL call. Fork before using SYCL, or "
      "call exec in the child. On the CPU it is enough to wait for every queue first."};
}

void RuntimeCall::abortIfRefused() {
  if (!isRefused())
    return;
  printWarning(refusal().message());
  std::abort();
}

} // namespace falx
