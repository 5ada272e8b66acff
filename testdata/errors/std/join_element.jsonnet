std.join(',', ['a', 2])
