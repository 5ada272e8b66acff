// A long container is checked in blocks, and a short text or a bare string byte by byte.
local item(i) = '{"id":%d, "k\\"\\\\":[true,null,-1.5e2,{}],\n"text" : "]}\\u00e9é%s"}' % [i, std.repeat(',', i % 70)];
local items = '[' + std.join(',', std.makeArray(400, item)) + ']';
local data = std.parseJson('{"first":' + item(3) + ',"items":' + items + ',"again":[' + items + '],"last":' + item(69) + '} ');
[
  std.objectFields(data),
  data.first,
  data.items[0],
  data.items[399],
  data.again[0][250],
  data.last,
  data.items == std.makeArray(400, function(i) std.parseJson(item(i))),
  std.length(std.parseJson('"' + std.repeat('a\\n', 400) + '"')),
]
