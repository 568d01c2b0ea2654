// Runs the kernels of two images over awkward grids, and fails if their results differ.
// Usage: compare FIRST.so SECOND.so range|nd_range DIMENSIONS
#include "format/Launch.h"
#include "random_kernel.hpp"

#include <dlfcn.h>
#include <initializer_list>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

using namespace falx::format;

struct shape {
  unsigned extent[3], group[3];
};
constexpr shape ranges[3][4] = {
    {{{1, 1, 1}, {}}, {{37, 1, 1}, {}}, {{256, 1, 1}, {}}, {{1021, 1, 1}, {}}},
    {{{1, 9, 1}, {}}, {{37, 5, 1}, {}}, {{64, 4, 1}, {}}, {{16, 33, 1}, {}}},
    {{{1, 2, 3}, {}}, {{19, 3, 5}, {}}, {{48, 2, 2}, {}}, {{5, 1, 7}, {}}}};
constexpr shape nd_ranges[3][4] = {{{{5, 1, 1}, {1, 1, 1}},
                                    {{7, 1, 1}, {37, 1, 1}},
                                    {{4, 1, 1}, {128, 1, 1}},
                                    {{9, 1, 1}, {16, 1, 1}}},
                                   {{{3, 2, 1}, {5, 7, 1}},
                                    {{2, 3, 1}, {8, 8, 1}},
                                    {{2, 2, 1}, {16, 4, 1}},
                                    {{1, 2, 1}, {64, 3, 1}}},
                                   {{{2, 1, 2}, {3, 5, 2}},
                                    {{1, 2, 2}, {8, 2, 3}},
                                    {{2, 2, 1}, {32, 2, 2}},
                                    {{1, 1, 1}, {1, 1, 9}}}};

struct results {
  unsigned out[outputs * max_items], totals[counters];
};

static unsigned input[2 * input_reach];
alignas(4096) static char workspace[cpuWorkspaceBytes(16384, MaxGroupSize)];

static void run(void *entry, const shape &launch, unsigned n, results &into) {
  Grid grid;
  for (int axis = 0; axis < 3; ++axis) {
    grid.Extent[axis] = launch.extent[axis];
    grid.GroupSize[axis] = launch.group[axis] ? launch.group[axis] : 1;
  }
  into = {};
  memset(workspace, 0, MaxGroupSize * sizeof(unsigned));
  alignas(16)
      const random_arguments arguments{input + input_reach, into.out, into.totals, n, n / 2 + 1};
  const size_t units = grid.Extent[0] * grid.Extent[1] * grid.Extent[2];
  reinterpret_cast<CpuEntry *>(entry)(&arguments, &grid, 0, units / 3, workspace);
  reinterpret_cast<CpuEntry *>(entry)(&arguments, &grid, units / 3, units, workspace);
}

int main(int, char **arguments) {
  void *images[] = {dlopen(arguments[1], RTLD_NOW), dlopen(arguments[2], RTLD_NOW)};
  if (!images[0] || !images[1])
    return puts(dlerror()), 1;
  for (unsigned &each : input)
    each = rand();
  const auto &shapes = (strcmp(arguments[3], "range") ? nd_ranges : ranges)[atoi(arguments[4]) - 1];
  for (int number = 0;; ++number) {
    char name[32];
    snprintf(name, sizeof name, "_ZTS4k%03d", number);
    if (!dlsym(images[0], name))
      return number == 0;
    for (const shape &launch : shapes)
      for (unsigned n : {3, 32, 50, 97}) {
        static results first, second;
        run(dlsym(images[0], name), launch, n, first);
        run(dlsym(images[1], name), launch, n, second);
        if (memcmp(&first, &second, sizeof first) != 0)
          return printf("%s differs on shape %td with n = %u\n", name, &launch - shapes, n), 1;
      }
  }
}
