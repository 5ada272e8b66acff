// An element may be passed with no thunk, but only if taking it can neither fail nor trace.
local first(a, b) = a;
local walk(items, positions, use, at=0) =
  if at == std.length(positions) then []
  else
    local i = positions[at];
    (if i == null then [] else [use(items[i])]) + walk(items, positions, use, at + 1);
local ignore(x) = 'ignored';
local same(x) = x;
{
  ready: walk([10, 20, 30], [2, 0, 1.5, -0.5], same),
  lazy: walk([std.trace('read', 1), error 'unread'], [0, 0], same),
  unread: walk([std.trace('unread', 1), error 'unread'], [0, 1, 2, -1, 'a'], ignore),
  string: walk('añb', [1, 2], same),
  object: walk({ a: 1, b: self.a + 1 }, ['b', 'a'], same),
  other: walk(5, [0], function(x) first('unread', x)),
}
