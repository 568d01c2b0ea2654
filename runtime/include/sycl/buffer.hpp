// Buffers: data that the runtime moves to wherever it is needed.
#pragma once

#include <sycl/detail/buffer_sources.hpp>
#include <sycl/detail/standard.hpp>

namespace sycl {
namespace detail {

template <typename Iterator> using iterated = typename std::iterator_traits<Iterator>::value_type;

template <typename Container, typename T>
using if_container_of =
    std::enable_if_t<std::is_convertible_v<decltype(std::size(std::declval<Container &>()),
                                                    std::data(std::declval<Container &>())),
                                           const T *>,
                     int>;

template <typename T>
using if_allocator = decltype(std::declval<T &>().allocate(std::size_t()), int());

} // namespace detail

template <typename T, int Dimensions, typename AllocatorT>
class buffer : public detail::by_reference<buffer<T, Dimensions, AllocatorT>>,
               public detail::with_properties<buffer<T, Dimensions, AllocatorT>> {
  using range_type = range<Dimensions>;
  using id_type = id<Dimensions>;

  template <typename U, int D>
  using reinterpreted = buffer<
      U, D,
      typename std::allocator_traits<AllocatorT>::template rebind_alloc<std::remove_const_t<U>>>;

public:
  using value_type = T;
  using reference = value_type &;
  using const_reference = const value_type &;
  using allocator_type = AllocatorT;

  buffer(const range_type &size, const property_list &list = {})
      : buffer(nullptr, size, AllocatorT(), list) {}
  buffer(const range_type &size, AllocatorT with, const property_list &list = {})
      : buffer(nullptr, size, with, list) {}

  /// `first` is a plain, shared or unique pointer.
  buffer(detail::host_data<T> first, const range_type &size, const property_list &list = {})
      : buffer(first, size, AllocatorT(), list) {}
  buffer(detail::host_data<T> first, const range_type &size, AllocatorT with,
         const property_list &list = {})
      : extent(size), allocator(with), given(list) {
    create(first);
  }

  template <typename Container, detail::if_container_of<Container, T> = 0>
  buffer(Container &container, const property_list &list = {})
      : buffer(container, AllocatorT(), list) {}
  template <typename Container, detail::if_container_of<Container, T> = 0>
  buffer(Container &container, AllocatorT with, const property_list &list = {})
      : buffer(std::data(container), range<1>(std::size(container)), with, list) {}

  template <typename Iterator, typename = detail::iterated<Iterator>>
  buffer(Iterator first, Iterator last, const property_list &list = {})
      : buffer(first, last, AllocatorT(), list) {}
  template <typename Iterator, typename = detail::iterated<Iterator>>
  buffer(Iterator first, Iterator last, AllocatorT with, const property_list &list = {})
      : allocator(with), given(list) {
    static_assert(Dimensions == 1, "a buffer made from iterators has one dimension");
    struct element { // keeps std::vector<bool> away
      std::remove_const_t<T> value;
    };
    std::vector<element> elements;
    for (; first != last; ++first)
      elements.push_back({static_cast<T>(*first)});
    extent = elements.size();
    detail::host_data<T> copied(nullptr);
    copied.data = elements.data();
    copied.flags = FALX_BUFFER_COPY_DATA;
    create(copied);
  }

  buffer(buffer &parent, const id_type &base, const range_type &size)
      : extent(size), allocator(parent.allocator), given(parent.given), is_sub(true) {
    parent.check_sub_buffer(base, size);
    detail::check(falx_buffer_create_sub(parent.object(),
                                         detail::linearize(base, parent.extent) * sizeof(T),
                                         byte_size(), self.out()));
  }

  range_type get_range() const { return extent; }
  std::size_t size() const noexcept { return extent.size(); }
  std::size_t byte_size() const noexcept { return size() * sizeof(T); }
  std::size_t get_count() const { return size(); }
  std::size_t get_size() const { return byte_size(); }
  AllocatorT get_allocator() const { return allocator; }
  bool is_sub_buffer() const { return is_sub; }

  template <access_mode Mode = detail::default_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler &group) {
    return {*this, group};
  }
  template <access_mode Mode = detail::default_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler &group, range_type size,
                                                   id_type offset = {}) {
    return {*this, group, size, offset};
  }
  template <access_mode Mode> accessor<T, Dimensions, Mode, target::host_buffer> get_access() {
    return {*this};
  }
  template <access_mode Mode>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access(range_type size,
                                                                id_type offset = {}) {
    return {*this, size, offset};
  }

  // Defined with the accessors that they make.
  template <typename... Args> auto get_access(Args &&...args);
  template <typename... Args> auto get_host_access(Args &&...args);

  template <typename Destination = std::nullptr_t>
  void set_final_data(Destination destination = nullptr) {
    falx_buffer_set_final_data(object(), detail::describe_final_data<T>(std::move(destination)));
  }
  void set_write_back(bool flag = true) { falx_buffer_set_write_back(object(), flag); }

  template <typename U, int D> reinterpreted<U, D> reinterpret(range<D> size) const {
    if (detail::byte_count(size, sizeof(U)) != byte_size())
      detail::raise(errc::invalid, "reinterpret: the new type and range must cover exactly the "
                                   "bytes of the buffer");
    return detail::impl::make<reinterpreted<U, D>>(*this, size);
  }

  template <typename U, int D = Dimensions,
            std::enable_if_t<D == 1 || (D == Dimensions && sizeof(U) == sizeof(T)), int> = 0>
  reinterpreted<U, D> reinterpret() const {
    if constexpr (D == 1)
      return reinterpret<U, 1>(range<1>(byte_size() / sizeof(U)));
    else
      return reinterpret<U, D>(extent);
  }

