local key = 'computed';
{
  plain: 1,
  'with space': 2,
  "double": 3,
  @'verb\atim': 4,
  '': 5,
  [key]: 6,
  [key + 2]: 7,
  [if false then 'absent']: 8,
  // Output is ordered by code point.
  order: { b: 0, B: 0, '10': 0, '9': 0, 'é': 0, '😀': 0, '\uff5e': 0, _: 0 },
  // A name is computed outside the object it belongs to.
  outer: { name: 'from_outer', inner: { name: 'from_inner', [self.name]: true } },
}
