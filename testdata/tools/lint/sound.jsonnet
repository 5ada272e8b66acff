// Each line here draws a false alarm from a linter that guesses.
local stream = { next: stream }, list = [list];
local countdown(n) = if n == 0 then 0 else countdown(n - 1);
local either(a=b, b=a) = a;
local base = { f(x):: x, g: self.f(1, 2) };
local pick = if std.length([]) == 0 then function(a) a else function() 0;
{
  lazy: std.length(list) + std.length(stream.next) + countdown(3) + either(b=1),
  overridden: base { f(x, y):: x + y },
  picked: pick(1),
  guarded: if std.objectHasAll(std, 'fromTheFuture') then std.fromTheFuture() else null,
  shadowed: local std = { mine: 1 }; std.mine,
  parameters: (function(unread) 1)(2) + std.length([1 for unread in [1]]),
}
