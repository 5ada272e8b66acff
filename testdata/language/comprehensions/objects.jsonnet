{
  simple: { [k]: std.length(k) for k in ['bb', 'a'] },
  two_loops: { [a + b]: b for a in ['x', 'y'] for b in [1, 2] if a != 'y' || b != 2 },
  null_names_are_skipped: { [k]: k for k in ['a', null] },
  locals: { local before = k + '<', [k]: before + after, local after = '>' + k for k in ['a', 'b'] },
  with_self: { [k]: if k == 'a' then 1 else self.a + 1 for k in ['a', 'b'] } + { a: 10 },
  with_super: { a: 1, b: 2 } + { [k]: super[k] * 10 for k in ['a', 'b'] },
  stays_hidden: { a:: 1 } + { [k]: 2 for k in ['a', 'b'] },
  empty: { [k]: error 'unread' for k in [] },
}
