local tag(name) = { path+: name, depth: 1 + if 'depth' in super then super.depth else 0 };
local a = tag('a'), b = tag('b'), c = tag('c');
local ab = a + b;
{
  grouping_is_irrelevant: [(a + b) + c, a + (b + c)],
  same_layer_twice: a + a + a,
  same_sum_twice: ab + ab,
  // Reading an object first must not fix its values for the objects derived from it.
  after_reading: [ab.path, (c + ab).path, (ab + c).path, ab.path],
  empty_layers: {} + ab + {},
}
