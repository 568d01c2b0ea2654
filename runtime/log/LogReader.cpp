#include "runtime/log/LogReader.h"

#include <algorithm>
#include <atomic>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace falx {
namespace {

template <typename T> T observe(T &Shared) {
  return std::atomic_ref(Shared).load(std::memory_order_acquire);
}

void print(const std::string &Text) {
  if (Text.empty())
    return;
  std::fwrite(Text.data(), 1, Text.size(), stdout);
  std::fflush(stdout);
}

/// The id in SYCL's order, without the leading dimensions of size 1.
std::string describeItem(const format::FailedAssertion &Report) {
  std::string Text;
  for (int Axis = 2; Axis >= 0; --Axis)
    if (!Text.empty() || Axis == 0 || Report.Extent[Axis] > 1)
      Text += (Text.empty() ? "{" : ", ") + std::to_string(Report.Id[Axis]);
  return Text + "}";
}

[[noreturn]] void abortAfter(const format::FailedAssertion &Report) {
  using enum format::FailedAssertion::Part;
  const int Most = format::FailedAssertion::TextBytes;
  std::fprintf(stderr, "%.*s:%u: %.*s: work-item %s: Assertion `%.*s' failed.\n", Most,
               Report.Text[File], Report.Line, Most, Report.Text[Function],
               describeItem(Report).c_str(), Most, Report.Text[Condition]);
  std::abort();
}

} // namespace

LogReader::LogReader(void *Memory, std::size_t Bytes)
    : Header(static_cast<format::LogHeader *>(Memory)), Capacity(Bytes - sizeof(*Header)) {
  std::memset(Memory, 0, Bytes);
  Header->Capacity = Capacity;
}

bool LogReader::isUntouched() const {
  return observe(Header->Reserved) == 0 && observe(Header->Failures) == 0;
}

void LogReader::accept(const format::LogEntry &Entry, const LoggedValue &Value, std::string &Out) {
  const auto Position = Writers.try_emplace({Entry.Channel, Entry.Item}).first;
  Writer &From = Position->second;
  if (Value.Kind == FALX_LOG_FORMAT) {
    appendFormatted(Value.Text, From.Arguments, Out);
    Writers.erase(Position);
  } else if (Entry.Channel == FALX_LOG_PRINTF) {
    From.Arguments.push_back(Value);
  } else {
    From.Style.apply(Value, From.Text);
    if (Value.Kind == FALX_LOG_FLUSH || Value.Kind == FALX_LOG_ENDL) {
      Out += From.Text;
      From.Text.clear();
    }
  }
}

std::string LogReader::readEntries() {
  std::string Out;
  while (Consumed + sizeof(format::LogEntry) <= Capacity) {
    auto *Entry =
        reinterpret_cast<format::LogEntry *>(reinterpret_cast<char *>(Header + 1) + Consumed);
    const std::uint32_t Kind = observe(Entry->Kind);
    if (Kind == 0 || Kind > FALX_LOG_RESET)
      break;
    const std::uint64_t Room = Capacity - Consumed - sizeof(*Entry);
    const bool HasText = Kind == FALX_LOG_TEXT || Kind == FALX_LOG_FORMAT;
    const std::string_view Text(reinterpret_cast<const char *>(Entry + 1),
                                HasText ? std::min(Entry->Value, Room) : 0);
    accept(*Entry, {falx_log_kind(Kind), Entry->Value, Text}, Out);
    Consumed += format::logEntryBytes(Text.size());
  }
  return Out;
}

std::string LogReader::takeUnflushed() {
  std::string Out;
  for (const auto &[Key, From] : Writers)
    Out += From.Text;
  Writers.clear();
  return Out;
}

void LogReader::reportDropped() {
  const std::uint64_t Dropped = observe(Header->Dropped);
  if (Dropped == DropsReported)
    return;
  std::fprintf(stderr,
               "falx: kernels printed more than their log of %zu KiB holds, and %" PRIu64
               " values were dropped; print less between waits, or give the sycl::stream a "
               "larger totalBufferSize\n",
               bytes() / 1024, Dropped - DropsReported);
  DropsReported = Dropped;
}

void LogReader::printReady() {
  // Read first, so that all that the failing work-item printed is visible below.
  const bool HasFailed = observe(Header->Assertion.IsReady) != 0;
  print(readEntries());
  if (HasFailed)
    print(takeUnflushed());
  reportDropped();
  if (HasFailed)
    abortAfter(Header->Assertion);
}

void LogReader::finish() {
  printReady();
  print(takeUnflushed());
  std::memset(Header, 0, sizeof(*Header) + std::min(Header->Reserved, Capacity));
  Header->Capacity = Capacity;
  Consumed = DropsReported = 0;
}

} // namespace falx
