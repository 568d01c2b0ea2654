// The atomic type of SYCL 1.2.1, which atomic_ref replaces.
#pragma once

#include <sycl/atomic_ref.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

template <typename T, access::address_space AddressSpace> class atomic {
  static constexpr memory_order relaxed = memory_order::relaxed;
  static constexpr memory_scope scope =
      AddressSpace == addrspace_local ? memory_scope::work_group : memory_scope::device;

  auto ref() const { return atomic_ref<T, relaxed, scope>(*object); }

public:
  template <typename PointerT, access::decorated IsDecorated>
  atomic(multi_ptr<PointerT, AddressSpace, IsDecorated> pointer)
      : object(reinterpret_cast<T *>(pointer.get())) {}

  void store(T operand, memory_order order = relaxed) { ref().store(operand, order); }
  T load(memory_order order = relaxed) const { return ref().load(order); }
  T exchange(T operand, memory_order order = relaxed) { return ref().exchange(operand, order); }
  bool compare_exchange_strong(T &expected, T desired, memory_order success = relaxed,
                               memory_order failure = relaxed) {
    return ref().compare_exchange_strong(expected, desired, success, failure);
  }
  T fetch_add(T operand, memory_order order = relaxed) { return ref().fetch_add(operand, order); }
  T fetch_sub(T operand, memory_order order = relaxed) { return ref().fetch_sub(operand, order); }
  T fetch_and(T operand, memory_order order = relaxed) { return ref().fetch_and(operand, order); }
  T fetch_or(T operand, memory_order order = relaxed) { return ref().fetch_or(operand, order); }
  T fetch_xor(T operand, memory_order order = relaxed) { return ref().fetch_xor(operand, order); }
  T fetch_min(T operand, memory_order order = relaxed) { return ref().fetch_min(operand, order); }
  T fetch_max(T operand, memory_order order = relaxed) { return ref().fetch_max(operand, order); }

private:
  T *object;
};

template <typename T, addrspace Space>
void atomic_store(atomic<T, Space> object, T operand, memory_order order = memory_order_relaxed) {
  object.store(operand, order);
}
template <typename T, addrspace Space>
T atomic_load(atomic<T, Space> object, memory_order order = memory_order_relaxed) {
  return object.load(order);
}
template <typename T, addrspace Space>
bool atomic_compare_exchange_strong(atomic<T, Space> object, T &expected, T desired,
                                    memory_order success = memory_order_relaxed,
                                    memory_order failure = memory_order_relaxed) {
  return object.compare_exchange_strong(expected, desired, success, failure);
}
template <typename T, addrspace Space>
T atomic_exchange(atomic<T, Space> object, T operand, memory_order order = memory_order_relaxed) {
  return object.exchange(operand, order);
}
template <typename T, addrspace Space>
T atomic_fetch_add(atomic<T, Space> object, T operand, memory_order order = memory_order_relaxed) {
  return object.fetch_add(operand, order);
}
template <typename T, addrspace Space>
T atomic_fetch_sub(atomic<T, Space> object, T operand, memory_order order = memory_order_relaxed) {
  return object.fetch_sub(operand, order);
}
template <typename T, addrspace Space>
T atomic_fetch_and(atomic<T, Space> object, T operand, memory_order order = memory_order_relaxed) {
  return object.fetch_and(operand, order);
}
template <typename T, addrspace Space>
T atomic_fetch_or(atomic<T, Space> object, T operand, memory_order order = memory_order_relaxed) {
  return object.fetch_or(operand, order);
}
template <typename T, addrspace Space>
T atomic_fetch_xor(atomic<T, Space> object, T operand, memory_order order = memory_order_relaxed) {
  return object.fetch_xor(operand, order);
}
template <typename T, addrspace Space>
T atomic_fetch_min(atomic<T, Space> object, T operand, memory_order order = memory_order_relaxed) {
  return object.fetch_min(operand, order);
}
template <typename T, addrspace Space>
T atomic_fetch_max(atomic<T, Space> object, T operand, memory_order order = memory_order_relaxed) {
  return object.fetch_max(operand, order);
}

} // namespace sycl
