heddle_layer(verdict USES heddle_trace)
