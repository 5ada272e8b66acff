local service = {
  name: 'base',
  nested: { name: 'nested', own: self.name, root: $.name },
  aliased: local this = self; { host: this.name + '.local' },
  in_array: [self.name],
};
local separate = { name: 'separate', root: $.name };
[
  service,
  service { name: 'derived' },
  service { nested+: { name: 'renamed', newer_root: $.name } }.nested,
  { name: 'ignored', child: separate }.child.root,
]
