// What falx++ does differently when it is called by one of DPC++'s names, through the links in
// PREFIX/dpcpp/bin. Under any other name it does nothing of this.
#pragma once

#include "tools/falx++/Words.h"

namespace falx::driver {

class StandIn {
public:
  /// `Name` is the program's, without its folder.
  explicit StandIn(llvm::StringRef Name)
      : IsOneApi(Name == "icpx" || Name == "icx"), IsC(Name == "icx" || Name == "clang"),
        IsDpcpp(IsOneApi || IsC || Name == "clang++") {}

  /// Answers --version with a line ahead of Clang's, in which build systems look for "DPC++".
  void announce(const Words &Given) const;

  /// A C compiler loads the plugin and links the runtime only with -fsycl.
  bool usesPlugin(const Words &Given) const { return !IsC || has(Given, "-fsycl"); }

  /// Puts the macros and defaults of the compiler with this name ahead of the user's flags.
  void addDefaults(Words &Given) const;

private:
  bool IsOneApi, IsC, IsDpcpp;
};

} // namespace falx::driver
