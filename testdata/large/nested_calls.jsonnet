local depth = 20000;
local sum(n) = if n == 0 then 0 else n + sum(n - 1);
local even(n) = n == 0 || odd(n - 1), odd(n) = n != 0 && even(n - 1);
// The total is a chain of thunks, which is forced only at the bottom.
local lazy(n, total) = if n == 0 then total else lazy(n - 1, total + std.length([n]));
local node(n) = { height: if n == 0 then 0 else node(n - 1).height + 1 };
{ sum: sum(depth), even: even(depth), lazy: lazy(depth, 0), fields: node(depth).height }
