local a = [error "x"]; a == a
