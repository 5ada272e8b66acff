local roots(x) = if x < -5 then 0 else std.sqrt(x) + roots(x - 1);
roots(1)
