# A finding is described from the trace that confirms it, which lasts for one run: that needs report/.
heddle_layer(findings USES heddle_runner heddle_report heddle_consistency
                      PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
# The JSON library is slow to optimise.
set_source_files_properties(baseline.cpp witness.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
