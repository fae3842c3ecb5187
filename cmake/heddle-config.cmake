# find_package(heddle) gives:
#
#   heddle::header    <heddle.h>, for any compiler
#   heddle::heddle    the command
#   heddle_add_check(<executable target> [NAME <test>] [OPTIONS <option>...] [ARGUMENTS <argument>...])
#
# CMake has one compiler for each build tree, and the libraries that a target uses need heddle's too. So the
# whole project is configured a second time, in <build>/heddle/build, and the checked targets are built there.
if(CMAKE_VERSION VERSION_LESS 3.20)
  message(FATAL_ERROR "The heddle package needs CMake 3.20 or later")
endif()
cmake_policy(VERSION 3.20)
if(TARGET heddle::heddle)
  return()
endif()

get_filename_component(_heddle_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." REALPATH)
add_executable(heddle::heddle IMPORTED GLOBAL)
set_target_properties(heddle::heddle PROPERTIES IMPORTED_LOCATION "${_heddle_prefix}/bin/heddle")
add_library(heddle::header INTERFACE IMPORTED GLOBAL)
set_target_properties(heddle::header PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_heddle_prefix}/include")
unset(_heddle_prefix)

set(HEDDLE_BUILD_TYPE "" CACHE STRING "The build type of the targets that heddle checks; if empty, the project's own")

function(_heddle_build_type result)
  if(HEDDLE_BUILD_TYPE)
    set(${result} "${HEDDLE_BUILD_TYPE}" PARENT_SCOPE)
  else()
    set(${result} "${CMAKE_BUILD_TYPE}" PARENT_SCOPE)
  endif()
endfunction()

function(_heddle_warn_of_ndebug target build_type)
  string(TOUPPER "${build_type}" type)
  get_target_property(definitions ${target} COMPILE_DEFINITIONS)
  get_target_property(options ${target} COMPILE_OPTIONS)
  get_directory_property(inherited COMPILE_DEFINITIONS)
  set(flags "${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS} ${CMAKE_C_FLAGS_${type}} ${CMAKE_CXX_FLAGS_${type}}")
  if(";${flags};${definitions};${inherited};${options};" MATCHES "(-D|;)NDEBUG[ ;=]" AND NOT options MATCHES "-UNDEBUG")
    message(WARNING "NDEBUG removes the assertions from ${target}, so heddle cannot check them. "
                    "If the build type defines it, configure with -DHEDDLE_BUILD_TYPE=Debug.")
  endif()
endfunction()

# The user's toolchain file, which may be a package manager's, and then heddle's compilers in place of any that it sets.
function(_heddle_write_toolchain file command)
  get_filename_component(toolchain "${CMAKE_TOOLCHAIN_FILE}" ABSOLUTE BASE_DIR "${CMAKE_BINARY_DIR}")
  if(NOT EXISTS "${toolchain}")
    get_filename_component(toolchain "${CMAKE_TOOLCHAIN_FILE}" ABSOLUTE BASE_DIR "${CMAKE_SOURCE_DIR}")
  endif()
  file(CONFIGURE OUTPUT "${file}" @ONLY CONTENT [=[
include([==[@toolchain@]==])
set(CMAKE_C_COMPILER [==[@command@-cc]==])
set(CMAKE_CXX_COMPILER [==[@command@-c++]==])
]=])
endfunction()

# Runs once the whole project has been read, so that the second tree gets all of the user's settings.
function(_heddle_add_second_tree)
  get_target_property(command heddle::heddle IMPORTED_LOCATION)
  _heddle_build_type(build_type)
  set(passed_on "(PREFIX|MODULE)_PATH|(C|CXX)_(FLAGS.*|STANDARD)|[A-Z]+_LINKER_FLAGS.*|MAKE_PROGRAM")
  set(settings "")
  get_cmake_property(names CACHE_VARIABLES)
  foreach(name IN LISTS names)
    get_property(type CACHE "${name}" PROPERTY TYPE)
    set(is_about_tools FALSE)
    if(name MATCHES "^CMAKE_" AND NOT name MATCHES "^CMAKE_(${passed_on})$")
      set(is_about_tools TRUE)
    endif()
    if(NOT type MATCHES "INTERNAL|STATIC" AND NOT is_about_tools AND NOT name STREQUAL "FETCHCONTENT_BASE_DIR")
      string(APPEND settings "set([==[${name}]==] [==[$CACHE{${name}}]==] CACHE STRING \"\" FORCE)\n")
    endif()
  endforeach()
  set(root "${CMAKE_BINARY_DIR}/heddle")
  if(CMAKE_TOOLCHAIN_FILE)
    _heddle_write_toolchain("${root}/toolchain.cmake" "${command}")
    string(APPEND settings "set(CMAKE_TOOLCHAIN_FILE [==[${root}/toolchain.cmake]==] CACHE FILEPATH \"\" FORCE)\n")
  endif()
  file(CONFIGURE OUTPUT "${root}/settings.cmake" CONTENT "@settings@" @ONLY)

  string(REPLACE " Multi-Config" "" generator "${CMAKE_GENERATOR}")
  add_custom_command(
    OUTPUT "${root}/configured"
    DEPENDS "${root}/settings.cmake"
    COMMAND "${CMAKE_COMMAND}" -S "${CMAKE_SOURCE_DIR}" -B "${root}/build" -G "${generator}"
            -C "${root}/settings.cmake" --no-warn-unused-cli --log-level=WARNING "-DCMAKE_BUILD_TYPE=${build_type}"
            "-DCMAKE_C_COMPILER=${command}-cc" "-DCMAKE_CXX_COMPILER=${command}-c++" -DHEDDLE_SECOND_TREE=ON
    COMMAND "${CMAKE_COMMAND}" -E touch "${root}/configured"
    COMMENT "Configuring with heddle's compilers"
    VERBATIM)
  add_custom_target(heddle_programs ALL
    DEPENDS "${root}/configured"
    COMMAND "${CMAKE_COMMAND}" --build "${root}/build" --target heddle_programs
    COMMENT "Building with heddle's compilers"
    USES_TERMINAL VERBATIM)
endfunction()

# In the second tree: builds the target, and links to it from where the first tree's test looks.
function(_heddle_offer target)
  if(NOT TARGET heddle_programs)
    add_custom_target(heddle_programs)
  endif()
  if(NOT TARGET heddle_program_${target})
    add_custom_target(heddle_program_${target}
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${CMAKE_BINARY_DIR}/../programs"
      COMMAND "${CMAKE_COMMAND}" -E create_symlink "$<TARGET_FILE:${target}>" "${CMAKE_BINARY_DIR}/../programs/${target}"
      VERBATIM)
    add_dependencies(heddle_program_${target} ${target})
    add_dependencies(heddle_programs heddle_program_${target})
  endif()
endfunction()

function(heddle_add_check target)
  cmake_parse_arguments(PARSE_ARGV 1 check "" NAME "OPTIONS;ARGUMENTS")
  if(check_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "heddle_add_check: what is '${check_UNPARSED_ARGUMENTS}'? Options go after OPTIONS.")
  endif()
  set(type "")
  if(TARGET ${target})
    get_target_property(type ${target} TYPE)
  endif()
  if(NOT type STREQUAL "EXECUTABLE")
    message(FATAL_ERROR "heddle_add_check: ${target} is no executable target")
  endif()
  if(HEDDLE_SECOND_TREE)
    _heddle_offer(${target})
    return()
  endif()

  if("${CMAKE_C_COMPILER};${CMAKE_CXX_COMPILER}" MATCHES "heddle-c(c|\\+\\+)(;|$)")
    set(program "$<TARGET_FILE:${target}>")
    set(build_type "${CMAKE_BUILD_TYPE}")
  else()
    set(program "${CMAKE_BINARY_DIR}/heddle/programs/${target}")
    _heddle_build_type(build_type)
    get_property(planned GLOBAL PROPERTY HEDDLE_SECOND_TREE_PLANNED)
    if(NOT planned)
      set_property(GLOBAL PROPERTY HEDDLE_SECOND_TREE_PLANNED TRUE)
      cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _heddle_add_second_tree)
    endif()
  endif()
  _heddle_warn_of_ndebug(${target} "${build_type}")

  if(NOT check_NAME)
    set(check_NAME heddle.${target})
  endif()
  add_test(NAME "${check_NAME}"
           COMMAND heddle::heddle check "${program}" --out "${CMAKE_BINARY_DIR}/heddle/results/${check_NAME}"
                   ${check_OPTIONS} -- ${check_ARGUMENTS})
  set_tests_properties("${check_NAME}" PROPERTIES LABELS heddle)
endfunction()
