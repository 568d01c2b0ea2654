// The command group handler.
#pragma once

#include <sycl/detail/command_group.hpp>
#include <sycl/detail/kernel_constraints.hpp>
#include <sycl/ext/oneapi/experimental/auto_local_range.hpp>
#include <sycl/kernel_handler.hpp>

#include <memory>

namespace sycl {
namespace detail {

/// Defined in reduction.hpp.
template <typename Shape> struct reduction_launcher;

template <typename T> inline constexpr bool is_accessor = false;
template <typename T, int D, access_mode M, target G, access::placeholder P>
inline constexpr bool is_accessor<accessor<T, D, M, G, P>> = true;

template <typename T> using if_accessor = std::enable_if_t<is_accessor<T>, int>;

using ext::oneapi::experimental::device_global;
using ext::oneapi::experimental::host_access_enum;

} // namespace detail

class handler {
public:
  handler() = delete;
  handler(const handler &) = delete;
  handler &operator=(const handler &) = delete;

  // Requirements

  template <typename T, int D, access_mode Mode, target Target, access::placeholder Placeholder>
  void require(const accessor<T, D, Mode, Target, Placeholder> &acc) {
    if constexpr (Target != target::local)
      commands.require(detail::impl::of(acc),
                       Target == target::host_task ? FALX_REQUIRE_ON_HOST : 0);
  }

  void depends_on(const event &earlier) { commands.depend_on(detail::impl::of(earlier)); }

  template <typename List = std::vector<event>, detail::if_event_list<List> = 0>
  void depends_on(const List &earlier) {
    for (const event &each : earlier)
      depends_on(each);
  }

  // Kernels

  template <typename Name = detail::unnamed, typename Function>
  void single_task(const Function &function) {
    set_kernel<Name, detail::single_body<Function>>(function);
  }

  /// `rest` is the kernel after any reductions, or after an offset.
  template <typename Name = detail::unnamed, int D, typename First, typename... Rest>
  void parallel_for(range<D> size, const First &first, const Rest &...rest) {
    if constexpr (sizeof...(Rest) == 0)
      detail::to_axes(size, set_kernel<Name, detail::range_body<First, D>>(first).global_size);
    else if constexpr (std::is_convertible_v<const First &, id<D>>)
      parallel_for_from<Name, D>(size, first, rest...);
    else
      detail::reduction_launcher<range<D>>::template launch<Name>(*this, size, first, rest...);
  }

  template <typename Name = detail::unnamed, typename... Rest>
  void parallel_for(std::size_t size, const Rest &...rest) {
    parallel_for<Name>(range<1>(size), rest...);
  }

  template <typename Name = detail::unnamed, int D, typename... Rest,
            std::enable_if_t<(D > 1), int> = 0>
  void parallel_for(const std::size_t (&size)[D], const Rest &...rest) {
    parallel_for<Name>(detail::to_range(size), rest...);
  }

  template <typename Name = detail::unnamed, int D, typename First, typename... Rest>
  void parallel_for(nd_range<D> shape, const First &first, const Rest &...rest) {
    using function = typename detail::last_of<First, Rest...>::type;
    detail::constraints_of<Name, function>::check(shape.get_local_range());
    if constexpr (sizeof...(Rest) == 0)
      set_shape(shape, set_kernel<Name, detail::nd_range_body<First, D>>(first));
    else
      detail::reduction_launcher<nd_range<D>>::template launch<Name>(*this, shape, first, rest...);
  }

  template <typename Name = detail::unnamed, int D, typename Function>
  void parallel_for_work_group(range<D> groups, range<D> group_size, const Function &function) {
    using body = detail::hierarchical_body<Function, D>;
    range<D> items;
    for (int i = 0; i < D; ++i)
      items[i] = detail::checked_product(groups[i], group_size[i]);
    set_shape(nd_range<D>(items, group_size),
              set_kernel<Name, body>(body{{}, function, group_size}));
  }

  /// A work-group has the size that the kernel requires, or else one work-item.
  template <typename Name = detail::unnamed, int D, typename Function>
  void parallel_for_work_group(range<D> groups, const Function &function) {
    range<D> group_size = range<D>() + 1;
    using body = detail::hierarchical_body<Function, D>;
    const auto *record = detail::kernel_record<detail::launched_name<Name, body>,
                                               detail::launched_body<Name, body>>();
    if (record && record->group_size[0] != 0)
      for (int axis = 0; axis < D; ++axis)
        group_size[D - 1 - axis] = record->group_size[axis];
    parallel_for_work_group<Name>(groups, group_size, function);
  }

