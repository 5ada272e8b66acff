{
  mergePatch: {
    nested: std.mergePatch({ a: { b: 1, c: 2 }, list: [1], gone: 1 }, { a: { b: null, d: 3 }, list: [null], gone: null }),
    replaces_other_types: [std.mergePatch({ a: 1 }, 'text'), std.mergePatch([1], { a: { b: null } })],
    drops_hidden: std.objectFieldsAll(std.mergePatch({ a:: 1, b: 1 }, { c:: 1 })),
    self_is_already_bound: std.mergePatch({ a: 1, b: self.a }, { a: 2 }),
  },
  prune: {
    nested: std.prune({ a: null, b: [null, [], {}, [[null]]], c: { d: {} }, hidden:: 1, kept: [0, false, ''] }),
    top_level: [std.prune(null), std.prune([null]), std.prune({ a: {} })],
  },
}
