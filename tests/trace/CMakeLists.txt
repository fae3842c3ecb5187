heddle_unit_tests(trace heddle_trace)
