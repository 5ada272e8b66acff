{
  d: std.trace('outer', std.trace('inner', 1)),
  c: std.trace('left', 1) + std.trace('right', 2),
  b: std.trace('condition', false) && std.trace('never', true),
  a: [std.trace('first', 1), std.trace('second', 2)],
}
