// Lets an object put itself in order when the process forks.
#pragma once

#include <functional>

namespace falx {

/// As pthread_atfork, but only for as long as this object lives. Declare it after the members that
/// its functions use.
///
/// Hooks that were made later run their `Before` earlier, and their other two later. So a layer
/// takes its locks before the layers beneath it do, and finds those in order again in the child.
class ForkHooks {
public:
  /// Any may be empty. None may make or destroy a ForkHooks.
  struct Functions {
    std::function<void()> Before = {}, InParent = {}, InChild = {};
  };

  explicit ForkHooks(Functions Given);
  ForkHooks(const ForkHooks &) = delete;
  ~ForkHooks();

private:
  const Functions Hooks;
};

} // namespace falx
