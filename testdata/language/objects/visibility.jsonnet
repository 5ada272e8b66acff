local marks = { ':': { a: 1 }, '::': { a:: 1 }, ':::': { a::: 1 } };
local visible(o) = std.objectHas(o, 'a');
{
  pairs: {
    ['%s then %s' % [below, above]]: visible(marks[below] + marks[above])
    for below in std.objectFields(marks)
    for above in std.objectFields(marks)
  },
  stays_hidden: { a:: 1 } + { a: 2 } + { a: 3 },
  shown_again: { a:: 1 } + { a::: 2 } + { a: 3 },
  with_plus: [{ a: 1 } + { a+:: 1 }, { a:: 1 } + { a+::: 1 }],
  still_readable: [{ a:: 1 }.a, 'a' in { a:: 1 }, std.length({ a:: 1 })],
}
