// Declarations of the classes that refer to one another. Default template arguments are here.
#pragma once

#include <sycl/access.hpp>

#include <cstddef>
#include <type_traits>

// oneDPL needs a queue of two words, and stored objects have queues of one. The wide queue has
// another mangled name, so that passing one kind to a function that takes the other does not link.
#if !defined(FALX_WIDE_QUEUE) && defined(ONEDPL_VERSION_MAJOR)
#define FALX_WIDE_QUEUE 1
#endif
#ifdef FALX_WIDE_QUEUE
#define FALX_QUEUE_TAG [[gnu::abi_tag("FALX_WIDE_QUEUE")]]
#else
#define FALX_QUEUE_TAG
#endif

namespace sycl {

class context;
class device;
class event;
class handler;
class interop_handle;
class kernel;
class kernel_handler;
class kernel_id;
class platform;
class property_list;
class FALX_QUEUE_TAG queue;
class stream;
class sub_group;

enum class bundle_state { input, object, executable };
template <bundle_state State> class kernel_bundle;

template <int Dimensions = 1> class id;
template <int Dimensions = 1> class range;
template <int Dimensions = 1> class nd_range;
template <int Dimensions = 1, bool WithOffset = true> class item;
template <int Dimensions = 1> class nd_item;
template <int Dimensions> class h_item;
template <int Dimensions = 1> class group;

template <typename T> class buffer_allocator;
template <typename T, int Dimensions = 1,
          typename AllocatorT = buffer_allocator<std::remove_const_t<T>>>
class buffer;

namespace usm {
enum class alloc;
}

namespace ext::oneapi::experimental {
class memory_pool;
template <int Dimensions> class root_group;
enum class queue_state { executing, recording };
enum class graph_state { modifiable, executable };
template <graph_state State = graph_state::modifiable> class command_graph;
} // namespace ext::oneapi::experimental

namespace detail {
/// T, in a parameter that takes no part in deduction.
template <typename T> using undeduced_t = std::enable_if_t<true, T>;

using executable_graph =
    ext::oneapi::experimental::command_graph<ext::oneapi::experimental::graph_state::executable>;

template <typename T>
inline constexpr access_mode default_mode =
    std::is_const_v<T> ? access_mode::read : access_mode::read_write;
} // namespace detail

template <typename DataT, int Dimensions = 1, access_mode AccessMode = detail::default_mode<DataT>,
          target AccessTarget = target::device,
          access::placeholder IsPlaceholder = access::placeholder::false_t>
class accessor;
template <typename DataT, int Dimensions = 1, access_mode AccessMode = detail::default_mode<DataT>>
class host_accessor;
template <typename DataT, int Dimensions = 1> class local_accessor;

template <typename ElementType, access::address_space Space,
          access::decorated DecorateAddress = access::decorated::legacy>
class multi_ptr;
template <typename T, access::address_space AddressSpace = access::address_space::global_space>
class atomic;

namespace ext::oneapi::experimental {
enum class host_access_enum { read, write, read_write, none };
template <typename T, typename PropertyListT> class device_global;
} // namespace ext::oneapi::experimental

} // namespace sycl
