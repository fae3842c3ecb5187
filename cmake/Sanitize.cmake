# A tree for running the unit tests under AddressSanitizer and UBSan. The first report ends a test with a failure.
#
# The pass runs inside clang, and the runtime and the models inside checked programs, where no sanitizer can go. So this
# tree does not build them: its compilers are links to those of an ordinary tree, which find their own parts there.
foreach(compiler heddle-cc heddle-c++)
  set(original ${HEDDLE_SANITIZE_WITH}/bin/${compiler})
  if(NOT EXISTS ${original})
    message(FATAL_ERROR "The sanitized tests need ${original}: run ./dev build first")
  endif()
  file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  file(CREATE_LINK ${original} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${compiler} SYMBOLIC)
  add_executable(${compiler} IMPORTED GLOBAL)
  set_target_properties(${compiler} PROPERTIES IMPORTED_LOCATION ${original})
endforeach()

# Tests may still name these parts as their dependencies.
foreach(part heddle-pass heddle-rt heddle-models)
  add_custom_target(${part})
endforeach()
list(FILTER layers EXCLUDE REGEX "/src/(instrument|runtime|models)/CMakeLists.txt$")

set(sanitizer_options -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_options(${sanitizer_options} -fno-omit-frame-pointer -gline-tables-only)
add_link_options(${sanitizer_options})
