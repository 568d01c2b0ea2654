falx_add_unittest(programs-tests falx-test-support)
