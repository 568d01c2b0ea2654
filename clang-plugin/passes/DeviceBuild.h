// Runs all the device passes that a file needs, beside the host pass.
//
// The portable pass comes first, and for most files it is the only one. If the file has tested a
// GPU's macros, each such GPU among the targets then gets a pass of its own, and these run
// together.
#pragma once

#include "clang-plugin/passes/DevicePass.h"
#include "clang-plugin/targets/TargetList.h"

#include "llvm/Support/thread.h"

#include <list>

namespace falx::plugin {

class DeviceBuild {
public:
  /// Makes what a pass does with the file. It is called on any thread.
  using ActionMaker =
      std::function<std::unique_ptr<clang::FrontendAction>(DeviceBuild &, DevicePass &)>;

  enum class Passes { PortableOnly, AsNeeded };

  /// Starts at once, on threads that share nothing with the host pass.
  DeviceBuild(clang::CompilerInstance &Host, const Options &Given, ActionMaker MakeAction,
              Passes Wanted = Passes::AsNeeded);
  ~DeviceBuild();

  // For the actions.
  const Options &options() const { return Given; }
  const TargetList &targets();
  /// Sets this file's own names apart from other files'. It is the same in every pass.
  std::uint64_t fileHash() const { return FileHash; }

  /// Waits for the passes. The first call also tells the host's dependency file (-MD) of every file
  /// that they read.
  void finish();

  // Valid once it has finished.
  /// The passes whose code goes into the object. The first is the leader of the others.
  const std::list<DevicePass> &passes() const { return Done; }
  /// All their warnings, and the errors of the first that failed.
  std::vector<Finding> findings() const;
  /// The leader's description, with the images of all.
  header::Unit merged() const;
  std::string precompiledOutput() const { return Settings.precompiledOutput(); }

private:
  void runAll(Passes Wanted);
  void runOne(DevicePass &Pass);

  clang::CompilerInstance &Host;
  const Options &Given;
  const Invocations Settings;
  const ActionMaker MakeAction;
  const std::uint64_t FileHash;
  std::once_flag FindsTargets;
  std::optional<TargetList> Targets;
  std::list<DevicePass> Done;
  /// The files of a portable pass that failed and was dropped. -MD must still list them.
  std::vector<std::pair<std::string, bool>> OtherFiles;
  llvm::thread Worker;
};

} // namespace falx::plugin
