// Any number of commands, found by the bytes that they use.
#pragma once

#include "runtime/memory/ByteRange.h"
#include "runtime/scheduler/SchedulerLock.h"

#include <map>
#include <tuple>

namespace falx {

/// A search costs about as much as it finds, however many commands there are.
///
/// Ranges may overlap in any way, so sorting them by their start is not enough: one that starts far
/// to the left may be long. They are therefore divided into classes by their length, a class for
/// each power of two. Within a class, only those that start within that length to the left of the
/// wanted bytes can reach them.
class LeafIndex {
public:
  std::size_t size() const { return Count; }

  /// `Range` is not empty.
  void add(Ref<Command> User, ByteRange Range);
  /// Makes `Next` follow each command that overlaps `Range`.
  void precede(DraftCommand &Next, ByteRange Range, Reason Why, SchedulerLock &Lock);
  /// Drops the commands that lie within `Range`.
  void dropWithin(ByteRange Range, SchedulerLock &Lock);
  /// Drops those that the graph can forget.
  void dropComplete(SchedulerLock &Lock);
  void appendTo(Retirement::Users &All) const;

private:
  struct Key {
    /// The range is shorter than 2 to the power of this.
    unsigned LengthClass;
    std::size_t Begin, End;
    auto operator<=>(const Key &) const = default;
  };
  using Groups = std::map<Key, std::vector<Ref<Command>>>;

  template <typename Function> void visitOverlapping(ByteRange Range, Function Visit);

  /// The commands of one range share an entry, oldest first.
  Groups ByRange;
  std::size_t Count = 0;
};

} // namespace falx
