// Objects of one form share their names and their listing, and those of a similar form must not.
local maybe(a, b, c) = { [a]: 1, [b]:: 2, [c]: 3 };
local layered(a, b) = { x: 1, y: 2 } + { [a]: 3 } + { [k]: 4 for k in b };
{
  computed: [
    std.toString([std.objectFieldsAll(o), o])
    for names in [
      ['a', 'b', 'c'],
      ['a', 'b', 'c'],
      ['a', 'b', null],
      ['a', 'b', 'c'],
      ['a', null, 'b'],
      ['a', 'b', 'd'],
      [null, null, null],
      [null, null, null],
      [null, 'a', null],
      ['a', null, null],
    ]
    for o in [maybe(names[0], names[1], names[2])]
  ],
  chains: std.map(std.toString, [
    layered('z', ['p', 'q']),
    layered('z', ['p', 'q']),
    layered('z', ['q', 'p']),
    layered('x', ['p']),
    { a: 1, b: 2 } + { c: 3 },
    { b: 1, a: 2 } + { c: 3 },
    { b: 1, a:: 2 } + { c: 3 },
    std.objectRemoveKey({ a: 1 } + { a: 2 }, 'a'),
    { a: 1 } + std.objectRemoveKey({ a: 2 }, 'a'),
  ]),
}