  // The same, with kernel properties.
  template <typename Name = detail::unnamed, typename... Values, typename Function>
  void single_task(detail::kernel_properties<Values...> list, const Function &function) {
    single_task<detail::name_with<Name, decltype(list)>>(function);
  }
  template <typename Name = detail::unnamed, int D, typename... Values, typename... Rest>
  void parallel_for(range<D> size, detail::kernel_properties<Values...> list, const Rest &...rest) {
    parallel_for<detail::name_with<Name, decltype(list)>>(size, rest...);
  }
  template <typename Name = detail::unnamed, int D, typename... Values, typename... Rest>
  void parallel_for(nd_range<D> shape, detail::kernel_properties<Values...> list,
                    const Rest &...rest) {
    parallel_for<detail::name_with<Name, decltype(list)>>(shape, rest...);
    reserve_scratch(list);
  }
  template <typename Name = detail::unnamed, int D, typename... Values, typename Function>
  void parallel_for_work_group(range<D> groups, detail::kernel_properties<Values...> list,
                               const Function &function) {
    parallel_for_work_group<detail::name_with<Name, decltype(list)>>(groups, function);
    reserve_scratch(list);
  }
  template <typename Name = detail::unnamed, int D, typename... Values, typename Function>
  void parallel_for_work_group(range<D> groups, range<D> group_size,
                               detail::kernel_properties<Values...> list,
                               const Function &function) {
    parallel_for_work_group<detail::name_with<Name, decltype(list)>>(groups, group_size, function);
    reserve_scratch(list);
  }

  // A kernel object carries no arguments, and no back end here makes one from native code.
  void single_task(const kernel &) { refuse_kernel_object(); }
  template <int D> void parallel_for(range<D>, const kernel &) { refuse_kernel_object(); }
  template <int D> void parallel_for(nd_range<D>, const kernel &) { refuse_kernel_object(); }
  template <typename T> void set_arg(int, T &&) { refuse_kernel_object(); }
  template <typename... Ts> void set_args(Ts &&...) { refuse_kernel_object(); }

  // Defined with kernel bundles.
  void use_kernel_bundle(const kernel_bundle<bundle_state::executable> &executable);
  template <auto &SpecName> void set_specialization_constant(detail::constant_type<SpecName> value);
  template <auto &SpecName> detail::constant_type<SpecName> get_specialization_constant();

  // Unified shared memory

  void memcpy(void *dest, const void *src, std::size_t bytes) {
    commands.set_memory(FALX_COMMAND_COPY, place(dest), place(src), bytes);
  }
  template <typename T> void copy(const T *src, T *dest, std::size_t count) {
    memcpy(dest, src, detail::checked_product(count, sizeof(T)));
  }
  void memset(void *dest, int value, std::size_t bytes) {
    fill(dest, static_cast<unsigned char>(value), bytes);
  }
  template <typename T> void fill(void *dest, const T &pattern, std::size_t count) {
    commands.set_fill(place(dest), __builtin_addressof(pattern), sizeof(T), count);
  }
  void prefetch(const void *memory, std::size_t bytes) {
    commands.set_memory(FALX_COMMAND_PREFETCH, place(memory), {}, bytes);
  }
  void mem_advise(const void *memory, std::size_t bytes, int advice) {
    commands.set_memory(FALX_COMMAND_ADVISE, place(memory), {}, bytes).advice = advice;
  }

  // Rows of unified shared memory

  void ext_oneapi_memcpy2d(void *dest, std::size_t dest_pitch, const void *src,
                           std::size_t src_pitch, std::size_t width, std::size_t height) {
    falx_rows_command &rows =
        commands.set_rows(FALX_COMMAND_COPY_ROWS, dest, dest_pitch, width, height);
    rows.source = src;
    rows.source_pitch = src_pitch;
  }
  template <typename T>
  void ext_oneapi_copy2d(const T *src, std::size_t src_pitch, T *dest, std::size_t dest_pitch,
                         std::size_t width, std::size_t height) {
    const auto bytes = [](std::size_t count) { return detail::checked_product(count, sizeof(T)); };
    ext_oneapi_memcpy2d(dest, bytes(dest_pitch), src, bytes(src_pitch), bytes(width), height);
  }
  void ext_oneapi_memset2d(void *dest, std::size_t pitch, int value, std::size_t width,
                           std::size_t height) {
    ext_oneapi_fill2d(dest, pitch, static_cast<unsigned char>(value), width, height);
  }
  template <typename T>
  void ext_oneapi_fill2d(void *dest, std::size_t pitch, const T &pattern, std::size_t width,
                         std::size_t height) {
    commands.set_fill_rows(dest, pitch, __builtin_addressof(pattern), sizeof(T), width, height);
  }

