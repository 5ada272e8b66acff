local sum(n, total) = if n == 0 then total else sum(n - 1, total + n) tailstrict;
local ping(n) = if n == 0 then 'ping' else pong(n - 1) tailstrict,
      pong(n) = if n == 0 then 'pong' else ping(n - 1) tailstrict;
local size(xs) = std.length(xs);
{
  deeper_than_the_stack_limit: sum(600, 0),
  mutual: ping(7),
  not_in_tail_position: 1 + sum(3, 0) tailstrict,
  named: sum(total=0, n=4) tailstrict,
  forces_one_level_only: size([error 'unread']) tailstrict,
}
