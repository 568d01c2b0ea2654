// Modules that come and go, their kernels' names, the functions that they share, and bundles.
#include "runtime/programs/Bundle.h"
#include "unittests/programs/ProgramTest.h"

namespace falx::test {
namespace {

namespace key = format::key;
using testing::HasSubstr;

class RegistryTest : public ProgramTest {
protected:
  static MockModule defining(const std::string &Text, const std::string &Exports,
                             const void *Library, const std::string &Imports = "") {
    return {{}, {kernelIr(Text, {{key::Exports, Exports}, {key::Imports, Imports}}, 0)}, Library};
  }

  static std::vector<const falx_kernel_id *> allIds() {
    std::vector<const falx_kernel_id *> Ids;
    falx_kernel_ids(
        [](void *To, const falx_kernel_id *Each) {
          static_cast<decltype(Ids) *>(To)->push_back(Each);
        },
        &Ids);
    return Ids;
  }

  const std::vector<MockKernel> Step = {{"Step"}};
  const char Program = 0, Plugin = 0;
};

TEST_F(RegistryTest, RegisteringReadsNoImageAndCallsNoDriver) {
  EXPECT_CALL(Gpu, loadModule).Times(0);
  const falx_image_record Unreadable{nullptr, 1000, 0, 0};
  falx_module_record Module{};
  Module.version = FALX_RECORD_VERSION;
  Module.images = &Unreadable;
  Module.image_count = 1;
  falx_register_module(&Module);
  EXPECT_TRUE(allIds().empty());
  falx_unregister_module(&Module);
}

TEST_F(RegistryTest, TwoLibrariesRunTheirOwnKernelsOfOneName) {
  MockModule One(Step, {native("gfx942")}, &Program);
  MockModule Two(Step, {native("gfx942:xnack-")}, &Plugin);
  Two.record().body_hash = 2;
  EXPECT_EQ(launch(Two.record()), "Step for gfx942:xnack-");
  EXPECT_EQ(launch(One.record()), "Step for gfx942");
}

TEST_F(RegistryTest, AModuleIsNotMistakenForTheLastAtItsAddress) {
  std::optional<MockModule> Library;
  EXPECT_CALL(Gpu, loadModule).Times(2);
  for (const std::string Arch : {"gfx942", "gfx942:xnack-", "gfx942"})
    EXPECT_EQ(launch(Library.emplace(Step, std::vector{native(Arch)}).record()),
              "Step for " + Arch);
}

TEST_F(RegistryTest, OneNameForTwoBodiesInOneProgramIsAnError) {
  MockModule One(Step, {native("gfx942")}), Two(Step, {native("gfx942")});
  Two.record().body_hash = 2;
  EXPECT_THAT(launch(One.record()), HasSubstr("the name 'Step' is given to different kernels"));
}

TEST_F(RegistryTest, FilesShareAnIdentifierUnlessTheNameIsLocal) {
  MockModule One(Step), Two(Step);
  EXPECT_EQ(allIds().size(), 1u);
  One.record().is_file_local = Two.record().is_file_local = true;
  EXPECT_EQ(allIds().size(), 2u);
}

TEST_F(RegistryTest, AnIdentifierOutlivesItsLibrary) {
  const falx_kernel_id *Id = nullptr, *Again = nullptr;
  {
    const MockModule Library(std::vector<MockKernel>{{"_ZTSN3app4stepE"}});
    ASSERT_FALSE(falx_kernel_id_find("_ZTSN3app4stepE", &Id));
  }
  EXPECT_STREQ(falx_kernel_id_name(Id), "app::step");
  EXPECT_THAT(messageOf(falx_kernel_id_find("_ZTSN3app4stepE", &Again)),
              HasSubstr("no kernel is named 'app::step'"));
}

TEST_F(RegistryTest, RecordsOfALaterVersionAreNotRead) {
  MockModule App(Step);
  falx_module_record &Module = *App.record().module;
  falx_unregister_module(&Module);
  Module.runtime_state[0] = nullptr;
  ++Module.version;
  falx_register_module(&Module);

  EXPECT_CALL(Gpu, loadModule).Times(0);
  EXPECT_TRUE(allIds().empty());
  EXPECT_THAT(launch(App.record()), testing::ContainsRegex("records of version 3.*a newer Falx"));
}

TEST_F(RegistryTest, ImportsAreFollowedAndTheCallersLibraryComesFirst) {
  const MockModule Foreign = defining("foreign", "f\n", &Plugin);
  const MockModule Unused = defining("unused", "h\n", &Program);
  const MockModule Inner = defining("inner", "g\n", &Plugin, "f\n");
  const MockModule Own = defining("own", "f\n", &Program, "g\n");
  MockModule App(Step, {kernelIr("app", {{key::Imports, "f\n"}})}, &Program);
  EXPECT_CALL(Compiler, Call);
  EXPECT_EQ(launch(App.record()), "gfx942 from app+own+inner");
}

TEST_F(RegistryTest, AChangeToAnExternalFunctionAloneMissesTheCache) {
  MockModule App(Step, {kernelIr("app", {{key::Imports, "f\n"}})});
  EXPECT_CALL(Compiler, Call).Times(2);
  for (const std::string Body : {"old", "new", "old"}) {
    const MockModule Library = defining(Body, "f\n", &Plugin);
    EXPECT_EQ(launch(App.record()), "gfx942 from app+" + Body);
    restart();
  }
}

// Bundles. test/lit/e2e/kernel_bundles.cpp covers the rest of their interface, on one device.

class BundleTest : public ProgramTest {
protected:
  /// With no name, for every kernel.
  Ref<falx_bundle> bundle(falx_bundle_state State, const char *Kernel = nullptr,
                          std::size_t DeviceCount = 2) {
    const falx_kernel_id *Id = nullptr;
    EXPECT_FALSE(Kernel && falx_kernel_id_find(Kernel, &Id));
    const falx_bundle_request Request{sizeof Request, State, &context(), context().devices().data(),
                                      DeviceCount,    &Id,   1,          !Kernel};
    falx_bundle *Made = nullptr;
    Error = messageOf(falx_bundle_create(&Request, &Made));
    return Ref<falx_bundle>::adopt(Made);
  }

