local check(n) = if n < 3 then n else error 'too large: ' + n;
std.map(check, [1, 2, 3])
