local base = { n: 1, s: 'a', list: [1], deep: { kept: true, deeper: { n: 1, twice: self.n * 2 } } };
{
  each_type: base { n+: 1, s+: 'b', list+: [2], deep+: { deeper+: { n+: 4 } } },
  nothing_below: { list+: [1] },
  coerces: [{ a: 1 } + { a+: 'x' }, { a: 'x' } + { a+: [1] }],
  computed: { ab: 1 } + { ['a' + 'b']+: 1 },
  in_a_comprehension: { a: [1] } + { [k]+: [k] for k in ['a', 'b'] },
  replaced_between: { a: error 'unread' } + { a: 1 } + { a+: 1 },
}
