local adder(n) = function(x) x + n;
local compose(f, g) = function(x) f(g(x));
local fix(f) = function(x) f(fix(f))(x);
{
  separate_captures: [adder(1)(0), adder(2)(0)],
  composed: compose(adder(1), function(x) x * 10)(4),
  one_per_iteration: [f() for f in [function() i for i in [1, 2, 3]]],
  curried: (function(a) function(b) function(c) a + b + c)('a')('b')('c'),
  fixed_point: fix(function(again) function(n) if n == 0 then 1 else n * again(n - 1))(6),
  method_keeps_self: local get = ({ v: 1, get():: self.v } + { v: 2 }).get; get(),
  builtin_as_value: local length = std.length; compose(length, std.toString)(1234),
}
