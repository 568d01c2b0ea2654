// What devices report, and which of them a program sees.
#include "unittests/scheduler/SchedulerTest.h"

namespace falx::test {
namespace {

namespace intel = sycl::ext::intel::info::device;
using sycl::aspect;

using DeviceQuery = SchedulerTest;

TEST_F(DeviceQuery, UuidHasSixteenBytes) {
  Gpu.Answers = {{FALX_QUERY_UUID_LOW, 0x0706050403020100},
                 {FALX_QUERY_UUID_HIGH, 0x0F0E0D0C0B0A0908}};
  std::array<unsigned char, 16> Expected;
  std::iota(Expected.begin(), Expected.end(), 0);
  EXPECT_TRUE(gpu().has(aspect::ext_intel_device_info_uuid));
  EXPECT_EQ(gpu().get_info<intel::uuid>(), Expected);
}

TEST_F(DeviceQuery, FreeMemoryIsReadLive) {
  StaticAssertTypeEq<intel::free_memory::return_type, std::uint64_t>();
  for (const std::uint64_t Bytes : {std::uint64_t{5} << 32, std::uint64_t{7}}) {
    Gpu.Answers[FALX_QUERY_FREE_MEMORY] = Bytes;
    EXPECT_EQ(gpu().get_info<intel::free_memory>(), Bytes);
  }
  EXPECT_TRUE(gpu().has(aspect::ext_intel_free_memory));
}

TEST_F(DeviceQuery, MemoryClockRateIsInMegahertz) {
  StaticAssertTypeEq<intel::memory_clock_rate::return_type, std::uint32_t>();
  Gpu.Answers[FALX_QUERY_MEMORY_CLOCK_MHZ] = 1300;
  EXPECT_TRUE(gpu().has(aspect::ext_intel_memory_clock_rate));
  EXPECT_EQ(gpu().get_info<intel::memory_clock_rate>(), 1300U);
}

TEST_F(DeviceQuery, MemoryBusWidthIsInBits) {
  StaticAssertTypeEq<intel::memory_bus_width::return_type, std::uint32_t>();
  Gpu.Answers[FALX_QUERY_MEMORY_BUS_BITS] = 8192;
  EXPECT_TRUE(gpu().has(aspect::ext_intel_memory_bus_width));
  EXPECT_EQ(gpu().get_info<intel::memory_bus_width>(), 8192U);
}

TEST_F(DeviceQuery, FailedQueryMakesTheAspectFalse) {
  EXPECT_CALL(Gpu, query).WillRepeatedly(Return(Status(FALX_ERRC_RUNTIME, "no answer")));
  for (const aspect Each :
       {aspect::ext_intel_device_info_uuid, aspect::ext_intel_free_memory,
        aspect::ext_intel_memory_clock_rate, aspect::ext_intel_memory_bus_width})
    EXPECT_FALSE(gpu().has(Each));
}

TEST_F(DeviceQuery, BlockIoNeedsEsimdAndLoadsAndStores) {
  using BlockIo = sycl::ext::intel::esimd::info::device::has_2d_block_io_support;
  EXPECT_FALSE(gpu().get_info<BlockIo>());
  for (unsigned Bits = 0; Bits < 8; ++Bits) {
    Gpu.Answers = {{FALX_QUERY_ESIMD, Bits & 1},
                   {FALX_QUERY_BLOCK_LOAD_2D, Bits >> 1 & 1},
                   {FALX_QUERY_BLOCK_STORE_2D, Bits >> 2}};
    EXPECT_EQ(gpu().get_info<BlockIo>(), Bits == 7);
  }
}

TEST_F(DeviceQuery, ListsAreSplitWithNoEmptyEntry) {
  Gpu.DeviceFacts.built_in_kernels = "first;second;";
  Gpu.DeviceFacts.extensions = "one two ";
  const std::vector Ids = gpu().get_info<sycl::info::device::built_in_kernel_ids>();
  ASSERT_THAT(Ids, SizeIs(2));
  EXPECT_STREQ(Ids[0].get_name(), "first");
  EXPECT_STREQ(Ids[1].get_name(), "second");
  EXPECT_THAT(gpu().get_info<sycl::info::device::built_in_kernels>(),
              ElementsAre("first", "second"));
  EXPECT_THAT(gpu().get_info<sycl::info::device::extensions>(), ElementsAre("one", "two"));
}

TEST_F(DeviceQuery, BundleOfBuiltInKernelsIsRefused) {
  Gpu.DeviceFacts.built_in_kernels = "first";
  const auto GetBundle = [] {
    sycl::get_kernel_bundle<sycl::bundle_state::executable>(
        sycl::context(gpu()), gpu().get_info<sycl::info::device::built_in_kernel_ids>());
  };
  EXPECT_THAT(GetBundle, Raises(sycl::errc::kernel_argument, "Attempting to use a built-in kernel. "
                                                             "They are not fully supported"));
}

TEST_F(DeviceQuery, DefaultSelectorPrefersAGpu) {
  EXPECT_EQ(sycl::queue(sycl::default_selector{}).get_device(), gpu());
}

/// The visible devices, as "hip:0 cpu:0 ", or else the error.
std::string visibleWith(const char *FalxDevice, const char *OneApiSelector) {
  MockRuntime Own;
  Own.Options.DeviceFilter = FalxDevice;
  Own.Options.OneApiSelector = OneApiSelector;
  Own.start();
  try {
    std::string List;
    for (const sycl::device &Each : sycl::device::get_devices())
      List += (Each.is_cpu() ? "cpu:" : "hip:") +
              std::to_string(unwrap(sycl::detail::impl::of(Each)).id()) + ' ';
    return List;
  } catch (const sycl::exception &Error) {
    return Error.what();
  }
}

TEST(DeviceFilter, FalxDeviceRestrictsTheDevices) {
  EXPECT_EQ(visibleWith("", ""), "hip:0 hip:1 cpu:0 ");
  EXPECT_EQ(visibleWith("hip", ""), "hip:0 hip:1 ");
  EXPECT_EQ(visibleWith("HIP:1", ""), "hip:1 ");
  EXPECT_EQ(visibleWith("cpu", ""), "cpu:0 ");
}

TEST(DeviceFilter, AbsentDeviceIsAnErrorThatSaysWhy) {
  EXPECT_THAT(visibleWith("cuda", ""),
              AllOf(HasSubstr("FALX_DEVICE=cuda"), HasSubstr("no such driver")));
  EXPECT_THAT(visibleWith("hip:2", ""), HasSubstr("it has 2 devices"));
  EXPECT_THAT(visibleWith("cpu", "hip:*"),
              HasSubstr("FALX_DEVICE=cpu with ONEAPI_DEVICE_SELECTOR=hip:* matches no device"));
}

TEST(DeviceFilter, MalformedValueIsAnErrorThatShowsTheForm) {
  for (const char *Value : {"gpu", "hip:", "hip:x", "hip:-1", "hip:99999999999", ":0"})
    EXPECT_THAT(visibleWith(Value, ""), HasSubstr("as in hip:1")) << Value;
  for (const char *Value : {"hip", "hip:", "vulkan:*", "hip:0.1", "hip:0,,1", ";"})
    EXPECT_THAT(visibleWith("", Value), HasSubstr("as in hip:0,1")) << Value;
}

TEST(DeviceFilter, OneApiSelectorAcceptsAndDiscards) {
  EXPECT_EQ(visibleWith("", "*:gpu"), "hip:0 hip:1 ");
  EXPECT_EQ(visibleWith("", "opencl:cpu"), "cpu:0 ");
  EXPECT_EQ(visibleWith("", "hip:1;*:cpu;level_zero:*"), "hip:1 cpu:0 ");
  EXPECT_EQ(visibleWith("", "hip:*;!hip:0"), "hip:1 ");
  EXPECT_EQ(visibleWith("", "!*:cpu"), "hip:0 hip:1 ");
  EXPECT_EQ(visibleWith("hip", "*:0"), "hip:0 ");
}

} // namespace
} // namespace falx::test
