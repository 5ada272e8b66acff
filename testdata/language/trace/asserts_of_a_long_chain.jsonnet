// Each step runs every assert once, from the top down, before and after the chain has an index.
local checked(name) = { assert self.n < 70 || std.trace(name + ' ' + self.n, true) };
local step(o, i) =
  local next = if i == 50 then checked('under') + o { n: i } else if i == 60 then o { n: i } + checked('over') else o { n: i };
  if next.n == i then next;
std.foldl(step, std.range(1, 71), checked('base')).n
