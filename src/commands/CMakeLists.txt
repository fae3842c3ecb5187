heddle_layer(commands USES heddle_findings heddle_project heddle_report heddle_verdict heddle_workers PRIVATE fmt::fmt)
configure_file(replay.gdb ${HEDDLE_LIBRARY_DIR}/replay.gdb COPYONLY)
