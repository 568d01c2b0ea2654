// Turns a falx_command into a command of the graph.
#pragma once

#include "runtime/memory/Region.h"
#include "runtime/memory/Storage.h"

namespace falx {

/// It borrows from the falx_command, so it lasts only for the submission.
class Request {
public:
  Request(Queue &Source, const falx_command &Given, CustomWork *Custom = nullptr)
      : Source(Source), Given(Given), Custom(Custom) {}

  /// Checks the request and makes a ready command with its explicit dependencies. It loads the
  /// kernel, and changes nothing that another command could see.
  Result<Ref<Command>> prepare();
  /// One for each requirement.
  std::span<Use> uses() { return {Uses.begin(), Uses.size()}; }
  /// Gives the work the addresses that the graph has chosen for the uses.
  void bind(Command &Prepared);

private:
  template <typename T> const T &details() const { return *static_cast<const T *>(Given.details); }

  Status collectUses();
  Status prepareKernel(Command &New);
  Status appendGlobals(KernelWork &Kernel);
  Status checkSlots(KernelWork &Kernel);
  void prepareUpdate(Command &New);
  Status prepareMemory(Command &New);
  const Use *useOf(const falx_access *Accessor) const;
  Area areaOf(const falx_place &Place, CopySide Side) const;
  Result<CopySide> locate(const falx_place &Place) const;

  Queue &Source;
  const falx_command &Given;
  CustomWork *const Custom;
  SmallVector<Use, 6> Uses;
  /// The ends of a copy or a fill. An accessor's lacks its address.
  CopySide To, From;
};

} // namespace falx
