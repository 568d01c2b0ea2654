// Facts, queries and code.
#include "unittests/backends/Contract.h"

#include <bit>

namespace falx::test {
namespace {

TEST_P(Contract, DescribesEachDevice) {
  EXPECT_EQ(Tested->facts().Platform.backend, GetParam().Kind);
  EXPECT_GE(Tested->facts().ConcurrentStreams, 1u);
  for (DeviceId Id = 0; Id < Tested->facts().DeviceCount; ++Id) {
    const falx_device_facts &Facts = Tested->deviceFacts(Id);
    EXPECT_THAT((std::array{Facts.name, Facts.vendor, Facts.driver_version}), Each(StrNe("")));
    EXPECT_EQ(Facts.architecture, Tested->codeTarget(Id).Arch);
    EXPECT_NE(Facts.aspects >> FALX_ASPECT_CPU & 1, Facts.aspects >> FALX_ASPECT_GPU & 1);
    EXPECT_GE(Facts.global_memory_bytes, 128u << 20);
    EXPECT_GE(Facts.local_memory_bytes, 32u << 10);
    EXPECT_GE(Facts.compute_units, 1u);
    EXPECT_THAT(Facts.max_group_size, AllOf(Ge(256u), Le(format::MaxGroupSize)));
    EXPECT_THAT(Facts.max_group_extent, Each(Ge(64u)));
    EXPECT_TRUE(std::has_single_bit(Facts.default_sub_group_size));
    EXPECT_TRUE(Facts.sub_group_sizes & Facts.default_sub_group_size);
  }
}

TEST_P(Contract, AnswersAQueryOrSaysWhyNot) {
  const Result<std::uint64_t> Free = Tested->query(Device, FALX_QUERY_FREE_MEMORY);
  if (!Free.failed())
    EXPECT_LE(*Free, Tested->deviceFacts(Device).global_memory_bytes);
  EXPECT_EQ(Tested->query(Device, FALX_QUERY_ESIMD).status().code(),
            FALX_ERRC_FEATURE_NOT_SUPPORTED);
}

TEST_P(Contract, RefusesWhatIsNotCode) {
  EXPECT_EQ(Tested->loadModule(Device, std::string(256, 'x')).status().code(), FALX_ERRC_BUILD);
}

TEST_P(Contract, RefusesAKernelThatTheModuleLacks) {
  const CompiledKernel &Built = compile(TaskKernel, Tested->codeTarget(Device));
  const ModuleId Module = must(Tested->loadModule(Device, Built.Code));
  EXPECT_TRUE(Tested->findKernel(Module, "absent", Built.Facts).failed());
  must(Tested->unloadModule(Module));
}

TEST_P(Contract, RunsEachItemOfARangeOnce) {
  for (const Extent Range : {Extent{1, 1, 1}, Extent{1009, 1, 1}, Extent{4099, 1, 1},
                             Extent{13, 7, 5}, Extent{1, 263, 1}, Extent{1, 1, 131}}) {
    const std::size_t Items = Range[0] * Range[1] * Range[2];
    const CopySide Table = newTable(Items + 1);
    count(Stream, RangeKernel, Table, 3, Range);
    Counters Expected(Items, 3);
    Expected.push_back(0);
    EXPECT_EQ(read(Table, Items + 1), Expected) << PrintToString(Range);
  }
}

TEST_P(Contract, RunsEachItemOfAGroupOnce) {
  const std::uint32_t Largest = load(GroupKernel).MaxGroupSize;
  EXPECT_THAT(Largest, AllOf(Ge(256u), Le(Tested->deviceFacts(Device).max_group_size)));
  for (const std::array<std::uint32_t, 3> Size : {std::array{5u, 3u, 2u}, {Largest, 1, 1}}) {
    const std::size_t Items = 12 * Size[0] * Size[1] * Size[2];
    const CopySide Table = newTable(Items);
    count(Stream, GroupKernel, Table, 1, {2, 3, 2}, Size);
    EXPECT_EQ(read(Table, Items), Counters(Items, 1));
  }
}

TEST_P(Contract, RunsMoreRowsOfGroupsThanADriverTakesAtOnce) {
  constexpr std::size_t Rows = 65'539;
  const CopySide Table = newTable(Rows);
  count(Stream, GroupKernel, Table, 1, {1, Rows, 1});
  EXPECT_EQ(read(Table, Rows), Counters(Rows, 1));
}

TEST_P(Contract, GivesEachLaunchInFlightItsOwnArgument) {
  constexpr std::uint32_t Launches = 1000;
  for (const CountingKernel &Kernel : LargeKernels) {
    const CopySide Table = newTable(Launches);
    Counters Expected;
    for (std::uint32_t Index = 0; Index < Launches; ++Index)
      count(Stream, Kernel, Table + Index * sizeof Index, Expected.emplace_back(Index + 1));
    EXPECT_EQ(read(Table, Launches), Expected) << Kernel.ArgumentBytes << " bytes";
  }
}

TEST_P(Contract, KernelsReachHostAndSharedMemory) {
  for (const falx_usm_kind Kind : memoryKinds()) {
    if (Kind != FALX_USM_HOST && Kind != FALX_USM_SHARED)
      continue;
    const CopySide Table = allocate(Kind, sizeof(std::uint32_t));
    auto &Counter = *static_cast<std::uint32_t *>(Table.Address) = 40;
    count(Stream, TaskKernel, Table, 2);
    must(Tested->synchronize(Stream));
    EXPECT_EQ(Counter, 42u) << "kind " << Kind;
  }
}

} // namespace
} // namespace falx::test
