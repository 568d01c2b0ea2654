// Random programs on devices that run their streams in a random order.
#include "test/lit/Inputs/random_program.hpp"
#include "unittests/scheduler/SchedulerTest.h"

namespace falx::test {
namespace {

/// Two GPUs of one back end, one of another, and a CPU.
Result<std::shared_ptr<Backend>> openShuffled(falx_backend Kind, unsigned Seed) {
  auto Made = std::make_shared<FakeBackend>(Kind, Kind == FALX_BACKEND_HIP ? 2 : 1);
  Made->HasPeerAccess = Seed % 2 == 0;
  Made->Facts.PageableCopiesBlock &= Seed % 3 != 0;
  Made->Facts.OrdersAcrossDevices = Seed % 5 != 0;
  Made->shuffle(Seed);
  return std::shared_ptr<Backend>(std::move(Made));
}

// With --gtest_shuffle, each --gtest_random_seed gives other programs, as does each repeat.
TEST(RandomProgram, GivesTheResultsOfRunningItsStepsInOrder) {
  constexpr unsigned Programs = 100;
  const unsigned First = GTEST_FLAG_GET(shuffle) ? UnitTest::GetInstance()->random_seed() : 0;
  for (unsigned Seed = First * Programs; Seed < (First + 1) * Programs; ++Seed) {
    RuntimeOptions Options;
    Options.OpenBackend = [=](falx_backend Kind) { return openShuffled(Kind, Seed); };
    Options.KeepFinishedCommands = Seed % 10 == 9;
    Options.Warn = [](const std::string &Message) { ADD_FAILURE() << Message; };
    const Runtime Own(Options);
    ASSERT_THAT(random_program::run(Seed), IsEmpty()) << "seed " << Seed;
  }
}

} // namespace
} // namespace falx::test
