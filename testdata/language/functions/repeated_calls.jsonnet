// Calls that are the same in every turn may be shared, but each trace is still printed.
local turns = [1, 2, 3];
local sorted(items) = std.sort(items);
local noisy(x) = std.trace('call', x);
local lazily(x) = [std.trace('element', x)];
local twice(x) = 2 * x;
local scaled(factor) = [twice(factor) + turn for turn in turns];
local throughLocal(isRead) =
  local base = std.trace('local', 5);
  if isRead then base + twice(base) else twice(base);
local shape = { side: 2, square():: self.side * self.side, areas: [self.square() * turn for turn in turns] };
{
  quiet: [sorted([3, 1, 2])[turn - 1] for turn in turns],
  noisy: [noisy(7) + turn for turn in turns],
  lazy: [lazily(8)[0] + turn for turn in turns],
  otherKeys: [scaled(factor) for factor in [1, 10, 1, 0, -0]],
  otherSelf: [shape.areas, shape { side: 3 }.areas],
  throughLocal: [throughLocal(true), throughLocal(false)],
  unused: [if turn > 3 then twice(error 'never') else turn for turn in turns],
}
