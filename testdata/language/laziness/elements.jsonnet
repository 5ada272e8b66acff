local unread = error 'unread';
{
  literal: [unread, 'ok'][1],
  concatenated: ([unread] + ['ok', unread])[1],
  sliced: [unread, 'ok', unread][1:2],
  comprehension_body: [10 / x for x in [0, 5]][1],
  comprehension_source: ['ok' for x in [unread]],
  nested_comprehension: [y for x in [[unread, 'ok']] for y in x][1],
  chained_comprehensions: [y + 1 for y in [10 / x for x in [0, 5]]][1],
  make_array: std.makeArray(2, function(i) 10 / i)[1],
  map: std.map(function(x) x + 1, [unread, 1])[1],
  filter: std.filter(function(x) true, [unread, 'ok'])[1],
  reverse: std.reverse([unread, 'ok'])[0],
  flat_map: std.flatMap(function(x) [x, 'ok'], [unread])[1],
}
