heddle_layer(support PRIVATE fmt::fmt)
