// Where in the program a call to the runtime came from.
#pragma once

#include <array>
#include <string>

namespace falx {

/// The nearest return addresses. One is not enough, as it lies in a SYCL header.
class CallChain {
public:
  /// The callers of the function that calls this. It takes about a microsecond.
  [[gnu::noinline]] static CallChain capture();

  /// An addr2line command that prints the calls within the nearest caller's executable or library,
  /// or else nothing.
  std::string command() const;

private:
  /// capture and its caller.
  static constexpr int OwnFrames = 2;

  std::array<void *, OwnFrames + 8> Frames{};
  int Count = 0;
};

} // namespace falx
