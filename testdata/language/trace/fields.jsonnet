// A field runs once for each final object.
local base = { n: std.trace('base', 1), twice: self.n + self.n };
[
  base,
  base,
  base { n+: std.trace('added', 10) },
]
