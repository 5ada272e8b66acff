local ratios(n) = if n < 0 then 0 else n / n + ratios(n - 1);
ratios(1)