  // Accessors

  template <typename Src, typename T, detail::if_accessor<Src> = 0>
  void copy(const Src &src, T *dest) {
    commands.set_memory(FALX_COMMAND_COPY, place(dest), source(src), src.byte_size());
  }
  template <typename T, typename Dest, detail::if_accessor<Dest> = 0>
  void copy(const T *src, const Dest &dest) {
    commands.set_memory(FALX_COMMAND_COPY, destination(dest), place(src), dest.byte_size());
  }
  template <typename Src, typename T, detail::if_accessor<Src> = 0>
  void copy(const Src &src, std::shared_ptr<T> dest) {
    copy(src, dest.get());
    commands.keep(std::move(dest));
  }
  template <typename T, typename Dest, detail::if_accessor<Dest> = 0>
  void copy(std::shared_ptr<T> src, const Dest &dest) {
    copy(src.get(), dest);
    commands.keep(std::move(src));
  }
  template <typename Src, typename Dest, detail::if_accessor<Src> = 0,
            detail::if_accessor<Dest> = 0>
  void copy(const Src &src, const Dest &dest) {
    if (dest.byte_size() < src.byte_size())
      detail::raise(errc::invalid, "copy: the destination accessor is smaller than the source; "
                                   "give it a range of at least as many bytes");
    commands.set_memory(FALX_COMMAND_COPY, destination(dest), source(src), src.byte_size());
  }
  template <typename T, int D, access_mode Mode, target Target, access::placeholder Placeholder>
  void fill(const accessor<T, D, Mode, Target, Placeholder> &dest,
            const detail::undeduced_t<T> &value) {
    commands.set_fill(destination(dest), __builtin_addressof(value), sizeof value, dest.size());
  }
  template <typename Accessor, detail::if_accessor<Accessor> = 0>
  void update_host(const Accessor &acc) {
    commands.set_memory(FALX_COMMAND_UPDATE_HOST, {detail::impl::of(acc), nullptr}, {},
                        acc.byte_size());
  }

  // Device globals

  template <typename T, typename P>
  void memcpy(detail::device_global<T, P> &dest, const void *src, std::size_t bytes = sizeof(T),
              std::size_t offset = 0) {
    constexpr auto access = detail::host_access_enum::write;
    memcpy(dest.template locate<access>(commands.queue, offset, bytes, 1), src, bytes);
  }
  template <typename T, typename P>
  void memcpy(void *dest, const detail::device_global<T, P> &src, std::size_t bytes = sizeof(T),
              std::size_t offset = 0) {
    constexpr auto access = detail::host_access_enum::read;
    memcpy(dest, src.template locate<access>(commands.queue, offset, bytes, 1), bytes);
  }
  template <typename T, typename P>
  void copy(const std::remove_all_extents_t<T> *src, detail::device_global<T, P> &dest,
            std::size_t count = sizeof(T) / sizeof(std::remove_all_extents_t<T>),
            std::size_t first = 0) {
    constexpr auto access = detail::host_access_enum::write;
    memcpy(dest.template locate<access>(commands.queue, first, count, sizeof *src), src,
           count * sizeof *src);
  }
  template <typename T, typename P>
  void copy(const detail::device_global<T, P> &src,
            std::remove_const_t<std::remove_all_extents_t<T>> *dest,
            std::size_t count = sizeof(T) / sizeof(std::remove_all_extents_t<T>),
            std::size_t first = 0) {
    constexpr auto access = detail::host_access_enum::read;
    memcpy(dest, src.template locate<access>(commands.queue, first, count, sizeof *dest),
           count * sizeof *dest);
  }

  // Host tasks and barriers

  template <typename Task> void host_task(Task &&task) {
    using stored = std::decay_t<Task>;
    if constexpr (std::is_invocable_v<stored &>) {
      commands.require_all_on_host();
      set_task<stored>(std::forward<Task>(task));
    } else {
      set_native<stored>(FALX_COMMAND_NATIVE_TASK, std::forward<Task>(task));
    }
  }

