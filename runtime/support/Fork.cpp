#include "runtime/support/Fork.h"

#include <mutex>
#include <pthread.h>
#include <ranges>
#include <vector>

namespace falx {
namespace {

struct Registry {
  /// Held from before a fork until after it.
  std::mutex Lock;
  /// Oldest first.
  std::vector<const ForkHooks::Functions *> Live;
};

Registry &registry();

void beforeFork() {
  registry().Lock.lock();
  for (const ForkHooks::Functions *Each : std::views::reverse(registry().Live))
    if (Each->Before)
      Each->Before();
}

template <auto Hook> void afterFork() {
  for (const ForkHooks::Functions *Each : registry().Live)
    if (Each->*Hook)
      (Each->*Hook)();
  registry().Lock.unlock();
}

/// Never destroyed, since a static destructor may fork.
Registry &registry() {
  static Registry *const Only = [] {
    ::pthread_atfork(beforeFork, afterFork<&ForkHooks::Functions::InParent>,
                     afterFork<&ForkHooks::Functions::InChild>);
    return new Registry;
  }();
  return *Only;
}

} // namespace

ForkHooks::ForkHooks(Functions Given) : Hooks(std::move(Given)) {
  const std::lock_guard Guard(registry().Lock);
  registry().Live.push_back(&Hooks);
}

ForkHooks::~ForkHooks() {
  const std::lock_guard Guard(registry().Lock);
  std::erase(registry().Live, &Hooks);
}

} // namespace falx
