falx_add_unittest(backend-tests falx-test-kernels falx-test-support fake-hip6)
target_precompile_headers(backend-tests PRIVATE Contract.h)
