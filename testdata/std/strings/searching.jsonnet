{
  startsWith: [std.startsWith('éa', p) for p in ['', 'é', 'a', 'éab']],
  endsWith: [std.endsWith('aé', p) for p in ['', 'é', 'a', 'baé']],
  findSubstr: {
    overlapping: std.findSubstr('aa', 'aaaa'),
    in_code_points: std.findSubstr('b', 'éb😀b'),
    empty_pattern: std.findSubstr('', 'abc'),
  },
  member: [std.member('héllo', 'él'), std.member('héllo', 'x')],
  strReplace: [std.strReplace('aaaaa', 'aa', 'b'), std.strReplace('a.b', '.', '..'), std.strReplace('é😀é', 'é', '')],
  resolvePath: [std.resolvePath('a/b/c.txt', 'd.txt'), std.resolvePath('c.txt', '../d.txt')],
}
