// Random programs of buffers, queues, contexts, host tasks and threads, on the real devices. The
// arguments are the first seed and the number of programs.
// RUN: %falx -O1 %s -o %t && %t 0 50
#include "random_program.hpp"

#include <cstdio>
#include <cstdlib>

int main(int, char **argv) {
  const unsigned first = std::atoi(argv[1]), count = std::atoi(argv[2]);
  int status = 0;
  for (unsigned seed = first; seed < first + count; ++seed) {
    for (const std::string &failure : random_program::run(seed)) {
      std::printf("seed %u: %s\n", seed, failure.c_str());
      status = 1;
    }
  }
  return status;
}
