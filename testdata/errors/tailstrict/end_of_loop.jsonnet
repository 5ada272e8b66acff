// The turns of the loop leave no frames.
local down(n) = if n == 0 then error 'bottom' else down(n - 1) tailstrict;
down(1000)
