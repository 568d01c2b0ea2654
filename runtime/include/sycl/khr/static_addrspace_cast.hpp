// sycl_khr_static_addrspace_cast: casts that check nothing.
#pragma once

#include <sycl/multi_ptr.hpp>
#include <sycl/version.hpp>

namespace sycl::khr {

template <access::address_space Space, typename ElementType>
multi_ptr<ElementType, Space, access::decorated::no> static_addrspace_cast(ElementType *ptr) {
  return multi_ptr<ElementType, Space, access::decorated::no>(ptr);
}

template <access::address_space Space, typename ElementType, access::decorated DecorateAddress>
multi_ptr<ElementType, Space, DecorateAddress>
static_addrspace_cast(multi_ptr<ElementType, addrspace_generic, DecorateAddress> ptr) {
  return multi_ptr<ElementType, Space, DecorateAddress>(ptr.get());
}

} // namespace sycl::khr
