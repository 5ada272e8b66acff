local value = { b: [1.5, 'é\n', [], {}], a: { c: null }, hidden:: error 'unread' };
local lines(text) = std.split(text, '\n');
{
  default: lines(std.manifestJson(value)),
  minified: std.manifestJsonMinified(value),
  tabs: lines(std.manifestJsonEx([{ a: 1 }], '\t')),
  separators: std.manifestJsonEx(value, '', newline=' ', key_val_sep='='),
  scalars: std.map(std.manifestJson, [-0, 0.1, 1e21, 'a', true]),
}
