heddle_layer(report USES heddle_trace PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(heddle_report PRIVATE HEDDLE_VERSION="${PROJECT_VERSION}")
# Nothing here is on the path of a run, and the JSON library is slow to optimise.
target_compile_options(heddle_report PRIVATE $<$<CONFIG:Release>:-O1>)

# The page's own files become string literals.
foreach(part report.html report.css report.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${part})
  file(READ page/${part} text)
  file(CONFIGURE OUTPUT embedded/${part}.inc CONTENT "R\"embedded(@text@)embedded\"" @ONLY)
endforeach()

# Rows of `{number, "name"}`, from the kernel's own list.
find_file(SYSTEM_CALL_LIST asm/unistd_64.h REQUIRED)
file(STRINGS ${SYSTEM_CALL_LIST} rows REGEX "^#define __NR_")
list(TRANSFORM rows REPLACE "#define __NR_([a-z0-9_]+) +([0-9]+)" "{\\2, \"\\1\"},")
list(JOIN rows "\n" text)
file(CONFIGURE OUTPUT embedded/system_calls.inc CONTENT "@text@\n" @ONLY)

target_include_directories(heddle_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
