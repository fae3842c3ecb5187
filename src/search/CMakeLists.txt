heddle_layer(search USES heddle_trace heddle_solver)
