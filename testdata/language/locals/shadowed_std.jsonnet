// Operators are defined in terms of std, but must not see a variable of that name.
local real = std;
local std = real { length(x): 'mine', mod: error 'unread', slice: error 'unread', equals: error 'unread' };
{
  replaced: std.length([]),
  inherited: std.type(1),
  operators: ['%d' % 1, 5 % 3, 'abc'[1:], [1] == [1], 'a' in { a: 1 }],
  comprehensions: [[x for x in [1]], { [k]: 1 for k in ['a'] }],
  as_parameter: (function(std) std.max(1, 2))({ max(a, b): a }),
}
