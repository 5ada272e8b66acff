std.parseJson('[' + std.repeat('{"a": [1, 2]},\n', 300) + '{"a" [1]}]')
