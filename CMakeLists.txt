cmake_minimum_required(VERSION 3.25)
project(heddle VERSION 0.1.0 LANGUAGES C CXX ASM
        DESCRIPTION "A concolic tester for multi-threaded programs")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-Wall -Wextra -Wshadow -Wcomma -Werror -Wno-missing-designated-field-initializers)

# The build tree is laid out as an installation is, so the tools find their parts in one way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(HEDDLE_LIBRARY_DIR ${PROJECT_BINARY_DIR}/lib/heddle)

set(HEDDLE_SANITIZE_WITH "" CACHE PATH "An ordinary build tree. If set, this tree is sanitized and uses that one's compilers")

include(cmake/Layers.cmake)
include(CTest)

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(yaml-cpp REQUIRED)

file(GLOB layers CONFIGURE_DEPENDS src/*/CMakeLists.txt)
list(PREPEND layers ${PROJECT_SOURCE_DIR}/java/CMakeLists.txt)
if(HEDDLE_SANITIZE_WITH)
  include(cmake/Sanitize.cmake)
endif()
if(BUILD_TESTING)
  find_package(GTest REQUIRED)
  file(GLOB suites CONFIGURE_DEPENDS tests/*/CMakeLists.txt)
endif()
foreach(list_file IN LISTS layers suites)
  cmake_path(GET list_file PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

if(HEDDLE_SANITIZE_WITH)
  return()
endif()

add_subdirectory(bench)

# All that a user needs, without the tests.
add_custom_target(product)
foreach(list_file IN LISTS layers)
  cmake_path(GET list_file PARENT_PATH folder)
  get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(excluded TARGET ${target} PROPERTY EXCLUDE_FROM_ALL)
    if(NOT excluded)
      add_dependencies(product ${target})
    endif()
  endforeach()
endforeach()

include(cmake/Package.cmake)
