// Allocations, copies, fills and hints.
#include "unittests/backends/Contract.h"

#include <numeric>

namespace falx::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

Counters ascending(std::size_t Count) {
  Counters Values(Count);
  std::iota(Values.begin(), Values.end(), 1);
  return Values;
}

TEST_P(Contract, AlignsAllocations) {
  for (const falx_usm_kind Kind : memoryKinds())
    for (const std::size_t Size : {1, 24, 257, 4097})
      if (Kind != FALX_USM_UNKNOWN)
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(allocate(Kind, Size).Address) % 256, 0u);
}

TEST_P(Contract, SurvivesAnAllocationThatIsTooLarge) {
  EXPECT_EQ(Tested->allocate(Device, FALX_USM_DEVICE, std::size_t{1} << 60).status().code(),
            FALX_ERRC_MEMORY_ALLOCATION);
  EXPECT_EQ(read(newTable(1), 1), Counters{0});
}

TEST_P(Contract, CopiesBetweenAllKindsOfMemory) {
  const Counters Values = ascending(301);
  for (const falx_usm_kind FromKind : memoryKinds())
    for (const falx_usm_kind ToKind : memoryKinds()) {
      const CopySide From = allocate(FromKind, 1205) + 1, To = allocate(ToKind, 1207) + 3;
      write(From, Values);
      must(Tested->copy(Stream, {To, From, 1204}));
      EXPECT_EQ(read(To, Values.size()), Values) << FromKind << " to " << ToKind;
    }
}

TEST_P(Contract, CopiesManyMegabytesOfPageableMemoryInOrder) {
  Counters Values = ascending((9 << 20) / 4 + 1);
  const CopySide Table = allocate(FALX_USM_DEVICE, Values.size() * 4);
  write(Table, Values);
  count(Stream, TaskKernel, Table, 5);
  Values[0] += 5;
  EXPECT_TRUE(read(Table, Values.size()) == Values);
}

TEST_P(Contract, CopiesABoxAndNothingAroundIt) {
  // Two slices of three rows of two counters, from a 4x4x2 block to a 3x5x2 one.
  const Counters Values = ascending(32);
  Counters Expected(30);
  for (unsigned Index = 0; Index < 12; ++Index) {
    const unsigned X = Index % 2, Y = Index / 2 % 3, Z = Index / 6;
    Expected[1 + X + 3 * Y + 15 * Z] = Values[2 + X + 4 * Y + 16 * Z];
  }
  for (const falx_usm_kind FromKind : memoryKinds())
    for (const falx_usm_kind ToKind : {FALX_USM_UNKNOWN, FALX_USM_DEVICE}) {
      CopySide From = allocate(FromKind, 32 * 4), To = allocate(ToKind, 30 * 4);
      write(From, Values);
      write(To, Counters(30));
      From.RowPitch = 4 * 4, From.SlicePitch = 16 * 4;
      To.RowPitch = 3 * 4, To.SlicePitch = 15 * 4;
      must(Tested->copy(Stream, {To + 4, From + 8, 8, 3, 2}));
      EXPECT_EQ(read(To, 30), Expected) << FromKind << " to " << ToKind;
    }
}

TEST_P(Contract, CopiesRowsOfAnyPitch) {
  constexpr std::size_t RowBytes = 5, Rows = 11;
  Bytes Values(Rows * 16);
  std::iota(Values.begin(), Values.end(), 1);
  for (const falx_usm_kind ToKind : memoryKinds())
    for (const auto [ToPitch, FromPitch] : {std::pair{5U, 16U}, {6, 8}, {8, 7}, {10, 14}}) {
      CopySide From = allocate(FALX_USM_DEVICE, Values.size()),
               To = allocate(ToKind, Values.size());
      Bytes Expected(Values.size());
      write(From, Values);
      write(To, Expected);
      for (std::size_t Row = 0; Row < Rows; ++Row)
        std::copy_n(&Values[Row * FromPitch], RowBytes, &Expected[Row * ToPitch]);
      From.RowPitch = FromPitch, To.RowPitch = ToPitch;
      must(Tested->copy(Stream, {To, From, RowBytes, Rows}));
      EXPECT_EQ(read<std::uint8_t>(To, Values.size()), Expected) << ToKind << ", " << ToPitch;
    }
}

TEST_P(Contract, CopiesFromAPeer) {
  if (Device == 0 || !Tested->enablePeerAccess(Device, 0))
    GTEST_SKIP() << "there is no second device within reach";
  EXPECT_TRUE(Tested->enablePeerAccess(Device, 0));
  Counters Values = ascending(8);
  const CopySide From = allocate(FALX_USM_DEVICE, 32, 0), To = newTable(8);
  const StreamId Peer = newStream(0);
  must(Tested->copy(Peer, {From, {Values.data()}, 32}));
  must(Tested->orderAfter(Stream, mark(Peer)));
  must(Tested->copy(Stream, {To, From, 32}));
  EXPECT_EQ(read(To, 8), Values);
}

TEST_P(Contract, FillsWithAnyPatternAtAnyAddress) {
  struct Case {
    std::size_t PatternBytes, Offset, Count;
  };
  for (const falx_usm_kind Kind : memoryKinds())
    for (const auto [PatternBytes, Offset, Count] : {Case{1, 1, 77},
                                                     {2, 2, 77},
                                                     {2, 1, 77},
                                                     {4, 4, 77},
                                                     {4, 2, 77},
                                                     {3, 0, 77},
                                                     {8, 8, 1},
                                                     {24, 8, 7000},
                                                     {300, 0, 3}}) {
      Bytes Pattern(PatternBytes), Expected(Offset + PatternBytes * Count + 1);
      std::iota(Pattern.begin(), Pattern.end(), 1);
      const CopySide To = allocate(Kind, Expected.size());
      write(To, Expected);
      for (std::size_t Index = 0; Index < Count; ++Index)
        std::ranges::copy(Pattern, &Expected[Offset + Index * PatternBytes]);
      must(Tested->fill(Stream,
                        {To + Offset, PatternBytes * Count, std::as_bytes(std::span(Pattern))}));
      std::ranges::fill(Pattern, 0);
      EXPECT_TRUE(read<std::uint8_t>(To, Expected.size()) == Expected)
          << PatternBytes << " bytes at offset " << Offset << " in kind " << Kind;
    }
}

TEST_P(Contract, HintsChangeNoData) {
  for (const falx_usm_kind Kind : memoryKinds()) {
    const CopySide Data = allocate(Kind, 16);
    write(Data, ascending(4));
    for (const std::optional<int> Advice : {std::optional<int>(), {1}, {12345}})
      for (const std::size_t Size : {0, 16})
        Tested->hint(Stream, {Data.Address, Size, Advice});
    EXPECT_EQ(read(Data, 4), ascending(4));
  }
}

} // namespace
} // namespace falx::test
