// Misuse of joint_matrix gets an error that says what to change.
// RUN: not %falx -fsyntax-only -DTYPES %s 2>&1 | FileCheck %s --check-prefix=TYPES
// RUN: not %falx -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=NARROW
#include <sycl/sycl.hpp>

using namespace sycl::ext::oneapi::experimental::matrix;
using sycl::sub_group;

#ifdef TYPES
// TYPES: a joint_matrix's group must be sycl::sub_group
joint_matrix<sycl::group<1>, float, use::accumulator, 16, 16> of_a_work_group;
// TYPES: an A or a B needs layout::row_major or layout::col_major
joint_matrix<sub_group, float, use::a, 16, 16> without_layout;
// TYPES: a joint_matrix has 1 to 64 rows and columns; use an array of smaller ones
joint_matrix<sub_group, float, use::accumulator, 16, 128> too_wide;
// TYPES: the elements of a joint_matrix must be integers, half,
joint_matrix<sub_group, bool, use::accumulator, 16, 16> of_flags;

void mixed(sub_group team, joint_matrix<sub_group, float, use::accumulator, 8, 8> &c,
           joint_matrix<sub_group, sycl::half, use::a, 8, 8, layout::row_major> &a,
           joint_matrix<sub_group, float, use::b, 8, 8, layout::row_major> &b) {
  // TYPES: A and B must have one type, {{.*}}; convert with joint_matrix_copy
  joint_matrix_mad(team, c, a, b, c);
}
#else
void narrow(sycl::queue &queue, sycl::global_ptr<float> data) {
  // NARROW: refusals.cpp:[[@LINE+2]]:{{.*}} uses joint_matrix, which needs sub-groups of 8 or more; raise
  queue.parallel_for(sycl::nd_range<1>(4, 4),
                     [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(4)]] {
                       joint_matrix<sub_group, float, use::accumulator, 8, 8> m;
                       joint_matrix_load(item.get_sub_group(), m, data, 8, layout::row_major);
                     });
}
#endif
