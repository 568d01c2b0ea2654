// The functions through which kernel IR reaches the device. Each target lowers all of them.
//
// Stored objects hold kernel IR, so a builtin never changes its meaning. Axis 0 is the one that
// varies fastest, which is the last SYCL dimension. Unused axes have size 1 and id 0. Arguments
// marked "constant" are constants once the kernel is inlined.
//
// Kernel IR also uses LLVM's atomic instructions with AMD's scopes, LLVM's generic intrinsics and
// the C maths library. The host pass sees these declarations but has no definitions.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __SYCL_DEVICE_ONLY__
/// A builtin's value in a kernel, and `on_host` in the host pass.
#define FALX_DEVICE_OR(builtin, on_host) builtin
#else
#define FALX_DEVICE_OR(builtin, on_host) on_host
#endif

namespace sycl::detail {

/// The work-items that take part in a collective.
enum class team : unsigned { sub_group, work_group };

/// `min` and `max` are signed, unsigned or floating-point as the operand is.
enum class combiner : unsigned { add, multiply, min, max, bit_and, bit_or, bit_xor };

/// An exclusive scan gives the first work-item the combiner's identity.
enum class collective : unsigned { reduce, inclusive_scan, exclusive_scan };

enum class memory_space : unsigned { global, local, private_ };

/// Approximations with the accuracy of the device's own instruction.
enum class native_function : unsigned { sin, cos, exp2, log2, recip, sqrt, rsqrt };

/// The alignment of __falx_local_memory().
inline constexpr std::size_t local_memory_alignment = 256;

/// The least alignment of each local accessor within it, which is the widest load of a GPU.
inline constexpr std::uint32_t local_accessor_alignment = 16;

extern "C" {

// Valid in every kernel. `axis` is constant. The global id does not include the offset.
[[gnu::const]] std::size_t __falx_global_id(unsigned axis) noexcept;
[[gnu::const]] std::size_t __falx_global_size(unsigned axis) noexcept;
[[gnu::const]] std::size_t __falx_global_offset(unsigned axis) noexcept;

// Valid in nd-range kernels.
[[gnu::const]] std::size_t __falx_group_id(unsigned axis) noexcept;
[[gnu::const]] std::size_t __falx_group_count(unsigned axis) noexcept;
[[gnu::const]] unsigned __falx_local_id(unsigned axis) noexcept;
[[gnu::const]] unsigned __falx_group_size(unsigned axis) noexcept;

// A sub-group is a run of consecutive linear local ids. Only a group's last one can be partial.
[[gnu::const]] unsigned __falx_sub_group_max_size() noexcept;
[[gnu::const]] unsigned __falx_sub_group_id() noexcept;
[[gnu::const]] unsigned __falx_lane_id() noexcept;

/// The start of the memory that the launch reserved for local accessors.
[[gnu::const]] void *__falx_local_memory() noexcept;

/// Local memory of its own for each call site of the inlined kernel. Both arguments are constant.
void *__falx_static_local_memory(std::size_t size, std::size_t alignment) noexcept;

/// Whether `pointer` points into `space`, which is constant.
[[gnu::const]] bool __falx_points_into(memory_space space, const volatile void *pointer) noexcept;

// Every work-item of the team must make the same call. Teams, kinds and combiners are constant.

/// Also orders the team's accesses to local and global memory.
void __falx_barrier(team scope) noexcept;

/// The `value` of the work-item with linear id `source`, which is the same throughout the team.
std::uint64_t __falx_broadcast(team scope, std::uint64_t value, unsigned source) noexcept;

/// The `value` of lane `source` of the sub-group. Any value results if there is no such lane.
std::uint32_t __falx_shuffle(std::uint32_t value, unsigned source) noexcept;

/// Bit i is set if lane i of the sub-group is active and passes true.
std::uint64_t __falx_ballot(bool predicate) noexcept;

std::int32_t __falx_collective_i32(team, collective, combiner, std::int32_t) noexcept;
std::uint32_t __falx_collective_u32(team, collective, combiner, std::uint32_t) noexcept;
std::int64_t __falx_collective_i64(team, collective, combiner, std::int64_t) noexcept;
std::uint64_t __falx_collective_u64(team, collective, combiner, std::uint64_t) noexcept;
float __falx_collective_f32(team, collective, combiner, float) noexcept;
double __falx_collective_f64(team, collective, combiner, double) noexcept;

// A matrix belongs to a whole sub-group, and each work-item keeps its share in a `fragment`. A
// `kind` is a packed matrix_kind, and is constant, as is `column_major`. Strides count elements.

/// How many slots at the start of a fragment are in use.
[[gnu::const]] unsigned __falx_matrix_slots(unsigned kind) noexcept;
/// Whether this work-item has an element in the slot. Each element is in just one.
[[gnu::const]] bool __falx_matrix_holds(unsigned kind, unsigned slot) noexcept;

// Every work-item of the sub-group must make the same call. A result may also be an operand.
void __falx_matrix_load(unsigned kind, bool column_major, void *fragment, const void *from,
                        std::size_t stride) noexcept;
void __falx_matrix_store(unsigned kind, bool column_major, const void *fragment, void *to,
                         std::size_t stride) noexcept;
/// Converts each element as C++ does. The shapes are the same.
void __falx_matrix_copy(unsigned to_kind, unsigned from_kind, void *to, const void *from) noexcept;
/// d = a b + c. The elements of `a` and `b` differ at most in whether they are signed.
void __falx_matrix_mad(unsigned d_kind, unsigned a_kind, unsigned b_kind, unsigned c_kind, void *d,
                       const void *a, const void *b, const void *c) noexcept;

// These need only a part of the sub-group. `members` has a bit for each lane of it, the caller's
// among them, and all of those make the same call. Parts with no lane in common may call at once.

/// Also orders the members' accesses to local and global memory.
void __falx_barrier_among(std::uint64_t members) noexcept;

/// The `value` of lane `source` of the sub-group. Any value results if that is no member.
std::uint32_t __falx_shuffle_among(std::uint64_t members, std::uint32_t value,
                                   unsigned source) noexcept;

/// The members that pass true.
std::uint64_t __falx_ballot_among(std::uint64_t members, bool predicate) noexcept;

/// The lanes that happen to make this call at the same moment.
std::uint64_t __falx_active_lanes() noexcept;

/// All the lanes that make this call, in the same turn of each loop round it.
std::uint64_t __falx_tangle() noexcept;

// Within 2 ulp.
[[gnu::const]] float __falx_rsqrt_f32(float) noexcept;
[[gnu::const]] double __falx_rsqrt_f64(double) noexcept;

/// `function` is constant.
[[gnu::const]] float __falx_native_f32(native_function function, float) noexcept;

/// Becomes a copy of `size` constant bytes to `result`: the value that the build was given for
/// the string `name`, or else those at `fallback`.
void __falx_specialization_constant(const char *name, void *result, const void *fallback,
                                    std::size_t size) noexcept;

// These return `pointer`. They tell the checked mode that it came from an accessor's subscript, or
// that it is the start of an array.
[[gnu::const]] void *__falx_mark_element(const volatile void *pointer, std::size_t index,
                                         std::size_t extent, unsigned dimension) noexcept;
[[gnu::const]] void *__falx_mark_array(void *pointer, std::size_t bytes) noexcept;

/// Tells the checked mode which of the user's work-items this one runs. No dimensions means its
/// own.
void __falx_mark_item(unsigned dimensions, std::size_t x, std::size_t y, std::size_t z) noexcept;

/// A count that rises with time, in a unit of the device's own. A work-group shares one, and so
/// does the device if `whole_device`, which is constant.
std::uint64_t __falx_clock(bool whole_device) noexcept;

/// A word of global memory that no concurrent launch uses. All but its top bit is zero, and the
/// kernel must leave it so. Null on a device whose root-sync launches have a single work-group.
[[gnu::const]] std::uint32_t *__falx_root_counter() noexcept;

/// Opens a turn of a loop whose turns are work-items, and so may run together. `index` counts them.
void __falx_mark_item_loop(std::size_t index) noexcept;

/// The host-visible buffer that kernels print to.
[[gnu::const]] void *__falx_log() noexcept;

/// Ends this work-item after a failed assertion. Others of its group may end with it.
[[noreturn]] void __falx_exit() noexcept;

} // extern "C"
} // namespace sycl::detail
