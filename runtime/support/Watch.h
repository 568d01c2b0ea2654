// Weak references to counted objects.
#pragma once

#include "runtime/support/Counted.h"

#include <falx/base.h>

/// Knows whether an object is still referenced, without keeping it so. An object has at most one.
struct falx_watch final : falx::Counted {
  /// Call this before making the fork hooks of any layer that may drop a reference. The watches'
  /// own hook then takes its lock after theirs.
  static void prepareForFork();

  /// The caller holds a reference to `Subject`.
  static falx::Ref<falx_watch> of(falx::Counted &Subject);

  /// A new reference to the object, or null once it has lost its last.
  falx::Counted *retainSubject() const;
  bool hasExpired() const;

private:
  friend falx::Counted;
  explicit falx_watch(falx::Counted &Watched) : Subject(&Watched) {}

  falx::Counted *Subject;
};
