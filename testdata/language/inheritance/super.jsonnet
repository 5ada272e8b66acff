local base = { name: 'base', greeting: 'I am ' + self.name };
local key = 'greeting';
{
  dot: (base + { name: 'dot', greeting: super.greeting + '.' }).greeting,
  index_keeps_self: (base + { name: 'index', greeting: super[key] + '.' }).greeting,
  skips_layers: (base + { other: 1 } + { below: super.name } + { name: 'top' }).below,
  inside_a_function: (base + { name: 'top', f():: function() super.name }).f()(),
  inside_a_comprehension: (base + { name: 'top', all: [super[k] for k in ['name', key]] }).all,
  in_a_nested_name: (base + { nested: { [super.name]: true } }).nested,
  hidden: { secret:: 1 } + { shown: super.secret },
}
