// The host's side of sycl_ext_oneapi_device_architecture. Kernels have no if_architecture_is, so
// the extension's macro is not defined.
#pragma once

#include <sycl/detail/descriptors.hpp>

// clang-format off
#define FALX_AMD_PROCESSORS(each) \
  each(700) each(701) each(702) each(703) each(704) each(705) each(801) each(802) each(803) \
  each(805) each(810) each(900) each(902) each(904) each(906) each(908) each(909) each(90a) \
  each(90c) each(940) each(941) each(942) each(950) each(1010) each(1011) each(1012) each(1013) \
  each(1030) each(1031) each(1032) each(1033) each(1034) each(1035) each(1036) each(1100) \
  each(1101) each(1102) each(1103) each(1150) each(1151) each(1152) each(1153) each(1200) \
  each(1201)
#define FALX_NVIDIA_CAPABILITIES(each) \
  each(50) each(52) each(53) each(60) each(61) each(62) each(70) each(72) each(75) each(80) \
  each(86) each(87) each(89) each(90) each(100) each(103) each(110) each(120) each(121)
// clang-format on

namespace sycl::ext::oneapi::experimental {

// An AMD or NVIDIA GPU's value is made of its number, so a new one finds its place in the order.
#define FALX_AMD(processor) amd_gpu_gfx##processor = 0x20000 + 0x##processor,
#define FALX_NVIDIA(capability) nvidia_gpu_sm_##capability = 0x30000 + 2 * capability,

// clang-format off
enum class architecture : std::uint32_t {
  unknown, x86_64, intel_cpu_spr, intel_cpu_gnr,
  FALX_AMD_PROCESSORS(FALX_AMD)
  FALX_NVIDIA_CAPABILITIES(FALX_NVIDIA)
  nvidia_gpu_sm_90a = nvidia_gpu_sm_90 + 1,

  // No device has these. They let programs compile that test for them.
  intel_gpu_bdw = 0x10000, intel_gpu_skl, intel_gpu_kbl, intel_gpu_cfl, intel_gpu_apl,
  intel_gpu_glk, intel_gpu_whl, intel_gpu_aml, intel_gpu_cml, intel_gpu_icllp, intel_gpu_ehl,
  intel_gpu_tgllp, intel_gpu_rkl, intel_gpu_adl_s, intel_gpu_adl_p, intel_gpu_adl_n,
  intel_gpu_dg1, intel_gpu_acm_g10, intel_gpu_acm_g11, intel_gpu_acm_g12, intel_gpu_pvc,
  intel_gpu_pvc_vg, intel_gpu_mtl_u, intel_gpu_mtl_h, intel_gpu_arl_h, intel_gpu_bmg_g21,
  intel_gpu_bmg_g31, intel_gpu_lnl_m, intel_gpu_ptl_h, intel_gpu_ptl_u, intel_gpu_wcl,
  intel_gpu_nvl_s, intel_gpu_nvl_u,

  intel_gpu_8_0_0 = intel_gpu_bdw, intel_gpu_9_0_9 = intel_gpu_skl,
  intel_gpu_9_1_9 = intel_gpu_kbl, intel_gpu_9_2_9 = intel_gpu_cfl, intel_gpu_bxt = intel_gpu_apl,
  intel_gpu_9_3_0 = intel_gpu_apl, intel_gpu_9_4_0 = intel_gpu_glk,
  intel_gpu_9_5_0 = intel_gpu_whl, intel_gpu_9_6_0 = intel_gpu_aml,
  intel_gpu_9_7_0 = intel_gpu_cml, intel_gpu_icl = intel_gpu_icllp,
  intel_gpu_11_0_0 = intel_gpu_icllp, intel_gpu_jsl = intel_gpu_ehl,
  intel_gpu_11_2_0 = intel_gpu_ehl, intel_gpu_tgl = intel_gpu_tgllp,
  intel_gpu_12_0_0 = intel_gpu_tgllp, intel_gpu_12_1_0 = intel_gpu_rkl,
  intel_gpu_rpl_s = intel_gpu_adl_s, intel_gpu_12_2_0 = intel_gpu_adl_s,
  intel_gpu_12_3_0 = intel_gpu_adl_p, intel_gpu_12_4_0 = intel_gpu_adl_n,
  intel_gpu_12_10_0 = intel_gpu_dg1, intel_gpu_dg2_g10 = intel_gpu_acm_g10,
  intel_gpu_12_55_8 = intel_gpu_acm_g10, intel_gpu_dg2_g11 = intel_gpu_acm_g11,
  intel_gpu_12_56_5 = intel_gpu_acm_g11, intel_gpu_dg2_g12 = intel_gpu_acm_g12,
  intel_gpu_12_57_0 = intel_gpu_acm_g12, intel_gpu_12_60_7 = intel_gpu_pvc,
  intel_gpu_12_61_7 = intel_gpu_pvc_vg, intel_gpu_mtl_s = intel_gpu_mtl_u,
  intel_gpu_arl_u = intel_gpu_mtl_u, intel_gpu_arl_s = intel_gpu_mtl_u,
  intel_gpu_12_70_4 = intel_gpu_mtl_u, intel_gpu_12_71_4 = intel_gpu_mtl_h,
  intel_gpu_12_74_4 = intel_gpu_arl_h, intel_gpu_20_1_4 = intel_gpu_bmg_g21,
  intel_gpu_20_4_4 = intel_gpu_lnl_m
};
// clang-format on

#undef FALX_AMD
#undef FALX_NVIDIA

enum class arch_category : std::uint32_t { intel_gpu, nvidia_gpu, amd_gpu };

namespace info::device {

struct architecture {
  using return_type = experimental::architecture;

  static return_type get(const sycl::device &subject) {
    if (subject.is_cpu())
      return return_type::x86_64;
    // An AMD GPU's modes follow a colon.
    const char *const name = sycl::detail::facts_of(subject).architecture;
    const std::size_t length = __builtin_strcspn(name, ":");
#define FALX_TRY(text, value)                                                                      \
  if (length == sizeof(text) - 1 && __builtin_memcmp(name, text, sizeof(text) - 1) == 0)           \
    return return_type::value;
#define FALX_AMD(processor) FALX_TRY("gfx" #processor, amd_gpu_gfx##processor)
#define FALX_NVIDIA(capability) FALX_TRY("sm_" #capability, nvidia_gpu_sm_##capability)
    FALX_AMD_PROCESSORS(FALX_AMD)
    FALX_NVIDIA_CAPABILITIES(FALX_NVIDIA)
#undef FALX_TRY
#undef FALX_AMD
#undef FALX_NVIDIA
    return return_type::unknown;
  }
};

} // namespace info::device
} // namespace sycl::ext::oneapi::experimental

#undef FALX_AMD_PROCESSORS
#undef FALX_NVIDIA_CAPABILITIES

inline bool
sycl::device::ext_oneapi_architecture_is(ext::oneapi::experimental::architecture wanted) const {
  return get_info<ext::oneapi::experimental::info::device::architecture>() == wanted;
}

inline bool
sycl::device::ext_oneapi_architecture_is(ext::oneapi::experimental::arch_category wanted) const {
  using category = ext::oneapi::experimental::arch_category;
  constexpr std::uint32_t amd = 0x1002, nvidia = 0x10de;
  const std::uint32_t vendor = detail::facts_of(*this).vendor_id;
  return (wanted == category::amd_gpu && vendor == amd) ||
         (wanted == category::nvidia_gpu && vendor == nvidia);
}
