falx_add_unittest(scheduler-tests falx-test-support)
target_precompile_headers(scheduler-tests PRIVATE SchedulerTest.h)
