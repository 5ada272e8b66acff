local grow(x, n) = if n == 0 then x else grow(x * x, n - 1);
grow(1e100, 2)
