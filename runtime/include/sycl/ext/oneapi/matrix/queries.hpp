// sycl_ext_oneapi_matrix: which shapes and types suit a device. All others run too, more slowly.
#pragma once

#include <sycl/ext/oneapi/experimental/device_architecture.hpp>
#include <sycl/ext/oneapi/matrix/joint_matrix.hpp>

#include <cstddef>
#include <vector>

namespace sycl::ext::oneapi::experimental::matrix {

struct combination {
  std::size_t max_msize, max_nsize, max_ksize;
  std::size_t msize, nsize, ksize;
  matrix_type atype, btype, ctype, dtype;
};

} // namespace sycl::ext::oneapi::experimental::matrix

namespace sycl::detail::matrix_units {

/// A bit for each generation of matrix instructions.
enum family : unsigned {
  cdna1 = 1,
  cdna2 = 2,
  cdna3 = 4,
  cdna4 = 8,
  rdna = 16,
  turing = 32,
  ampere = 64, // and later
  cdna = cdna1 | cdna2 | cdna3 | cdna4,
  nvidia = turing | ampere,
  all = cdna | rdna | nvidia
};

/// The CPU counts as every family, so that it can test a program for any GPU.
constexpr unsigned families_of(ext::oneapi::experimental::architecture which) {
  using arch = ext::oneapi::experimental::architecture;
  if (which == arch::x86_64 || which == arch::intel_cpu_spr || which == arch::intel_cpu_gnr)
    return all;
  if (which >= arch::nvidia_gpu_sm_80)
    return ampere;
  if (which == arch::nvidia_gpu_sm_75)
    return turing;
  if (which >= arch::amd_gpu_gfx1100 && which <= arch::amd_gpu_gfx1201)
    return rdna;
  if (which == arch::amd_gpu_gfx950)
    return cdna4;
  if (which == arch::amd_gpu_gfx942)
    return cdna3;
  if (which == arch::amd_gpu_gfx90a)
    return cdna2;
  return which == arch::amd_gpu_gfx908 ? unsigned(cdna1) : 0;
}

/// A product that matrix instructions make, on the families that have them.
struct product {
  matrix_element a, b, c, d;
  unsigned m, n, k, families;
};

using type = matrix_element;

/// For each set of types, the first row that a family has is its default. The device compiler's
/// own lists are in amd/MatrixCores.cpp and nvidia/TensorCores.cpp.
inline constexpr product products[] = {
    {type::fp16, type::fp16, type::fp32, type::fp32, 16, 16, 32, cdna4},
    {type::fp16, type::fp16, type::fp32, type::fp32, 16, 16, 16, all},
    {type::fp16, type::fp16, type::fp32, type::fp32, 32, 8, 16, nvidia},
    {type::fp16, type::fp16, type::fp16, type::fp16, 16, 16, 16, all},
    {type::fp16, type::fp16, type::fp16, type::fp32, 16, 16, 16, all},
    {type::fp16, type::fp16, type::fp32, type::fp16, 16, 16, 16, all},
    {type::bf16, type::bf16, type::fp32, type::fp32, 16, 16, 32, cdna4},
    {type::bf16, type::bf16, type::fp32, type::fp32, 16, 16, 16, all & ~turing},
    {type::sint8, type::sint8, type::sint32, type::sint32, 16, 16, 64, cdna4},
    {type::sint8, type::sint8, type::sint32, type::sint32, 16, 16, 32, cdna3 | cdna4 | ampere},
    {type::sint8, type::sint8, type::sint32, type::sint32, 16, 16, 16, all},
    {type::uint8, type::uint8, type::sint32, type::sint32, 16, 16, 16, rdna | nvidia},
    {type::uint8, type::sint8, type::sint32, type::sint32, 16, 16, 16, rdna | nvidia},
    {type::sint8, type::uint8, type::sint32, type::sint32, 16, 16, 16, rdna | nvidia},
    {type::tf32, type::tf32, type::fp32, type::fp32, 16, 16, 8, cdna | ampere},
    {type::fp32, type::fp32, type::fp32, type::fp32, 16, 16, 4, cdna},
    {type::fp64, type::fp64, type::fp64, type::fp64, 16, 16, 4, (cdna & ~cdna1) | ampere},
    {type::fp64, type::fp64, type::fp64, type::fp64, 8, 8, 4, ampere}};

/// Where there are no instructions for the types, this is the shape that most GPUs have.
template <typename Ta, typename Tb, typename Tc, typename Td>
constexpr product default_product(ext::oneapi::experimental::architecture which) {
  constexpr product common = {matrix_element_of<Ta>(),
                              matrix_element_of<Tb>(),
                              matrix_element_of<Tc>(),
                              matrix_element_of<Td>(),
                              16,
                              16,
                              16,
                              0};
  for (const product &each : products)
    if (each.families & families_of(which) && each.a == common.a && each.b == common.b &&
        each.c == common.c && each.d == common.d)
      return each;
  return common;
}

} // namespace sycl::detail::matrix_units

namespace sycl::ext::oneapi::experimental {

namespace matrix {

/// With sizes, checks that joint_matrix_mad takes them. Without, chooses sizes that suit `Arch`.
template <architecture Arch, typename Ta, typename Tb, typename Tc, typename Td = Tc,
          std::size_t sM = 0, std::size_t sN = 0, std::size_t sK = 0>
struct matrix_params {
private:
  static constexpr bool chooses = sM == 0 && sN == 0 && sK == 0;
  static constexpr auto usual = sycl::detail::matrix_units::default_product<Ta, Tb, Tc, Td>(Arch);
  static constexpr std::size_t most = sycl::detail::max_matrix_side;

  static_assert(sycl::detail::can_multiply<Ta, Tb, Tc, Td>(),
                "A and B must have one type, apart from being signed or not, and C and D must hold "
                "integers if and only if they do");
  static_assert(chooses || (sM && sN && sK && sM <= most && sN <= most && sK <= most),
                "M, N and K must each be from 1 to 64, or all be left out");

public:
  static constexpr std::size_t M = chooses ? usual.m : sM;
  static constexpr std::size_t N = chooses ? usual.n : sN;
  static constexpr std::size_t K = chooses ? usual.k : sK;

  template <typename Group, layout Layout>
  using joint_matrix_a = joint_matrix<Group, Ta, use::a, M, K, Layout>;
  template <typename Group, layout Layout>
  using joint_matrix_b = joint_matrix<Group, Tb, use::b, K, N, Layout>;
  template <typename Group> using joint_matrix_c = joint_matrix<Group, Tc, use::accumulator, M, N>;
  template <typename Group> using joint_matrix_d = joint_matrix<Group, Td, use::accumulator, M, N>;
};

} // namespace matrix

namespace info::device {

/// What the device's matrix instructions multiply, which on a GPU without any is nothing.
struct matrix_combinations {
  using return_type = std::vector<matrix::combination>;

  template <typename List = return_type> static List get(const sycl::device &subject) {
    namespace units = sycl::detail::matrix_units;
    const unsigned families = units::families_of(architecture::get(subject));
    List found;
    for (const units::product &each : units::products)
      if (each.families & families)
        found.push_back({0, 0, 0, each.m, each.n, each.k, each.a, each.b, each.c, each.d});
    return found;
  }
};

} // namespace info::device
} // namespace sycl::ext::oneapi::experimental
