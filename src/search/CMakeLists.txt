heddle_layer(search USES heddle_trace $<TARGET_NAME_IF_EXISTS:heddle_solver>)
