// Programs written for other implementations use these with no include of their own.
// RUN: %falx -fsyntax-only %s
#include <sycl/sycl.hpp>

int main() {
  const auto start = std::chrono::steady_clock::now();
  std::unordered_map<int, std::vector<double>> roots;
  roots[4].push_back(std::sqrt(4.0));
  assert(roots.size() == 1);
  std::cout << start.time_since_epoch().count();
}
