// One divided by infinity is zero, so only a check of each step finds this.
local shrink(x, n) = if n == 0 then 1 / (x + x) else shrink(x, n - 1);
shrink(1e308, 1)
