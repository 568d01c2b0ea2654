// A driver's shared library, and typed pointers to its functions.
#pragma once

#include "runtime/support/Status.h"

#include <span>

namespace falx::gpu {

/// It is never closed: drivers start threads and register exit hooks.
class Library {
public:
  /// Opens the first of `Names` that the process has loaded, or else the first that loads. A
  /// failure gives the loader's reason, or `Absence` if there is no such file at all.
  static Result<Library> open(std::span<const std::string> Names, const std::string &Absence);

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

template <typename Signature> struct Symbol {
  Symbol(Library &From, const char *Name)
      : Name(Name), Call(reinterpret_cast<Signature *>(From.find(Name))) {}

  const char *const Name;
  Signature *const Call;
};

} // namespace falx::gpu
