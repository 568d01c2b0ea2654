falx_add_unittest(hip-tests falx-test-kernels falx-test-support fake-hip6)
cmake_language(DEFER DIRECTORY ..
  CALL target_precompile_headers hip-tests REUSE_FROM scheduler-tests)
