// A key function that traces is called as often on a long set as on a short one.
local set = std.range(0, 29);
local key(x) = if x == 10 then std.trace('ten', x) else x;
[std.setMember(x, set, key) for x in [25, 5, 25, 29]] + [std.length(std.setUnion(set, [40], key))]
