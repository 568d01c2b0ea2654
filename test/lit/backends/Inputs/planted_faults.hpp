// Included before the self-test's source, this breaks the areas for which FAULT_area is defined.
// The faults lie under SYCL's headers: in the device's builtins, or in the calls to the runtime.
#include <falx/queue.h>
#include <sycl/detail/device_builtins.hpp>

namespace sycl::detail {
inline void no_barrier(team) {}
inline std::uint32_t no_shuffle(std::uint32_t value, unsigned) { return value; }
} // namespace sycl::detail

#ifdef FAULT_atomics
#define __scoped_atomic_fetch_or __scoped_atomic_fetch_xor
#endif
#ifdef FAULT_barriers
#define __falx_barrier no_barrier
#endif
#ifdef FAULT_collectives
#define __falx_shuffle no_shuffle
#endif
#ifdef FAULT_maths
#define __builtin_sin(...) __builtin_sinf(__VA_ARGS__)
#endif
#ifdef FAULT_matrices
#define __falx_matrix_store(kind, by_columns, ...)                                                 \
  __falx_matrix_store(kind, !(by_columns), __VA_ARGS__)
#endif
#ifdef FAULT_reductions
#define __scoped_atomic_add_fetch __scoped_atomic_fetch_add
#endif
#ifdef FAULT_printing
#include <falx/log.h>
#define __falx_log_value(kind, channel, value) __falx_log_value(kind, channel, (value) + 1)
#endif
#ifdef FAULT_profiling
#define falx_event_time(event, moment, time)                                                       \
  falx_event_time(event, falx_event_moment(FALX_MOMENT_END - (moment)), time)
#endif

inline void spoil([[maybe_unused]] falx_kernel_command &kernel) {
#ifdef FAULT_jit
  kernel.constant_count = 0;
#endif
#ifdef FAULT_bandwidth
  if (kernel.global_size[0] > 100'000)
    --kernel.global_size[0];
#endif
}

/// Whether a command is lost.
inline bool is_lost([[maybe_unused]] const falx_command &command) {
#ifdef FAULT_graphs
  if (static int replays = 0; command.kind == FALX_COMMAND_GRAPH && ++replays == 2)
    return true;
#endif
#ifdef FAULT_launches
  if (static int launches = 0; command.kind == FALX_COMMAND_LAUNCH && ++launches == 1000)
    return true;
#endif
  return false;
}

inline falx_error *faulty_submit(falx_queue *queue, const falx_command *given, falx_event **event) {
  falx_command command = *given;
  void *const details = const_cast<void *>(command.details);
  if (command.kind == FALX_COMMAND_LAUNCH)
    spoil(static_cast<falx_launch_command *>(details)->kernel);
#ifdef FAULT_memory
  if (auto *fill = static_cast<falx_memory_command *>(details);
      command.kind == FALX_COMMAND_FILL && fill->pattern_size == 8)
    fill->pattern_size = 4;
#endif
  if (is_lost(command))
    command.kind = FALX_COMMAND_NONE;
  return falx_queue_submit(queue, &command, event);
}
#define falx_queue_submit faulty_submit
