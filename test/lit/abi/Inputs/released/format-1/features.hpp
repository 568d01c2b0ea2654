#include <sycl/sycl.hpp>

extern SYCL_EXTERNAL sycl::ext::oneapi::experimental::device_global<int> counter;
/// The caller defines this, and a stored kernel calls it.
SYCL_EXTERNAL int adjust(int value);

/// Adds up the elements with a reduction.
int sum(sycl::queue &queue, sycl::buffer<int> &data);
/// Reverses each run of 16 elements through local memory, and adds the run's largest to each.
void reverse_runs(sycl::queue &queue, sycl::buffer<int> &data);
/// Adds adjust(step) to the counter, where step is a specialization constant.
void count(sycl::queue &queue, int step);
/// Negates the first element in a host task.
void negate_first(sycl::queue &queue, sycl::buffer<int> &data);
/// Throws errc::kernel_not_supported.
void need_accelerator(sycl::queue &queue);
