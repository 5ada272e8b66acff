local bracket(a, b) = '(%s %s)' % [a, b];
{
  map: [std.map(function(x, by=2) x * by, [1, 2]), std.map(std.codepoint, 'aé')],
  mapWithIndex: [std.mapWithIndex(bracket, ['a', 'b']), std.mapWithIndex(bracket, 'é')],
  filter: std.filter(std.isString, [1, 'a', null, 'b']),
  filterMap: std.filterMap(function(x) x != 0, function(x) 1 / x, [0, 2, 4]),
  flatMap: [std.flatMap(function(x) std.range(1, x), [0, 2]), std.flatMap(function(c) c + c, 'aé')],
  foldl: [std.foldl(bracket, [1, 2, 3], 'seed'), std.foldl(bracket, 'aé', 'seed'), std.foldl(bracket, [], 'seed')],
  foldr: [std.foldr(bracket, [1, 2, 3], 'seed'), std.foldr(bracket, 'aé', 'seed')],
  fold_leaves_elements_unread: std.foldl(function(n, _) n + 1, [error 'unread'], 0),
}
