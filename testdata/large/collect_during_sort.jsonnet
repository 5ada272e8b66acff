// The keys exist only inside the builtin while it calls back for more.
local key(n) = 'key-%05d' % (n * 7919 % 1009 + std.length(std.range(1, 5000)));
local sorted = std.sort(std.range(1, 1000), key);
{ first: sorted[:5], digest: std.md5(std.toString(sorted)) }
