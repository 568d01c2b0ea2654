#include "unittests/fake-hip/Machine.h"

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <mutex>
#include <random>
#include <sstream>
#include <string_view>
#include <unistd.h>
#include <utility>

namespace fake_hip {
namespace {

constinit std::mutex Mutex;
constinit thread_local bool IsServing = false, MayBlock = true;
const pid_t Process = ::getpid();

Settings fromEnvironment() {
  Settings Chosen;
  if (const char *Targets = std::getenv("FAKE_HIP_GPUS")) {
    Chosen.Gpus.clear();
    std::istringstream List(Targets);
    for (std::string Target; std::getline(List, Target, ',');)
      Chosen.Gpus.push_back({Target});
  }
  return Chosen;
}

/// Null after the library's static destructors, which is when real HIP is torn down.
Machine *Instance = new Machine(fromEnvironment());

const struct Teardown {
  ~Teardown() {
    // A forked child has no thread to join.
    if (::getpid() == Process)
      delete std::exchange(Instance, nullptr);
  }
} AtExit;

[[noreturn]] void abortWith(const std::string &Message) {
  std::fprintf(stderr, "fake HIP: %s\n", Message.c_str());
  std::abort();
}

bool isDueToFail(Machine &M, const char *Name) {
  if (!M.Failed.empty())
    return M.Planned->IsFatal;
  if (!M.Planned || (!M.Planned->Function.empty() && M.Planned->Function != Name) ||
      M.Planned->Skipped-- != 0)
    return false;
  M.Failed = Name;
  return true;
}

Code run(Machine &M, const char *Name, Service Body, Effect Kind) {
  ++M.Calls[Name];
  M.IsFailing = false;
  if (!isDueToFail(M, Name)) {
    const Code Outcome = Body(M);
    // How often a caller polls is a matter of chance, so it does not bring a failure nearer.
    if (Outcome == NotReady && M.Planned && M.Planned->Function.empty() && M.Failed.empty())
      ++M.Planned->Skipped;
    return Outcome;
  }
  // A wait or a query fails only once the work is over, for better or worse.
  if (!M.IsPaused)
    M.drainDevice(std::nullopt);
  M.IsFailing = true;
  if (Kind == Effect::Releases)
    Body(M);
  if (M.Planned->IsFatal)
    return IllegalAddress;
  return std::string_view(Name).find("Malloc") == std::string_view::npos ? Unknown : OutOfMemory;
}

} // namespace

Machine::Machine(Settings Given)
    : Chosen(std::move(Given)),
      Hardware([this](const std::stop_token &Stop) { runStreams(Stop); }) {}

Machine::~Machine() {
  Hardware = {};
  for (const auto &Each : Allocations)
    std::free(const_cast<std::byte *>(Each.first));
}

int Machine::useCurrentDevice() { return *Used.insert(currentDevice()).first; }

const Gpu &Machine::gpu(int Device) const {
  require(Device >= 0 && Device < std::ssize(Chosen.Gpus), "there is no such device");
  return Chosen.Gpus[Device];
}

std::chrono::nanoseconds Machine::now() const {
  return Chosen.KernelTime ? Skew : Skew + std::chrono::steady_clock::now().time_since_epoch();
}

void Machine::add(Stream &To, Step Work) {
  if (To.Capture) {
    To.Capture->Steps.push_back(std::move(Work));
    void *const Node = reinterpret_cast<void *>(To.Capture->Steps.size());
    return To.Capture->Dependencies.push_back(std::exchange(To.Capture->Tail, {Node}));
  }
  To.Pending.push_back(std::move(Work));
  ++To.Added;
  wake();
}

void Machine::waitUntil(const std::function<bool()> &Holds) {
  require(MayBlock, "this call waits for the device");
  Changed.wait(Mutex, Holds);
}

void Machine::drain(std::shared_ptr<Stream> Busy) {
  waitUntil([&, Wanted = Busy->Added] { return Busy->Done >= Wanted; });
}

void Machine::drainDevice(std::optional<int> Device) {
  for (const auto &[Handle, Each] : std::map(Streams.all()))
    if (!Device || Each->Device == Device)
      drain(Each);
}

void Machine::complain(const std::string &Message) const {
  if (!Chosen.Complain)
    abortWith(Message);
  Chosen.Complain(Message);
}

std::vector<Stream *> Machine::readyStreams() const {
  std::vector<Stream *> Ready;
  for (const auto &[Handle, Each] : Streams.all())
    if (!IsPaused && !Each->Pending.empty() &&
        (!Each->Pending.front().IsReady || Each->Pending.front().IsReady()))
      Ready.push_back(Each.get());
  return Ready;
}

void Machine::runStreams(const std::stop_token &Stop) {
  std::mt19937 Random(Chosen.Seed);
  std::unique_lock Lock(Mutex);
  while (Changed.wait(Lock, Stop, [&] { return !readyStreams().empty(); })) {
    if (Random() % 4 == 0) {
      Lock.unlock();
      std::this_thread::sleep_for(std::chrono::microseconds(Random() % 100));
      Lock.lock();
    }
    const std::vector<Stream *> Ready = readyStreams();
    if (Ready.empty())
      continue;
    Stream &Next = *Ready[Random() % Ready.size()];
    try {
      Next.Pending.front().Run();
    } catch (const std::logic_error &Broken) {
      complain(std::string("when a stream reached its work: ") + Broken.what());
    }
    Next.Pending.pop_front();
    ++Next.Done;
    wake();
  }
}

int serve(const char *Name, Service Body, Effect Kind) {
  if (::getpid() != Process)
    abortWith(std::string(Name) + " was called in a forked child, where HIP hangs");
  const std::lock_guard Lock(Mutex);
  IsServing = true;
  if (!Instance)
    abortWith(std::string(Name) + " was called after HIP's static destructors");
  Code Outcome = InvalidValue;
  try {
    Outcome = run(*Instance, Name, Body, Kind);
  } catch (const std::logic_error &Broken) {
    Instance->complain(std::string(Name) + ": " + Broken.what());
  }
  // Before HIP 7 the next call replaces a failure.
  if (Instance->version() < 7'00'00000 || (Outcome != Success && Outcome != NotReady))
    Instance->LastError[std::this_thread::get_id()] = Outcome;
  IsServing = false;
  return Outcome;
}

HIP_API int hipGetLastError() {
  const std::lock_guard Lock(Mutex);
  return std::exchange(Instance->LastError[std::this_thread::get_id()], Success);
}

Machine &runningMachine() { return *Instance; }

void reset(Settings Chosen) {
  delete Instance;
  Instance = new Machine(std::move(Chosen));
}

const char *libraryPath() {
  Dl_info Found{};
  ::dladdr(&AtExit, &Found);
  return Found.dli_fname;
}

Counts takeCalls() {
  const std::lock_guard Lock(Mutex);
  return std::exchange(Instance->Calls, {});
}

Counts liveObjects() {
  const std::lock_guard Lock(Mutex);
  Counts Live = {{"allocations", Instance->Allocations.size()},
                 {"streams", Instance->Streams.all().size()},
                 {"events", Instance->Events.all().size()},
                 {"modules", Instance->Modules.all().size()},
                 {"graphs", Instance->Graphs.all().size()}};
  std::erase_if(Live, [](const auto &Each) { return Each.second == 0; });
  return Live;
}

std::set<int> usedDevices() {
  const std::lock_guard Lock(Mutex);
  return Instance->Used;
}

bool isServing() { return IsServing; }

void setPaused(bool Paused) {
  const std::lock_guard Lock(Mutex);
  Instance->IsPaused = Paused;
  Instance->wake();
}

void forbidBlocking(bool IsForbidden) { MayBlock = !IsForbidden; }

void advanceClock(std::chrono::nanoseconds Time) {
  const std::lock_guard Lock(Mutex);
  Instance->Skew += Time;
}

void failCall(Failure Planned) {
  const std::lock_guard Lock(Mutex);
  Instance->Planned = std::move(Planned);
  Instance->Failed.clear();
}

std::string failedCall() {
  const std::lock_guard Lock(Mutex);
  return Instance->Failed;
}

} // namespace fake_hip
