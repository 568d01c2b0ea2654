// A driver's shared library, and typed pointers to its functions.
#pragma once

#include "runtime/backends/gpu/GpuDriver.h"

#include <span>

namespace falx::gpu {

/// It is never closed: drivers start threads and register exit hooks.
class Library {
public:
  /// Opens each of `Names` in turn, until `Start` makes a driver of one. If the process has loaded
  /// one of them already, only that is tried. A failure is that of the first file that exists, or
  /// `Absence` if none does.
  static OpenedDriver startFirst(std::span<const std::string> Names, const std::string &Absence,
                                 OpenedDriver (*Start)(Library));
  /// If the process has loaded this library, it stays mapped even when its user closes it.
  static void keepMapped(const char *Name);

  const std::string &name() const { return Name; }
  bool has(const char *Symbol) const;
  /// Null if it is missing, which checkComplete then reports.
  void *find(const char *Symbol);
  Status checkComplete() const;

private:
  Library(void *Opened, std::string Name) : Opened(Opened), Name(std::move(Name)) {}

  void *Opened;
  std::string Name;
  const char *Missing = nullptr;
};

/// A function of a library, and its name for messages.
template <typename Signature> struct Symbol {
  /// An optional function that the library lacks has a null `Call`.
  Symbol(Library &From, const char *Name, bool IsOptional = false)
      : Name(Name),
        Call(IsOptional && !From.has(Name) ? nullptr
                                           : reinterpret_cast<Signature *>(From.find(Name))) {}

  const char *const Name;
  Signature *const Call;
};

} // namespace falx::gpu
