// Describes a buffer's host data, allocator and final destination to the runtime.
#pragma once

#include <sycl/buffer_properties.hpp>
#include <sycl/range.hpp>

#include <memory>

namespace sycl::detail {

/// Any pointer that a buffer of T can start from.
template <typename T> class host_data {
  template <typename U>
  using if_element = std::enable_if_t<
      std::is_same_v<std::remove_const_t<std::remove_extent_t<U>>, std::remove_const_t<T>>, int>;

public:
  host_data(std::nullptr_t) {}

  template <typename U, if_element<U> = 0>
  host_data(U *pointer)
      : data(const_cast<std::remove_const_t<U> *>(pointer)),
        flags(std::is_const_v<U> || std::is_const_v<T> ? FALX_BUFFER_CONST_DATA : 0) {}

  template <typename U, if_element<U> = 0>
  host_data(const std::shared_ptr<U> &shared) : host_data(shared.get()) {
    owner = give(shared);
  }

  template <typename U, typename Deleter, if_element<U> = 0>
  host_data(std::unique_ptr<U, Deleter> &&unique) : host_data(unique.get()) {
    owner = give(std::move(unique));
  }

  void *data = nullptr;
  std::uint32_t flags = 0;
  /// The buffer's constructor hands this to the runtime.
  falx_owned owner = {};
};

template <typename Allocator> falx_allocator describe_allocator(const Allocator &allocator) {
  using element = typename Allocator::value_type;
  if constexpr (std::is_same_v<Allocator, buffer_allocator<element>>) {
    return {};
  } else {
    static constexpr auto count = [](std::size_t bytes) {
      return (bytes + sizeof(element) - 1) / sizeof(element);
    };
    return {[](void *state, std::size_t bytes) -> void * {
              try {
                return static_cast<Allocator *>(state)->allocate(count(bytes));
              } catch (...) {
                return nullptr;
              }
            },
            [](void *state, void *memory, std::size_t bytes) {
              static_cast<Allocator *>(state)->deallocate(static_cast<element *>(memory),
                                                          count(bytes));
            },
            give(allocator)};
  }
}

/// Leaves a size that overflows for the runtime to refuse.
template <int D> std::size_t byte_count(const range<D> &size, std::size_t element) {
  for (int i = 0; i < D; ++i)
    if (size[i] == 0)
      return 0;
  for (int i = 0; i < D; ++i)
    if (__builtin_mul_overflow(element, size[i], &element))
      return ~std::size_t(0);
  return element;
}

inline handle<falx_buffer> create_buffer(falx_buffer_spec spec, const property_list &list) {
  const property_values &values = *impl::of(list);
  constexpr std::uint64_t use_host_ptr =
      property::buffer::use_host_ptr::bit | 1u << unsigned(property_id::image_use_host_ptr);
  if ((values.present & use_host_ptr) && !(spec.flags & FALX_BUFFER_COPY_DATA))
    spec.flags |= FALX_BUFFER_USE_HOST_DATA;
  spec.struct_size = sizeof spec;
  spec.mutex = values.mutex;
  handle<falx_buffer> result;
  check(falx_buffer_create(&spec, result.out()));
  return result;
}

template <typename T, typename Output>
void write_out(Output out, const void *contents, std::size_t bytes) {
  const T *const elements = static_cast<const T *>(contents);
  for (std::size_t i = 0; i < bytes / sizeof(T); ++i, ++out)
    *out = elements[i];
}

template <typename T> falx_final_data describe_final_data(std::nullptr_t) { return {}; }

template <typename T, typename U> falx_final_data describe_final_data(U *pointer) {
  if (!pointer)
    return {};
  return {[](void *state, const void *contents, std::size_t bytes) {
            if constexpr (std::is_void_v<U> || std::is_same_v<U, std::remove_const_t<T>>)
              __builtin_memmove(state, contents, bytes);
            else
              write_out<T>(static_cast<U *>(state), contents, bytes);
          },
          {pointer, nullptr}};
}

template <typename T, typename U> falx_final_data describe_final_data(std::weak_ptr<U> weak) {
  return {[](void *state, const void *contents, std::size_t bytes) {
            if (const auto alive = static_cast<std::weak_ptr<U> *>(state)->lock())
              __builtin_memmove(static_cast<void *>(alive.get()), contents, bytes);
          },
          give(std::move(weak))};
}

template <typename T, typename U> falx_final_data describe_final_data(std::shared_ptr<U> shared) {
  return describe_final_data<T>(std::weak_ptr<U>(shared));
}

template <typename T, typename Output> falx_final_data describe_final_data(Output iterator) {
  return {[](void *state, const void *contents, std::size_t bytes) {
            write_out<T>(*static_cast<Output *>(state), contents, bytes);
          },
          give(std::move(iterator))};
}

} // namespace sycl::detail