private:
  friend detail::impl;
  friend detail::with_properties<buffer>;
  template <typename, int, typename> friend class buffer;

  template <typename Other>
  buffer(detail::internal, const Other &original, range_type size)
      : extent(size), allocator(original.allocator), given(original.given), is_sub(original.is_sub),
        self(original.self) {}

  falx_buffer *object() const noexcept { return self.get(); }
  falx_buffer *&counted() noexcept { return *self.out(); }
  const property_list &properties() const { return given; }

  void create(const detail::host_data<T> &first) {
    falx_buffer_spec spec = {};
    spec.flags = first.flags;
    spec.size = detail::byte_count(extent, sizeof(T));
    spec.alignment = alignof(T);
    spec.host_data = first.data;
    spec.host_owner = first.owner;
    spec.allocator = detail::describe_allocator(allocator);
    self = detail::create_buffer(spec, given);
  }

  void check_sub_buffer(const id_type &base, const range_type &size) const {
    if (is_sub)
      detail::raise(errc::invalid, "a sub-buffer cannot have sub-buffers; make it from the parent");
    bool spans_rows = false;
    for (int i = 0; i < Dimensions; ++i) {
      if (size[i] > extent[i] || base[i] > extent[i] - size[i])
        detail::raise(errc::invalid, "the sub-buffer reaches outside its parent; reduce its base "
                                     "index or range");
      if (spans_rows && size[i] != extent[i])
        detail::raise(errc::invalid, "the sub-buffer is not contiguous; take whole rows, or use a "
                                     "ranged accessor");
      spans_rows = spans_rows || size[i] > 1;
    }
  }

  range_type extent;
  AllocatorT allocator;
  property_list given;
  bool is_sub = false;
  detail::handle<falx_buffer> self;
};

template <typename Iterator, typename A, detail::if_allocator<A> = 0>
buffer(Iterator, Iterator, A, const property_list & = {})
    -> buffer<detail::iterated<Iterator>, 1, A>;
template <typename Iterator>
buffer(Iterator, Iterator, const property_list & = {}) -> buffer<detail::iterated<Iterator>, 1>;

template <typename T, int D, typename A, detail::if_allocator<A> = 0>
buffer(const T *, const range<D> &, A, const property_list & = {}) -> buffer<T, D, A>;
template <typename T, int D = 1>
buffer(const T *, const range<D> &, const property_list & = {}) -> buffer<T, D>;

template <typename T, int D, typename A, detail::if_allocator<A> = 0>
buffer(std::shared_ptr<T>, const range<D> &, A, const property_list & = {})
    -> buffer<std::remove_extent_t<T>, D, A>;
template <typename T, int D>
buffer(std::shared_ptr<T>, const range<D> &, const property_list & = {})
    -> buffer<std::remove_extent_t<T>, D>;

template <typename C, typename A, detail::if_container_of<C, void> = 0, detail::if_allocator<A> = 0>
buffer(C &, A, const property_list & = {}) -> buffer<typename C::value_type, 1, A>;
template <typename C, detail::if_container_of<C, void> = 0>
buffer(C &, const property_list & = {}) -> buffer<typename C::value_type, 1>;

} // namespace sycl

template <typename T, int D, typename A>
struct std::hash<sycl::buffer<T, D, A>> : sycl::detail::reference_hash<sycl::buffer<T, D, A>> {};
