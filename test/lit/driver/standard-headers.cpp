// Programs written for other implementations use these with no include of their own.
// RUN: %falx -fsyntax-only %s
// RUN: %falx -fsyntax-only -fsycl -DAS_DPCPP %s
#include <sycl/sycl.hpp>

int main() {
  const auto start = std::chrono::steady_clock::now();
  std::unordered_map<int, std::vector<double>> roots;
  roots[4].push_back(std::sqrt(4.0));
  assert(roots.size() == 1);
  std::cout << start.time_since_epoch().count();
#ifdef AS_DPCPP
  std::atomic<int> largest = INT_MAX;
  [[maybe_unused]] std::recursive_mutex lock;
  std::ostringstream text;
  text << std::setw(3) << std::accumulate(roots[4].begin(), roots[4].end(), 0.0) << largest;
  std::ofstream(std::filesystem::path("unused")) << std::strlen("") << std::bitset<3>(1);
  return std::count(roots[4].begin(), roots[4].end(), std::optional(2.0).value());
#endif
}

// oneMath's sparse back ends count on these of DPC++'s own names.
#ifdef AS_DPCPP
ur_context_handle_t runtime_context;
HIPcontext hip_context;
using sycl::detail::pi::contextSetExtendedDeleter;
#endif
