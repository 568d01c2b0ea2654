#include "unittests/backends/Contract.h"

#include "unittests/fake-hip/FakeHip.h"

#include <cstring>

namespace falx::test {
namespace {

const CountingKernel &kernelNamed(const std::string &Name) {
  for (const CountingKernel *Each : {&TaskKernel, &RangeKernel, &GroupKernel})
    if (Each->Name == Name)
      return *Each;
  return *std::ranges::find(LargeKernels, Name, &CountingKernel::Name);
}

template <typename T> T readAt(const std::byte *Address) {
  T Value;
  std::memcpy(&Value, Address, sizeof Value);
  return Value;
}

/// What a counting kernel's entry does with one call's blocks, by format/Launch.h.
void countOnHost(const fake_hip::Dispatch &Work) {
  const CountingKernel &Kernel = kernelNamed(Work.Kernel);
  const format::KernelFacts &Facts = compile(Kernel, {{}, fake_hip::Gpu().Target, {}}).Facts;
  const auto Shape = readAt<format::Grid>(Work.Parameters.data());
  const std::byte *Argument = &Work.Parameters[sizeof Shape];
  if (Facts.Flags & format::IndirectArgument)
    Argument = readAt<const std::byte *>(Argument);
  auto *Table = readAt<std::uint32_t *>(Argument);
  const auto Amount = readAt<std::uint32_t>(Argument + Kernel.ArgumentBytes - 4);

  Extent First, End, Size;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    EXPECT_EQ(Work.Threads[Axis], Shape.GroupSize[Axis]);
    const bool IsRange = Kernel.Kind == FALX_KERNEL_RANGE;
    const std::uint64_t Unit = IsRange ? 1 : Work.Threads[Axis];
    First[Axis] = Shape.First[Axis] * Unit;
    Size[Axis] = Shape.Extent[Axis] * Unit;
    End[Axis] = First[Axis] + std::uint64_t{Work.Blocks[Axis]} * Work.Threads[Axis] *
                                  (IsRange && Axis == 0 ? Facts.ItemsPerThread : 1);
    if (IsRange)
      End[Axis] = std::min(End[Axis], Size[Axis]);
  }
  for (std::uint64_t Z = First[2]; Z < End[2]; ++Z)
    for (std::uint64_t Y = First[1]; Y < End[1]; ++Y)
      for (std::uint64_t X = First[0]; X < End[0]; ++X)
        Table[(Z * Size[1] + Y) * Size[0] + X] += Amount;
}

Result<std::unique_ptr<Backend>> open(const Subject &Wanted) {
  static const char *const Real = ::getenv("FALX_HIP_LIBRARY");
  ::setenv("FALX_HIP_LIBRARY", Wanted.IsFake ? fake_hip::libraryPath() : Real ? Real : "", 1);
  static const char *const RealOffload = ::getenv("FALX_OFFLOAD_LIBRARY");
  ::setenv("FALX_OFFLOAD_LIBRARY",
           Wanted.IsFake ? FAKE_OFFLOAD
           : RealOffload ? RealOffload
                         : "",
           1);
  if (Wanted.IsFake) {
    fake_hip::Settings Machine;
    Machine.Seed = GTEST_FLAG_GET(shuffle) ? UnitTest::GetInstance()->random_seed() : 0;
    Machine.Run = countOnHost;
    Machine.Complain = [](const std::string &Message) { ADD_FAILURE() << Message; };
    fake_hip::reset(Machine);
  }
  return openBackend(Wanted.Kind);
}

INSTANTIATE_TEST_SUITE_P(, Contract,
                         Values(Subject{"cpu", FALX_BACKEND_CPU},
                                Subject{"fake_hip", FALX_BACKEND_HIP, /*IsFake=*/true},
                                Subject{"fake_offload", FALX_BACKEND_OFFLOAD, /*IsFake=*/true},
                                Subject{"hip", FALX_BACKEND_HIP},
                                Subject{"cuda", FALX_BACKEND_CUDA},
                                Subject{"offload", FALX_BACKEND_OFFLOAD}),
                         [](const auto &Each) { return Each.param.Name; });

} // namespace

