local down(n) = if n == 0 then error 'bottom' else 1 + down(n - 1);
down(50)
