// The call is in tail position, and its result must still be checked.
local count(n) = if n == 0 then 0 else n > 0 && count(n - 1) tailstrict;
count(3)
