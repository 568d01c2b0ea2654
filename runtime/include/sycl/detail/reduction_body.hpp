// A reduction is one nd-range kernel. Each work-group leaves its results in scratch memory, and
// the last to finish combines them in the order of their ids, so a result never varies by run.
#pragma once

#include <sycl/detail/collectives.hpp>
#include <sycl/detail/kernel_bodies.hpp>
#include <sycl/device_copyable.hpp>
#include <sycl/reducer.hpp>

namespace sycl::detail {

/// What sycl::reduction returns. `Count` is 0 for a scalar, and `Target` a pointer or an accessor.
template <typename T, typename Operation, bool HasIdentity, std::size_t Count, typename Target>
struct reduction_variable {
  using rule_type = reduction_rule<T, Operation, HasIdentity>;
  using partial = typename rule_type::partial;
  using reducer_type = reducer<T, Operation, Count == 0 ? 0 : 1, HasIdentity>;
  static constexpr std::size_t count = Count == 0 ? 1 : Count;
  static_assert(is_device_copyable_v<T>, "a reduction's type must be trivially copyable, or have "
                                         "sycl::is_device_copyable specialized");
  static_assert(alignof(T) <= FALX_SCRATCH_HEADER, "a reduction's type is over-aligned");

  /// The combination of `mine` over the work-group, in its leader.
  template <int D> partial over_group(const nd_item<D> &self, partial mine) const {
    if constexpr (HasIdentity && has_combiner<Operation, T>) {
      mine.set(
          builtin_collective<team::work_group, collective::reduce, combiner_of<Operation, T>()>(
              mine.value()));
      return mine;
    } else {
      const sub_group lanes = self.get_sub_group();
      const unsigned lane = lanes.get_local_linear_id(), width = lanes.get_max_local_range()[0];
      for (unsigned step = 1; step < width; step *= 2) {
        const partial above = shuffle_words(mine, (lane + step) % width);
        if (lane + step < lanes.get_local_linear_range())
          rule.merge(mine, above);
      }
      partial total = mine;
      for (unsigned each = 1; each < lanes.get_group_linear_range(); ++each)
        rule.merge(total, broadcast_words<team::work_group>(mine, each * width));
      return total;
    }
  }

  /// Writes the group's results to scratch memory.
  template <int D> void publish(const nd_item<D> &self, char *scratch, const partial *mine) const {
    const group<D> members = self.get_group();
    for (std::size_t i = 0; i < count; ++i) {
      const partial total = over_group(self, mine[i]);
      if (members.leader())
        ::new (row(members, scratch, i) + members.get_group_linear_id()) partial(total);
    }
  }

  /// The last group combines every group's results into the user's variable.
  template <int D> void finish(const nd_item<D> &self, char *scratch) const {
    const group<D> members = self.get_group();
    for (std::size_t i = 0; i < count; ++i) {
      const partial *const published = row(members, scratch, i);
      partial mine = rule.identity;
      for (std::size_t each = members.get_local_linear_id();
           each < members.get_group_linear_range(); each += members.get_local_linear_range())
        rule.merge(mine, published[each]);
      partial total = over_group(self, mine);
      if (members.leader()) {
        if (!starts_from_identity)
          total.combine(target[i], rule.operation);
        __builtin_memcpy(static_cast<void *>(__builtin_addressof(target[i])),
                         __builtin_addressof(total.stored), sizeof(T));
      }
    }
  }

  template <int D> partial *row(const group<D> &members, char *scratch, std::size_t i) const {
    return reinterpret_cast<partial *>(scratch + scratch_offset) +
           i * members.get_group_linear_range();
  }

  rule_type rule;
  Target target;
  bool starts_from_identity;
  std::size_t scratch_offset;
};

/// A tuple with a fixed layout.
template <typename... Variables> struct variable_list {};
template <typename First, typename... Rest> struct variable_list<First, Rest...> {
  First first;
  variable_list<Rest...> rest;
};

/// Each work-group of a range reduction takes `share` consecutive ids, a group's width at a time.
template <int D> struct range_sweep {
  static constexpr int dimensions = 1;
  range<D> size;
  std::size_t share;

  template <typename Function, typename... Reducers>
  void operator()(const nd_item<1> &self, const Function &function, Reducers &...reducers) const {
    const std::size_t begin = self.get_group(0) * share, left = size.size() - begin;
    const std::size_t end = begin + (left < share ? left : share);
    for (std::size_t base = begin; base < end; base += self.get_local_range(0))
      if (const std::size_t linear = base + self.get_local_id(0); linear < end) {
        const id<D> index = delinearize(linear, size);
        const logical_item named(index);
        call_range_kernel(function, index, size, reducers...);
      }
  }
};

template <int D> struct nd_range_sweep {
  static constexpr int dimensions = D;
  /// An empty nd_range still runs one group, which may have to store the identity.
  bool is_empty;

  template <typename Function, typename... Reducers>
  void operator()(const nd_item<D> &self, const Function &function, Reducers &...reducers) const {
    if (!is_empty)
      call_kernel(function, self, reducers...);
  }
};

template <typename Function, typename Sweep, typename... Variables>
struct reduction_body : body_traits<Function, FALX_KERNEL_ND_RANGE, Sweep::dimensions> {
  using item_type = nd_item<Sweep::dimensions>;

  Function function;
  Sweep sweep;
  variable_list<Variables...> variables;
  falx_scratch_slot scratch;

  void operator()() const {
    const auto self = impl::make<item_type>();
    accumulate(self, variables);
    if (is_last_group(self))
      finish(self, variables);
  }

  /// Makes a reducer for each variable in turn, and with all of them runs the user's function.
  template <typename... Left, typename... Reducers>
  void accumulate(const item_type &self, const variable_list<Left...> &left,
                  Reducers &...reducers) const {
    if constexpr (sizeof...(Left) == 0) {
      sweep(self, function, reducers...);
    } else {
      using variable = decltype(left.first);
      typename variable::partial mine[variable::count];
      for (auto &each : mine)
        ::new (&each) typename variable::partial(left.first.rule.identity);
      auto view = impl::make<typename variable::reducer_type>(left.first.rule, mine);
      accumulate(self, left.rest, reducers..., view);
      left.first.publish(self, static_cast<char *>(scratch.data), mine);
    }
  }

  template <typename... Left>
  void finish(const item_type &self, const variable_list<Left...> &left) const {
    if constexpr (sizeof...(Left) > 0) {
      left.first.finish(self, static_cast<char *>(scratch.data));
      finish(self, left.rest);
    }
  }

  /// Counts this group as done. The last one sees all results and clears the counter.
  bool is_last_group([[maybe_unused]] const item_type &self) const {
    bool last = false;
#ifdef __SYCL_DEVICE_ONLY__
    auto *const done = static_cast<std::uint64_t *>(scratch.data);
    const auto members = self.get_group();
    if (members.leader()) {
      last = __scoped_atomic_add_fetch(done, 1, __ATOMIC_ACQ_REL, __MEMORY_SCOPE_DEVICE) ==
             members.get_group_linear_range();
      if (last)
        *done = 0;
    }
    work_group_barrier();
    last = __falx_broadcast(team::work_group, last, 0) != 0;
    if (last)
      __scoped_atomic_thread_fence(__ATOMIC_ACQUIRE, __MEMORY_SCOPE_DEVICE);
#endif
    return last;
  }
};

} // namespace sycl::detail
