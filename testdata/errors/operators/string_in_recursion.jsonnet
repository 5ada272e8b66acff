local down(n) = if n == 0 then 0 else down(n - 1);
down('3')
