// sycl_khr_dynamic_addrspace_cast: casts that give null for a pointer into another space.
#pragma once

#include <sycl/multi_ptr.hpp>
#include <sycl/version.hpp>

namespace sycl::khr {

template <access::address_space Space, typename ElementType>
multi_ptr<ElementType, Space, access::decorated::no> dynamic_addrspace_cast(ElementType *ptr) {
  return address_space_cast<Space, access::decorated::no>(ptr);
}

template <access::address_space Space, typename ElementType, access::decorated DecorateAddress>
multi_ptr<ElementType, Space, DecorateAddress>
dynamic_addrspace_cast(multi_ptr<ElementType, addrspace_generic, DecorateAddress> ptr) {
  return address_space_cast<Space, DecorateAddress>(ptr.get());
}

} // namespace sycl::khr
