// Choosing a device, asking about it, and reading its clock.
#include "unittests/hip/HipTest.h"

#include <filesystem>
#include <fstream>

namespace falx::test {
namespace {

namespace intel = sycl::ext::intel::info::device;
namespace moment = sycl::info::event_profiling;
using namespace std::chrono_literals;
using sycl::aspect;

const sycl::property_list Profiled{sycl::property::queue::enable_profiling()};

void onFreshThread(const std::function<void()> &Action) {
  std::async(std::launch::async, Action).get();
}

TEST(HipDevice, OnlyTheChosenOneOfEightIsUsedFromFreshThreads) {
  fake_hip::Settings Machine;
  Machine.Gpus.resize(8);
  const HipRuntime Own(Machine);
  sycl::queue Queue(hipDevice(3), Profiled);
  EXPECT_EQ(Queue.get_device().get_info<sycl::info::device::name>(), "Fake AMD GPU 3");
  EXPECT_THAT(fake_hip::usedDevices(), IsEmpty());

  std::optional<IntBuffer> Data(8);
  sycl::event Last;
  for (const auto Kind :
       {sycl::usm::alloc::device, sycl::usm::alloc::host, sycl::usm::alloc::shared}) {
    int *Counter = nullptr, Seen = 0;
    onFreshThread([&] { Counter = sycl::malloc<int>(1, Queue, Kind); });
    onFreshThread([&] { Last = Queue.fill(Counter, 41, 1); });
    onFreshThread([&] { Last = Queue.parallel_for<Increment>(1, Last, Increment{Counter}); });
    onFreshThread([&] { Queue.copy(Counter, &Seen, 1, Last).wait(); });
    onFreshThread([&] { sycl::free(Counter, Queue); });
    EXPECT_EQ(Seen, 42);
  }
  onFreshThread([&] { set(Queue, *Data, 1); });
  onFreshThread([&] { Last = add(Queue, *Data, 2); });
  onFreshThread([&] { EXPECT_EQ(contents(*Data), Ints(8, 3)); });
  onFreshThread([&] {
    EXPECT_LT(Last.get_profiling_info<moment::command_start>(),
              Last.get_profiling_info<moment::command_end>());
  });
  onFreshThread([&] { Data.reset(); });
  EXPECT_THAT(fake_hip::usedDevices(), ElementsAre(3));
}

TEST(HipDevice, ADiscreteGpuIsChosenOverAnIntegratedOne) {
  // HIP 5 does not say that a Ryzen's GPU is integrated.
  for (const fake_hip::Gpu &Integrated :
       {fake_hip::Gpu{.IsIntegrated = true}, fake_hip::Gpu{.Target = "gfx1036"}}) {
    fake_hip::Settings Machine;
    Machine.Gpus = {Integrated, {}, {}};
    const HipRuntime Own(Machine);
    EXPECT_EQ(sycl::device(), hipDevice(1));
    EXPECT_EQ(sycl::device(sycl::gpu_selector_v), hipDevice(1));
    EXPECT_EQ(sycl::device(sycl::aspect_selector(aspect::fp64)), hipDevice(1));
    EXPECT_THAT(sycl::platform().get_devices(sycl::info::device_type::automatic),
                ElementsAre(hipDevice(1)));
  }
}

TEST(HipDevice, ProfilingKeepsMicrosecondsAfterHours) {
  fake_hip::Settings Machine;
  Machine.KernelTime = 7us;
  const HipRuntime Own(Machine);
  sycl::queue Queue(Profiled);
  std::uint64_t Previous = nothing(Queue).get_profiling_info<moment::command_end>();
  for (const std::chrono::nanoseconds Idle :
       std::vector<std::chrono::nanoseconds>{1ms, 5h, 1ms, 900h}) {
    fake_hip::advanceClock(Idle);
    const sycl::event Event = nothing(Queue);
    const std::uint64_t End = Event.get_profiling_info<moment::command_end>();
    const std::uint64_t Start = Event.get_profiling_info<moment::command_start>();
    EXPECT_NEAR(End - Start, 7000, 250);
    // The host's clock has not stood still, and no command starts before it is submitted.
    EXPECT_NEAR(Start - Previous, Idle.count(), std::chrono::nanoseconds(1min).count());
    Previous = End;
  }
}

TEST(HipQuery, UuidComesFromTheDriver) {
  fake_hip::Settings Machine;
  Machine.Gpus[0].Uuid = "XX";
  Machine.Gpus[1].Uuid = "fedcba9876543210";
  const HipRuntime Own(Machine);
  EXPECT_FALSE(hipDevice(0).has(aspect::ext_intel_device_info_uuid));
  EXPECT_TRUE(hipDevice(1).has(aspect::ext_intel_device_info_uuid));
  EXPECT_THAT(hipDevice(1).get_info<intel::uuid>(), ElementsAreArray(Machine.Gpus[1].Uuid));
}

TEST(HipQuery, ThePciAddressIsWrittenAsTheSystemDoes) {
  const HipRuntime Own;
  EXPECT_TRUE(hipDevice().has(aspect::ext_intel_pci_address));
  EXPECT_EQ(hipDevice().get_info<intel::pci_address>(), "00ff:c1:1f.3");
  EXPECT_FALSE(hipDevice().has(aspect::ext_intel_device_id)) << "nothing is at that address";
  EXPECT_FALSE(hipDevice().has(aspect::ext_intel_gpu_eu_count));
  EXPECT_THAT([] { hipDevice().get_info<intel::gpu_eu_count>(); },
              Raises(sycl::errc::feature_not_supported));
}

TEST(HipQuery, TheDeviceIdIsThatOfTheDeviceAtItsAddress) {
  std::error_code Absent;
  const std::filesystem::directory_iterator Any("/sys/bus/pci/devices", Absent);
  if (Any == std::filesystem::directory_iterator())
    GTEST_SKIP() << "this machine shows no PCI device";
  std::string Expected;
  std::ifstream(Any->path() / "device") >> Expected;
  fake_hip::Settings Machine;
  Machine.Gpus[1].PciAddress = Any->path().filename();
  const HipRuntime Own(Machine);
  EXPECT_TRUE(hipDevice(1).has(aspect::ext_intel_device_id));
  EXPECT_EQ(hipDevice(1).get_info<intel::device_id>(), std::stoul(Expected, nullptr, 16));
}

TEST(HipQuery, TheArchitectureIsTheProcessorWithoutItsModes) {
  namespace experimental = sycl::ext::oneapi::experimental;
  using enum experimental::architecture;
  static_assert(amd_gpu_gfx908 < amd_gpu_gfx90a && amd_gpu_gfx950 < amd_gpu_gfx1010 &&
                nvidia_gpu_sm_90a < nvidia_gpu_sm_100 && intel_gpu_12_60_7 == intel_gpu_pvc);
  fake_hip::Settings Machine;
  Machine.Gpus = {{"gfx90a:sramecc+:xnack-"}, {"gfx1100"}, {"gfx11000"}};
  const HipRuntime Own(Machine);
  EXPECT_EQ(hipDevice(0).get_info<experimental::info::device::architecture>(), amd_gpu_gfx90a);
  EXPECT_TRUE(hipDevice(1).ext_oneapi_architecture_is(amd_gpu_gfx1100));
  EXPECT_TRUE(hipDevice(2).ext_oneapi_architecture_is(unknown));
  EXPECT_TRUE(hipDevice(2).ext_oneapi_architecture_is(experimental::arch_category::amd_gpu));
  EXPECT_FALSE(hipDevice(2).ext_oneapi_architecture_is(experimental::arch_category::nvidia_gpu));
}

TEST(HipPeer, AQueryStartsNoDevice) {
  for (const int Support : {0, 1, 2}) {
    fake_hip::Settings Machine;
    Machine.HasPeerAccess = Support >= 1;
    Machine.HasPeerAtomics = Support >= 2;
    const HipRuntime Own(Machine);
    EXPECT_EQ(hipDevice(0).ext_oneapi_can_access_peer(hipDevice(1)), Machine.HasPeerAccess);
    EXPECT_EQ(hipDevice(0).ext_oneapi_can_access_peer(
                  hipDevice(1), sycl::ext::oneapi::peer_access::atomics_supported),
              Machine.HasPeerAtomics);
    EXPECT_FALSE(hipDevice(0).ext_oneapi_can_access_peer(hipDevice(0)));
    EXPECT_THAT(fake_hip::usedDevices(), IsEmpty());
  }
}

TEST(HipPeer, AccessIsEnabledOnceAndInOneDirection) {
  const HipRuntime Own;
  const auto Enable = [] { hipDevice(1).ext_oneapi_enable_peer_access(hipDevice(0)); };
  const auto Disable = [] { hipDevice(1).ext_oneapi_disable_peer_access(hipDevice(0)); };
  for (int Round = 0; Round < 2; ++Round) {
    EXPECT_THAT(Disable, Raises(sycl::errc::invalid, HasSubstr("not enabled")));
    Enable();
    EXPECT_THAT(Enable, Raises(sycl::errc::invalid, HasSubstr("enabled already")));
    Disable();
  }
  EXPECT_THAT(fake_hip::takeCalls(), Contains(Pair("hipDeviceEnablePeerAccess", 1)));
  EXPECT_THAT(fake_hip::usedDevices(), ElementsAre(1));
  EXPECT_THAT([] { hipDevice(0).ext_oneapi_enable_peer_access(hipDevice(0)); },
              Raises(sycl::errc::feature_not_supported));
}

TEST(HipQuery, FreeMemoryIsReadLiveOnTheRightDevice) {
  fake_hip::Settings Machine;
  Machine.Gpus[0].KnowsFreeMemory = false;
  const HipRuntime Own(Machine);
  EXPECT_FALSE(hipDevice(0).has(aspect::ext_intel_free_memory));
  const sycl::queue Queue(hipDevice(1));
  EXPECT_EQ(hipDevice(1).get_info<intel::free_memory>(), Machine.Gpus[1].MemoryBytes);
  void *Memory = sycl::malloc_device(64 << 20, Queue);
  EXPECT_NEAR(hipDevice(1).get_info<intel::free_memory>(), Machine.Gpus[1].MemoryBytes - (64 << 20),
              4096);
  sycl::free(Memory, Queue);
}

TEST(HipQuery, MemoryClockIsInMegahertzAndBusWidthInBits) {
  fake_hip::Settings Machine;
  Machine.Gpus[1].MemoryClockKHz = 1'124'000;
  Machine.Gpus[1].MemoryBusBits = 384;
  const HipRuntime Own(Machine);
  EXPECT_EQ(hipDevice(1).get_info<intel::memory_clock_rate>(), 1124U);
  EXPECT_EQ(hipDevice(1).get_info<intel::memory_bus_width>(), 384U);
  EXPECT_THAT(fake_hip::usedDevices(), IsEmpty());
}

} // namespace
} // namespace falx::test
