std.foldl(function(inner, depth) if depth % 32 == 1 then { a: inner, b: depth } else [inner], std.range(1, 66), 0)
