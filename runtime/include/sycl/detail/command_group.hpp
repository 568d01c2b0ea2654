// One command as a handler gathers it, with every type erased.
#pragma once

#include <falx/graph.h>
#include <falx/native.h>
#include <falx/pool.h>
#include <sycl/detail/device_builtins.hpp>
#include <sycl/detail/inline_list.hpp>
#include <sycl/event.hpp>
#include <sycl/range.hpp>

namespace sycl::detail {

/// `count` times `each`, where a product that wraps round would make a command do too little.
inline std::size_t checked_product(std::size_t count, std::size_t each) {
  if (__builtin_mul_overflow(count, each, &count))
    raise(errc::invalid, "submit: the size of this command does not fit in a size_t; check that "
                         "no count is negative");
  return count;
}

template <int D> std::size_t checked_size(const range<D> &size) {
  std::size_t product = 1;
  for (int i = 0; i < D; ++i)
    if (size[i] == 0)
      return 0;
  for (int i = 0; i < D; ++i)
    product = checked_product(product, size[i]);
  return product;
}

/// Holds a reference to everything that it lists. It borrows the queue.
///
/// The longer members are not inlined: optimizing a copy for each kernel would take longer than
/// compiling the kernel does.
class command_group {
public:
  explicit command_group(falx_queue *destination) : queue(destination) {}
  command_group(const command_group &) = delete;
  command_group &operator=(const command_group &) = delete;

  [[gnu::noinline]] ~command_group() {
    for (falx_event *each : dependencies)
      falx_release(each);
    for (const falx_requirement &each : requirements)
      falx_release(each.access);
    if (owned.destroy)
      owned.destroy(owned.state);
  }

  [[gnu::noinline]] void depend_on(falx_event *earlier) {
    dependencies.push_back(earlier);
    falx_retain(earlier);
  }

  [[gnu::noinline]] void require(falx_access *access, std::uint32_t flags = 0) {
    if (!access)
      return;
    requirements.push_back({access, flags});
    falx_retain(access);
  }

  /// A host task that does no interop can only want its data on the host.
  void require_all_on_host() {
    for (falx_requirement &each : requirements)
      each.flags |= FALX_REQUIRE_ON_HOST;
  }

  falx_local_slot reserve_local(std::size_t size, std::size_t alignment) {
    if (size > UINT32_MAX)
      raise(errc::memory_allocation, "local_accessor: 4 GiB or more was asked for; see "
                                     "info::device::local_mem_size for the limit");
    if (alignment < local_accessor_alignment)
      alignment = local_accessor_alignment;
    const std::size_t offset = (local_bytes + alignment - 1) / alignment * alignment;
    local_bytes = offset + size;
    return {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(size)};
  }

  /// Reserves the start of local memory, by moving the local accessors of the kernel that was set.
  void reserve_first_local(std::size_t size) {
    if (size > UINT32_MAX)
      raise(errc::memory_allocation, "work_group_scratch_size: 4 GiB or more was asked for; see "
                                     "info::device::local_mem_size for the limit");
    if (local_bytes != 0)
      size = (size + local_memory_alignment - 1) / local_memory_alignment * local_memory_alignment;
    local_bytes += size;
    for (std::uint32_t i = 0; i < kernel.record->slot_count; ++i)
      if (const falx_slot_record &slot = kernel.record->slots[i];
          slot.kind == FALX_SLOT_LOCAL_ACCESSOR) {
        void *const stored = static_cast<char *>(kernel.argument) + slot.offset;
        falx_local_slot moved;
        __builtin_memcpy(&moved, stored, sizeof moved);
        moved.offset += static_cast<std::uint32_t>(size);
        __builtin_memcpy(stored, &moved, sizeof moved);
      }
  }

  /// Never leaves the total zero, which would mean that the kernel has no sycl::stream.
  void reserve_log(std::size_t characters) {
    log_bytes += characters < UINT32_MAX ? characters + 1 : UINT32_MAX;
  }

  void begin(falx_command_kind action) {
    if (kind != FALX_COMMAND_NONE || owned.destroy)
      raise(errc::invalid, "a command group holds one kernel, copy or host task; submit each in "
                           "a group of its own");
    kind = action;
  }

  /// Copies `size` bytes of the argument. The caller sets the sizes of the result.
  [[gnu::noinline]] falx_kernel_command &set_kernel(const falx_kernel_record *record,
                                                    const void *argument, std::size_t size) {
    if (!record)
      raise(errc::kernel_not_supported,
            "this kernel has no device code: compile the file that submits it with falx++");
    begin(FALX_COMMAND_KERNEL);
    kernel = {record, copy_in(argument, size), {1, 1, 1}, {1, 1, 1}, {}, 0, nullptr, nullptr, 0, 0};
    return kernel;
  }

