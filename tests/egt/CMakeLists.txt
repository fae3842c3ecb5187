heddle_unit_tests(egt heddle_search)
