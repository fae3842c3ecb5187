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
target_include_directories(heddle_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