  template <typename Function> void ext_codeplay_enqueue_native_command(Function &&enqueue) {
    set_native<std::decay_t<Function>>(FALX_COMMAND_NATIVE, std::forward<Function>(enqueue));
  }

  /// Defined with graphs.
  void ext_oneapi_graph(const detail::executable_graph &graph);

  void ext_oneapi_barrier() { commands.begin(FALX_COMMAND_BARRIER); }
  template <typename List = std::vector<event>, detail::if_event_list<List> = 0>
  void ext_oneapi_barrier(const List &earlier) {
    // To the runtime, a barrier without dependencies follows everything.
    if (earlier.empty())
      depends_on(event());
    depends_on(earlier);
    ext_oneapi_barrier();
  }

private:
  friend detail::impl;
  friend queue;
  template <ext::oneapi::experimental::graph_state>
  friend class ext::oneapi::experimental::command_graph;
  template <typename> friend struct detail::reduction_launcher;

  handler(detail::internal, falx_queue *destination) : commands(destination) {}
  detail::command_group *object() const noexcept { return &commands; }
  event submit() { return commands.submit(bundle.get(), constants.data(), constants.size()); }

  /// `argument` has the bytes of a `Body`: it is one, or it is a body's only member.
  template <typename Name, typename Body, typename Argument>
  falx_kernel_command &set_kernel(const Argument &argument) {
    static_assert(sizeof(detail::launched_body<Name, Body>) == sizeof(Argument));
    return commands.set_kernel(detail::kernel_record<detail::launched_name<Name, Body>,
                                                     detail::launched_body<Name, Body>>(),
                               __builtin_addressof(argument), sizeof(Body));
  }

  template <typename List> void reserve_scratch([[maybe_unused]] const List &list) {
    using key = ext::oneapi::experimental::work_group_scratch_size;
    if constexpr (List::template has_property<key>())
      commands.reserve_first_local(list.template get_property<key>().value);
  }

  template <int D> static void set_shape(const nd_range<D> &shape, falx_kernel_command &launch) {
    detail::to_axes(shape.get_global_range(), launch.global_size);
    detail::to_axes(detail::with_group_size(shape, launch.record->group_size).get_local_range(),
                    launch.group_size);
    detail::to_axes(shape.get_offset(), launch.offset);
  }

  template <typename Name, int D, typename Function>
  void parallel_for_from(range<D> size, id<D> offset, const Function &function) {
    falx_kernel_command &launch =
        set_kernel<Name, detail::offset_range_body<Function, D>>(function);
    detail::to_axes(size, launch.global_size);
    detail::to_axes(offset, launch.offset);
  }

  template <typename Task> void set_task(Task task) {
    commands.set_task(run_task<Task>);
    commands.keep(std::move(task));
  }

  template <typename Task, typename Interop = interop_handle>
  void set_native(falx_command_kind kind, Task task) {
    commands.set_native(kind, [](void *state, falx_interop *interop) {
      return run_task<Task>(state, detail::impl::make<Interop>(interop));
    });
    commands.keep(std::move(task));
  }

  template <typename Task, typename... Args>
  static falx_error *run_task(void *state, Args... args) {
    try {
      (*static_cast<Task *>(state))(args...);
      return nullptr;
    } catch (...) {
      return detail::wrap_current_exception();
    }
  }

  [[noreturn]] static void refuse_kernel_object() {
    detail::raise(errc::invalid,
                  "a sycl::kernel cannot be launched with set_arg; submit its function object, and "
                  "choose the code with use_kernel_bundle");
  }

  static falx_place place(const void *memory) { return {nullptr, const_cast<void *>(memory)}; }

  template <typename T, int D, access_mode Mode, target Target, access::placeholder Placeholder>
  static falx_place source(const accessor<T, D, Mode, Target, Placeholder> &acc) {
    static_assert(Mode == access_mode::read || Mode == access_mode::read_write,
                  "the source of a copy must be a read or read_write accessor");
    return {detail::impl::of(acc), nullptr};
  }

  template <typename T, int D, access_mode Mode, target Target, access::placeholder Placeholder>
  static falx_place destination(const accessor<T, D, Mode, Target, Placeholder> &acc) {
    static_assert(Mode != access_mode::read, "a copy or fill cannot write to a read accessor");
    return {detail::impl::of(acc), nullptr};
  }

  mutable detail::command_group commands;
  detail::handle<falx_bundle> bundle;
  detail::constant_list constants;
};

} // namespace sycl
