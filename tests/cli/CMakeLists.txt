# These use heddle as a person would. Each test_*.py is one CTest test.
find_package(Python3 REQUIRED)

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(module IN LISTS modules)
  string(REGEX REPLACE "^test_(.*)\\.py$" "\\1" name ${module})
  add_test(NAME cli/${name} COMMAND Python3::Interpreter -B -m unittest test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(cli/${name} PROPERTIES ENVIRONMENT HEDDLE_BUILD=${PROJECT_BINARY_DIR})
endforeach()
