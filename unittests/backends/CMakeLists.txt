falx_add_unittest(backend-tests falx-test-kernels falx-test-support fake-hip6)
target_precompile_headers(backend-tests PRIVATE Contract.h)
set_source_files_properties(Contract.cpp PROPERTIES
  COMPILE_DEFINITIONS FAKE_OFFLOAD="$<$<TARGET_EXISTS:fake-offload>:$<TARGET_FILE:fake-offload>>")
