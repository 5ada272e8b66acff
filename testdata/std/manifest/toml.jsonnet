local value = {
  title: 'café "x"',
  'odd key': [1, [true], { inline: 0.5 }],
  none: [],
  server: { port: 80, tls: {} },
  users: [{ name: 'a' }, { name: 'b', limits: { cpu: 1 } }],
};
{
  default: std.split(std.manifestToml(value), '\n'),
  flat: std.split(std.manifestTomlEx({ a: { b: { c: 1 } } }, ''), '\n'),
}
