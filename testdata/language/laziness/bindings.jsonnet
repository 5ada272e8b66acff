local unread = error 'unread';
local second(a, b) = b;
local pick(first, a, b) = if first then a + 1 else b + 1;
local count_down(n, carried) = if n == 0 then 'done' else count_down(n - 1, carried + 1);
{
  // Arithmetic looks cheap enough to do early, but these would all fail.
  arithmetic: local a = unread + 1, b = 1 / 0, c = 1e308 * 10, d = 1 << -1, e = -'a', f = 1 % 0; 'ok',
  constants: local a = [][0], b = {}.missing, c = '%d' % 'a', d = std.length(1), e = 1 < 'a'; 'ok',
  loops: local a = a, forever() = forever(), b = forever(); 'ok',
  argument: second(unread * 2, 'ok'),
  argument_in_one_branch: [pick(true, 1, unread), pick(false, unread, 2)],
  argument_only_passed_on: count_down(3, unread),
  default: (function(a=unread) 'ok')(),
  branch: if 1 < 2 then 'ok' else unread,
  assert_message: assert true : unread; 'ok',
}
