// Turns the description of a command into work. It knows nothing of queues or of other commands.
#pragma once

#include "runtime/memory/allocation/DeviceGlobals.h"
#include "runtime/memory/buffers/Access.h"
#include "runtime/programs/Programs.h"
#include "runtime/submit/CopyPlan.h"

namespace falx {

/// Where the things are found that a description names.
struct Lookups {
  Programs &Code;
  UsmTable &Usm;
  DeviceGlobals &Globals;
};

/// It borrows from the falx_command, and so does a kernel's work until ownBorrowedData is called.
/// The caller calls `prepare`, gives each of the `uses` its address, and then calls `bind`.
class Request {
public:
  Request(const Lookups &Tables, Context &Ctx, Device &Dev, const falx_command &Given)
      : Tables(Tables), Ctx(Ctx), Dev(Dev), Given(Given) {}

  /// What kind of command the description is of.
  CommandKind kind() const;

  /// Checks the description, loads its kernel, and sets as much of `Job` as needs no address of a
  /// buffer. It changes nothing that another command could see.
  Status prepare(Work &Job);
  /// Whether the driver will keep the thread that issues the work until it is done.
  bool blocksCaller() const { return Blocks; }

  /// One for each requirement.
  std::span<Use> uses() { return {Uses.begin(), Uses.size()}; }
  /// Completes `Job` with the addresses of the uses.
  void bind(Work &Job);

private:
  template <typename T> const T &details() const { return *static_cast<const T *>(Given.details); }
  const falx_kernel_command &kernel() const { return details<falx_launch_command>().kernel; }

  Status collectUses();
  const Use *useOf(const falx_access *Accessor) const;

  Status prepareKernel(Work &Job);
  Status appendGlobals(KernelWork &Kernel);
  Status checkSlots(KernelWork &Kernel);
  void bindKernel(KernelWork &Kernel) const;

  void prepareUpdateHost(Work &Job);
  void prepareHint(Work &Job);
  Status prepareRows(Work &Job);
  Status prepareCopyOrFill();
  Result<CopySide> locate(const falx_place &Place) const;
  Area areaOf(const falx_place &Place, CopySide Side) const;
  void bindCopyOrFill(Work &Job) const;

  const Lookups &Tables;
  Context &Ctx;
  Device &Dev;
  const falx_command &Given;
  SmallVector<Use, 6> Uses;
  bool Blocks = false;
  /// The ends of a copy or a fill. An accessor's lacks its address.
  struct Ends {
    CopySide To, From;
  };
  std::optional<Ends> Moved;
};

} // namespace falx
