falx_add_unittest(programs-tests falx-test-support)
target_precompile_headers(programs-tests PRIVATE <gmock/gmock.h> <filesystem>)