  falx_memory_command &set_memory(falx_command_kind action, falx_place destination,
                                  falx_place source, std::size_t size) {
    begin(action);
    require(destination.access);
    require(source.access);
    memory = {destination, source, size, nullptr, 0, 0};
    return memory;
  }

  void set_fill(falx_place destination, const void *pattern, std::size_t size, std::size_t count) {
    set_memory(FALX_COMMAND_FILL, destination, {}, checked_product(count, size)).pattern_size =
        size;
    memory.pattern = copy_in(pattern, size);
  }

  falx_rows_command &set_rows(falx_command_kind action, void *destination, std::size_t pitch,
                              std::size_t row_size, std::size_t count) {
    begin(action);
    rows = {sizeof rows, 0, row_size, count, destination, pitch, nullptr, 0, nullptr, 0};
    return rows;
  }

  /// `pitch` and `width` count patterns.
  void set_fill_rows(void *destination, std::size_t pitch, const void *pattern, std::size_t size,
                     std::size_t width, std::size_t count) {
    set_rows(FALX_COMMAND_FILL_ROWS, destination, checked_product(pitch, size),
             checked_product(width, size), count)
        .pattern_size = size;
    rows.pattern = copy_in(pattern, size);
  }

  void set_task(falx_error *(*run)(void *)) {
    begin(FALX_COMMAND_HOST_TASK);
    task = {run};
  }

  void set_native(falx_command_kind action, falx_error *(*run)(void *, falx_interop *)) {
    begin(action);
    native = {run};
  }

  void set_graph(falx_executable *graph) {
    begin(FALX_COMMAND_GRAPH);
    falx_retain(graph);
    owned = {graph, falx_release};
  }

  /// The memory goes back to its pool once the command is complete.
  void set_free(void *freed, bool after_queue) {
    // An out-of-order queue needs a barrier to put this after the memory's users.
    const bool is_in_order = (falx_queue_flags(queue) & FALX_QUEUE_IN_ORDER) != 0;
    begin(after_queue && !is_in_order ? FALX_COMMAND_BARRIER : FALX_COMMAND_NONE);
    check(falx_pool_free(queue, freed, after_queue, &owned));
  }

  /// Keeps `value` until the command is complete. A host task receives it.
  template <typename T> void keep(T value) { owned = give(std::move(value)); }

  /// The command for the runtime, which takes over what it owns. A kernel's refers to `launch`.
  falx_command describe(falx_launch_command &launch, falx_bundle *bundle,
                        const falx_constant *constants, std::size_t constant_count) {
    falx_command command = {sizeof command,           kind,
                            dependencies.begin(),     dependencies.size(),
                            requirements.begin(),     requirements.size(),
                            std::exchange(owned, {}), &kernel};
    if (kind != FALX_COMMAND_KERNEL)
      return command;
    // Stored objects share this class's layout, so the larger `launch` lives in the caller's frame.
    launch = {sizeof launch, 0, kernel};
    // A kernel without work-groups may not hold a local accessor, so any that were made are unused.
    launch.kernel.local_bytes = kernel.record->kind >= FALX_KERNEL_ND_RANGE ? local_bytes : 0;
    launch.kernel.log_bytes = log_bytes;
    launch.kernel.bundle = bundle;
    launch.kernel.constants = constants;
    launch.kernel.constant_count = constant_count;
    command.kind = FALX_COMMAND_LAUNCH;
    command.details = &launch;
    return command;
  }

  [[gnu::noinline]] event submit(falx_bundle *bundle, const falx_constant *constants,
                                 std::size_t constant_count) {
    falx_launch_command launch;
    const falx_command command = describe(launch, bundle, constants, constant_count);
    handle<falx_event> result;
    check(falx_queue_submit(queue, &command, result.out()));
    return impl::make<event>(std::move(result));
  }

  falx_queue *const queue;

private:
  void *copy_in(const void *source, std::size_t size) {
    return __builtin_memcpy(bytes.extend(size), source, size);
  }

  falx_command_kind kind = FALX_COMMAND_NONE;
  union {
    falx_kernel_command kernel;
    falx_memory_command memory;
    falx_rows_command rows;
    falx_task_command task;
    falx_native_command native;
  };
  falx_owned owned = {};
  std::size_t local_bytes = 0, log_bytes = 0;
  inline_list<falx_event *, 8> dependencies;
  inline_list<falx_requirement, 16> requirements;
  inline_list<unsigned char, 1024> bytes;
};

} // namespace sycl::detail