void Contract::SetUp() {
  if (GetParam().IsFake && GetParam().Kind == FALX_BACKEND_OFFLOAD && *FAKE_OFFLOAD == '\0')
    GTEST_SKIP() << "the fake needs liboffload's header, which this LLVM lacks";
  Result<std::unique_ptr<Backend>> Opened = open(GetParam());
  if (Opened.failed() && !GetParam().IsFake && GetParam().Kind != FALX_BACKEND_CPU)
    GTEST_SKIP() << Opened.status().message();
  Tested = must(std::move(Opened));
  Device = Tested->facts().DeviceCount - 1;
  Stream = newStream(Device);
}

void Contract::TearDown() {
  for (StreamId Each : Streams)
    must(Tested->synchronize(Each));
  for (const std::function<void()> &Release : Releases)
    Release();
  for (StreamId Each : Streams)
    must(Tested->destroyStream(Each));
  Tested.reset();
  if (GetParam().IsFake)
    EXPECT_THAT(fake_hip::liveObjects(), IsEmpty());
}

StreamId Contract::newStream(DeviceId On, Priority Level) {
  return Streams.emplace_back(must(Tested->createStream(On, Level)));
}

MarkerId Contract::mark(StreamId On, bool Timed) {
  const MarkerId Made = must(Tested->record(On, Timed));
  Releases.emplace_back([=, this] { Tested->release(Made); });
  return Made;
}

CopySide Contract::allocate(falx_usm_kind Kind, std::size_t Bytes, DeviceId On) {
  if (Kind == FALX_USM_UNKNOWN) {
    auto *Pageable = new std::byte[Bytes];
    Releases.emplace_back([=] { delete[] Pageable; });
    return {Pageable};
  }
  void *Memory = must(Tested->allocate(On, Kind, Bytes));
  Releases.emplace_back([=, this] { must(Tested->deallocate(On, Kind, Memory, Bytes)); });
  return {Memory, Kind, On};
}

std::vector<falx_usm_kind> Contract::memoryKinds() const {
  std::vector Kinds = {FALX_USM_UNKNOWN, FALX_USM_HOST, FALX_USM_DEVICE};
  if (Tested->deviceFacts(Device).aspects >> FALX_ASPECT_USM_SHARED_ALLOCATIONS & 1)
    Kinds.push_back(FALX_USM_SHARED);
  return Kinds;
}

LoadedKernel Contract::load(const CountingKernel &Kernel) {
  if (const auto Known = Kernels.find(Kernel.Name); Known != Kernels.end())
    return Known->second;
  const CompiledKernel &Built = compile(Kernel, Tested->codeTarget(Device));
  std::string Code = Built.Code;
  const ModuleId Module = must(Tested->loadModule(Device, Code));
  std::ranges::fill(Code, 0);
  Releases.emplace_back([=, this] { must(Tested->unloadModule(Module)); });
  return Kernels[Kernel.Name] = must(Tested->findKernel(Module, Kernel.Name.c_str(), Built.Facts));
}

CopySide Contract::newTable(std::size_t Count) {
  const CopySide Table = allocate(FALX_USM_DEVICE, Count * sizeof(std::uint32_t));
  write(Table, Counters(Count));
  return Table;
}

void Contract::count(StreamId On, const CountingKernel &Kernel, CopySide Table,
                     std::uint32_t Amount, Extent Units, std::array<std::uint32_t, 3> GroupSize) {
  const LoadedKernel Loaded = load(Kernel);
  std::vector<std::byte> Argument(Kernel.ArgumentBytes);
  std::memcpy(Argument.data(), &Table.Address, sizeof Table.Address);
  std::memcpy(&Argument[Argument.size() - sizeof Amount], &Amount, sizeof Amount);
  Launch Work{&Loaded, Kernel.Kind, {}, Argument};
  std::ranges::copy(Units, Work.Shape.Extent);
  std::ranges::copy(GroupSize, Work.Shape.GroupSize);
  must(Tested->launch(On, Work));
  std::memset(Argument.data(), 0, Argument.size());
}

void Contract::transfer(const Copy &Work) {
  must(Tested->copy(Stream, Work));
  must(Tested->synchronize(Stream));
}

} // namespace falx::test
