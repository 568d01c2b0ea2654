#include "runtime/backends/gpu/Copier.h"

#include "runtime/backends/Common.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <system_error>
#include <thread>

namespace falx::gpu {

static constexpr std::size_t PieceBytes = 2 << 20;
/// A thread has at least this many pieces, to repay its start.
static constexpr std::size_t PiecesPerThread = 2;
static constexpr unsigned MinThreads = 2, MaxThreads = 8;

Copier::~Copier() {
  for (const std::unique_ptr<PinnedBuffer> &Each : PinnedBuffers.all()) {
    Driver.destroyEvent(Each->Event);
    if (Each->Memory)
      (void)Driver.deallocate(Device, FALX_USM_HOST, Each->Memory);
  }
}

Status Copier::add(Handle Stream, const Copy &Work) {
  if (Work.Rows == 1 && Work.Slices == 1)
    return isWorthStaging(Work) ? stage(Stream, Work)
                                : Driver.copy(Stream, Work.To, Work.From, Work.RowBytes);
  Status Outcome;
  for (std::size_t Slice = 0; Slice < Work.Slices && !Outcome.failed(); ++Slice)
    Outcome = Driver.copyRows(Stream, advanced(Work.To, Slice * Work.To.SlicePitch),
                              advanced(Work.From, Slice * Work.From.SlicePitch), Work.RowBytes,
                              Work.Rows);
  return Outcome;
}

bool Copier::isWorthStaging(const Copy &Work) {
  const auto IsPageableAndDevice = [&](const CopySide &First, const CopySide &Second) {
    return First.Kind == FALX_USM_UNKNOWN && Second.Kind == FALX_USM_DEVICE &&
           Driver.isPageable(Device, First.Address);
  };
  return Work.RowBytes >= MinThreads * PiecesPerThread * PieceBytes &&
         (IsPageableAndDevice(Work.To, Work.From) || IsPageableAndDevice(Work.From, Work.To));
}

Status Copier::stage(Handle Stream, const Copy &Work) {
  if (Status Reached = Driver.synchronize(Stream); Reached.failed())
    return Reached;
  std::atomic<std::size_t> Next = 0;
  const auto TakePieces = [&](Status &Outcome) {
    PinnedBuffer &Own = PinnedBuffers.take();
    for (std::size_t Offset;
         !Outcome.failed() && (Offset = Next.fetch_add(PieceBytes)) < Work.RowBytes;)
      Outcome = movePiece(Stream, Work, Offset, Own);
    // The buffer's next user must not find a piece still on its way.
    if (Outcome.failed())
      (void)Driver.synchronize(Stream);
    PinnedBuffers.give(Own);
  };

  const std::size_t Threads =
      std::min<std::size_t>(std::clamp(std::thread::hardware_concurrency(), MinThreads, MaxThreads),
                            Work.RowBytes / (PiecesPerThread * PieceBytes));
  Status Outcomes[MaxThreads];
  {
    std::jthread Helpers[MaxThreads];
    try {
      for (std::size_t Each = 1; Each < Threads; ++Each)
        Helpers[Each] = std::jthread(TakePieces, std::ref(Outcomes[Each]));
    } catch (const std::system_error &) {
      // The threads that did start take all the pieces.
    }
    TakePieces(Outcomes[0]);
  }
  const Status *Failure = std::ranges::find_if(Outcomes, &Status::failed);
  return Failure == std::end(Outcomes) ? Status::ok() : *Failure;
}

Status Copier::movePiece(Handle Stream, const Copy &Work, std::size_t Offset,
                         PinnedBuffer &Through) {
  if (!Through.Memory) {
    const Result<void *> Memory = Driver.allocate(Device, FALX_USM_HOST, PieceBytes);
    if (Memory.failed())
      return Memory.status();
    Through.Memory = *Memory;
  }
  const std::size_t Bytes = std::min(PieceBytes, Work.RowBytes - Offset);
  const CopySide To = advanced(Work.To, Offset), From = advanced(Work.From, Offset);
  const CopySide Pinned{Through.Memory, FALX_USM_HOST, Device};
  const bool IsUpload = To.Kind == FALX_USM_DEVICE;
  if (IsUpload)
    std::memcpy(Pinned.Address, From.Address, Bytes);
  Status Outcome = Driver.copy(Stream, IsUpload ? To : Pinned, IsUpload ? Pinned : From, Bytes);
  if (!Outcome.failed())
    Outcome = Driver.record(Stream, Through.Event, /*Timed=*/false);
  if (!Outcome.failed())
    Outcome = Driver.wait(Through.Event);
  if (!Outcome.failed() && !IsUpload)
    std::memcpy(To.Address, Pinned.Address, Bytes);
  return Outcome;
}

} // namespace falx::gpu
