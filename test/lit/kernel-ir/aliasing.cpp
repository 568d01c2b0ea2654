// What a GPU kernel gains from separate allocations and from `restrict`, and when it must not.
// "ld.global.nc" is a load that may be moved ahead of any store.
// RUN: %device_pass %s > %t.ll
// DEFINE: %{ptx} = falx-device-compile %t.ll --kind=nd_range --offload-arch=sm_90
// DEFINE: %{apart} = --assume=6,0,8,1,6,8,8,2
// DEFINE: %{together} = --assume=6,0,8,1,6,8,8,1
// DEFINE: %{moves} = FileCheck %s --check-prefix=MOVES
// DEFINE: %{stays} = FileCheck %s --check-prefix=STAYS --implicit-check-not=ld.global.nc
// MOVES: ld.global.nc
// STAYS: ld.global
#include "bare_kernel.hpp"

static void copy(const int *__restrict from, int *__restrict to) { to[item()] = from[item() + 1]; }

class sums;
class indirect;
class awaits;
class restricted;
class swaps;
void run(int *from, int *to, int **table, int turns) {
  // The sum stays in a register.
  // RUN: %{ptx} --only=_ZTS4sums %{apart} | grep -a st.global | count 1
  // RUN: %{ptx} --only=_ZTS4sums %{apart} | %{moves}
  // RUN: %{ptx} --only=_ZTS4sums %{together} | grep -a st.global | count 4
  // RUN: %{ptx} --only=_ZTS4sums %{together} | %{stays}
  // RUN: %{ptx} --only=_ZTS4sums --assume=6,0,8,1 | %{stays}
  kernel<sums>([from, to] {
    for (int i = 0; i < 4; ++i)
      to[item()] += from[i];
  });

  // A pointer that is read from memory may point anywhere.
  // RUN: %{ptx} --only=_ZTS8indirect %{apart} | %{stays}
  kernel<indirect>([from, table] { *table[item()] = from[item()]; });

  // The host, or another kernel, may write before it sets the flag.
  // RUN: %{ptx} --only=_ZTS6awaits %{apart} | %{stays}
  kernel<awaits>([from, to] {
    while (!__atomic_load_n(to, __ATOMIC_ACQUIRE)) {
    }
    to[1] = from[item()];
  });

  // RUN: %{ptx} --only=_ZTS10restricted | %{moves}
  kernel<restricted>([from, to] { copy(from, to); });

  // Each turn reads what the last one wrote.
  // RUN: %{ptx} --only=_ZTS5swaps | %{stays}
  // RUN: %{ptx} --only=_ZTS5swaps %{apart} | %{stays}
  kernel<swaps>([from, to, turns] {
#pragma nounroll
    for (int i = 0; i < turns; ++i)
      copy(i % 2 ? to : from, i % 2 ? from : to);
  });
}
