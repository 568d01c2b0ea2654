// Sees one of work_group_static.cpp's variables, and has one of its own with the name of another.
#include <sycl/sycl.hpp>

using sycl::ext::oneapi::experimental::work_group_static;

extern work_group_static<int> in_both_files;
static work_group_static<int> in_each_file;

SYCL_EXTERNAL void set_in_other_file(int value) {
  in_both_files = value;
  in_each_file = -1;
}
