{
  scalars: std.map(std.parseJson, ['null', ' true ', '-1.5e2', '0.1', '12345678901234567890']),
  escapes: std.parseJson(@'"\u00e9 \ud83d\ude00 \n \/ \""'),
  nested: std.parseJson('{"b": [[], {}], "a": {"": 1}}'),
  last_duplicate_wins: std.parseJson('{"a": 1, "a": 2}'),
  extended: std.parseJson('{"a": [1]}') + { a+: [2] },
}
