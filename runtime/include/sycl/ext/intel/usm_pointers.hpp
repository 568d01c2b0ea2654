// sycl_ext_intel_usm_address_spaces: pointers that tell device USM from host USM.
#pragma once

#include <sycl/multi_ptr.hpp>

namespace sycl::ext::intel {

template <typename T, access::decorated IsDecorated = access::decorated::legacy>
using device_ptr = multi_ptr<T, access::address_space::ext_intel_global_device_space, IsDecorated>;
template <typename T> using raw_device_ptr = device_ptr<T, access::decorated::no>;
template <typename T> using decorated_device_ptr = device_ptr<T, access::decorated::yes>;

template <typename T, access::decorated IsDecorated = access::decorated::legacy>
using host_ptr = multi_ptr<T, access::address_space::ext_intel_global_host_space, IsDecorated>;
template <typename T> using raw_host_ptr = host_ptr<T, access::decorated::no>;
template <typename T> using decorated_host_ptr = host_ptr<T, access::decorated::yes>;

} // namespace sycl::ext::intel
