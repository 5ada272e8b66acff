local port = 8080;
local service(name, label=name, weight=1) = { name: name, label: label, weight: weight };
local count(n, result) = if n == 0 then result else count(n - 1, result);
local parent = { size: 3, list: ['a'] };
{
  through_local: port,
  through_self: self.through_local,
  through_argument: service('cart'),
  through_super: parent { size: super.size, list+: ['b'] },
  through_import: import 'number.libsonnet',
  imported_again: [import 'number.libsonnet', import 'number.libsonnet'],
  through_condition: if port > 1024 then 'high' else 'low',
  through_loop: [item for item in ['x', port] if item != 'x'],
  through_comprehension: { [name]: port for name in ['http', 'https'] },
  through_recursion: count(300, port),
  computed: 'port-' + port * 2,
  joined: std.join(':', ['host', std.toString(port)]),
  asserted: assert port > 0; port,
}
