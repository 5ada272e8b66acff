local without_a(o) = std.objectRemoveKey(o, 'a');
{
  simple: without_a({ a: error 'unread', b: 2 }),
  absent: without_a({ b: 2 }),
  from_every_layer: std.objectFieldsAll(without_a({ a: 1 } + { a+: 1, b:: 2 })),
  // The removal must not reach layers that are added afterwards, on either side.
  parent_keeps_its_own: { a: 'parent' } + without_a({ a: 'removed', b: 2 }),
  child_adds_it_back: without_a({ a: 'removed' }) + { a+: 'child', had: 'a' in super },
  visibility_is_forgotten: without_a({ a:: 1 }) + { a: 2 },
  inner_super_survives: without_a({ a: 1 } + { b: super.a }),
  original_is_untouched: local o = { a: 1 }; [without_a(o), o],
}
