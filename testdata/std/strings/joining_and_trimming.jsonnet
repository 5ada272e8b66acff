{
  join: [std.join(', ', []), std.join(', ', ['a']), std.join('é', ['a', '', 'b'])],
  join_skips_null: std.join('-', [null, 'a', null, 'b', null]),
  lines: [std.lines([]), std.lines(['a', null, 'b'])],
  deepJoin: std.deepJoin(['a', ['b', [], ['c']]]),
  repeat: [std.repeat('aé', 3), std.repeat('a', 0)],
  strip: [f('é-a-é-b-é', '-é') for f in [std.lstripChars, std.rstripChars, std.stripChars]],
  strip_all_or_nothing: [std.stripChars('aaa', 'a'), std.stripChars(' a ', '')],
  trim: std.trim(' \t\n\r\f\u0085\u00a0a b \n'),
}
