local f(a, b=a + 1, c=b * 2) = [a, b, c];
local backwards(a=b + 1, b=10) = [a, b];
local wide(a, b, c, d, e, f, g, h, i=9, j=a + i) = a + b + c + d + e + f + g + h + i + j;
local b = 'outer';
std.map(std.toString, [
  f(1),
  f(1, 5),
  f(1, c=0),
  f(c=3, a=1, b=2),
  f(1, c=b),  // The argument sees the caller's b.
  backwards(),
  backwards(b=1),
  wide(1, 2, 3, 4, 5, 6, 7, 8),
  wide(1, 2, 3, 4, 5, 6, h=8, g=7, i=0),
  [g(x=1, y=2) for g in [function(x, y) x - y, function(y, x) x - y, function(z=0, y=0, x=0) z]],
])
