// A program that gets the CPU on a machine with an AMD GPU is told why.
#include "unittests/hip/HipTest.h"

namespace falx::test {
namespace {

/// The warnings of a program that makes two queues.
std::vector<std::string> warningsWith(bool HasAmdGpu, bool HipWorks, const char *Filter = "") {
  MockRuntime Mock;
  Mock.Options.HasAmdGpu = [=] { return HasAmdGpu; };
  Mock.Options.DeviceFilter = Filter;
  Mock.Options.OpenBackend = [=, Open = Mock.Options.OpenBackend](falx_backend Kind) {
    return Kind == FALX_BACKEND_HIP && !HipWorks ? Status(FALX_ERRC_PLATFORM, "Install HIP.")
                                                 : Open(Kind);
  };
  Mock.start();
  EXPECT_THAT(sycl::device::get_devices(), Not(IsEmpty()));
  EXPECT_THAT(Mock.takeWarnings(), IsEmpty()) << "listing devices is no fall-back";
  const sycl::queue First, Second;
  return Mock.takeWarnings();
}

TEST(Fallback, IsExplainedOnce) {
  EXPECT_THAT(warningsWith(/*HasAmdGpu=*/true, /*HipWorks=*/false),
              ElementsAre(AllOf(HasSubstr("running on the CPU"), HasSubstr("hip: Install HIP."))));
}

TEST(Fallback, NothingIsSaidOtherwise) {
  EXPECT_THAT(warningsWith(/*HasAmdGpu=*/false, /*HipWorks=*/false), IsEmpty());
  EXPECT_THAT(warningsWith(/*HasAmdGpu=*/true, /*HipWorks=*/true), IsEmpty());
  EXPECT_THAT(warningsWith(/*HasAmdGpu=*/true, /*HipWorks=*/false, "cpu"), IsEmpty());
}

} // namespace
} // namespace falx::test