  Ref<falx_bundle> advance(const Ref<falx_bundle> &From, falx_bundle_state State) {
    falx_bundle *const Given = From.get(), *Made = nullptr;
    Error = messageOf(falx_bundle_advance(&Given, 1, nullptr, 0, true, State, &Made));
    return Ref<falx_bundle>::adopt(Made);
  }

  std::string Error;
  MockModule App{{{"First"}, {"Second"}}, {kernelIr("ir", {{key::Constants, "n\n"}}, 2)}};
};

TEST_F(BundleTest, OneOfAllKernelsBuildsEachAtItsFirstUse) {
  const Ref<falx_bundle> All = bundle(FALX_BUNDLE_EXECUTABLE);
  EXPECT_CALL(Compiler, Call);
  EXPECT_EQ(launch(App.record(1), {}, All.get()), "gfx942 from ir");
}

TEST_F(BundleTest, LinkingBuildsForEveryDeviceAndLaterLaunchesFindTheCode) {
  const Ref<falx_bundle> Object = advance(bundle(FALX_BUNDLE_INPUT), FALX_BUNDLE_OBJECT);
  EXPECT_CALL(Compiler, Call).Times(2);
  EXPECT_CALL(Gpu, loadModule).Times(4);
  EXPECT_TRUE(advance(Object, FALX_BUNDLE_EXECUTABLE));
  testing::Mock::VerifyAndClearExpectations(&Gpu);

  EXPECT_CALL(Gpu, loadModule).Times(0);
  EXPECT_EQ(launch(App.record(), {}, nullptr, 1), "gfx942 from ir");
}

TEST_F(BundleTest, AValueIsBuiltOnceWhetherABundleOrACommandGivesIt) {
  const Ref<falx_bundle> Input = bundle(FALX_BUNDLE_INPUT, "First");
  const falx_constant Value{"n", "7", 1};
  falx_bundle_set_constant(Input.get(), &Value);
  EXPECT_CALL(Compiler, Call);
  EXPECT_EQ(launch(App.record(), {}, advance(Input, FALX_BUNDLE_EXECUTABLE).get()),
            "gfx942 from ir with n=7");
  EXPECT_EQ(launch(App.record(), {{"n", "7"}}), "gfx942 from ir with n=7");
}

TEST_F(BundleTest, ServesOnlyItsOwnDevices) {
  EXPECT_THAT(launch(App.record(), {}, bundle(FALX_BUNDLE_EXECUTABLE, nullptr, 1).get(), 1),
              HasSubstr("does not hold kernel 'First'"));
}

TEST_F(BundleTest, AFailedBuildGivesTheCompilersMessage) {
  EXPECT_CALL(Compiler, Call).WillOnce(testing::Return(Status(FALX_ERRC_BUILD, "no registers")));
  EXPECT_FALSE(bundle(FALX_BUNDLE_EXECUTABLE, "First"));
  EXPECT_THAT(Error, testing::EndsWith("no registers"));
}

TEST_F(BundleTest, LeavesOutAKernelThatNeedsWhatTheDeviceLacks) {
  App.record().required_aspects = 1 << FALX_ASPECT_IMAGE;
  App.record(1).sub_group_size = 8;
  std::size_t Count = 1;
  falx_bundle_kernels(bundle(FALX_BUNDLE_EXECUTABLE).get(), &Count);
  EXPECT_EQ(Count, 0u);
  EXPECT_THAT(launch(App.record()), HasSubstr("it needs aspect::image"));
  EXPECT_THAT(launch(App.record(1)), HasSubstr("it needs sub-groups of size 8"));
}

TEST_F(BundleTest, ReadsExtensionsThatALaterCompilerHasLengthened) {
  struct Longer : falx_kernel_extension {
    std::uint64_t Unknown = UINT64_MAX;
  };
  const std::uint32_t Aspect = 64 + FALX_ASPECT_GPU;
  const Longer Extensions[] = {{{sizeof(Longer), 0, nullptr}}, {{sizeof(Longer), 1, &Aspect}}};
  App.record().module->kernel_extensions = Extensions;
  EXPECT_THAT(launch(App.record(1)), HasSubstr("it needs aspect::unknown"));
}

TEST_F(BundleTest, ReadsNothingBeyondARecordOfVersionOne) {
  const falx_kernel_extension Beyond{sizeof Beyond, UINT32_MAX, nullptr};
  App.record().module->version = 1;
  App.record().module->kernel_extensions = &Beyond;
  App.record().required_aspects = 1 << FALX_ASPECT_IMAGE;
  EXPECT_THAT(launch(App.record()), HasSubstr("it needs aspect::image"));
}

} // namespace
} // namespace falx::test
