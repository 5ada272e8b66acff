local unread = std.trace('never', 1);
local shared = std.trace('once', 2);
{
  hidden:: std.trace('never', 3),
  length: std.length([unread, std.trace('never', 4)]),
  sum: shared + shared,
}
