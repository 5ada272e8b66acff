local o = { b: 1, hidden:: 2 } + { a: self.b + 10, hidden: 3 };
std.mapWithKey(function(_, result) std.toString(result), {
  fields: [std.objectFields(o), std.objectFieldsAll(o), std.objectFieldsEx(o, true)],
  values: [std.objectValues(o), std.objectValuesAll(o)],
  pairs: [std.objectKeysValues(o), std.objectKeysValuesAll(o)[2]],
  has: [std.objectHas(o, 'hidden'), std.objectHasAll(o, 'hidden'), std.objectHasEx(o, 'hidden', false)],
  get: [std.get(o, 'a', error 'unread'), std.get(o, 'z'), std.get(o, 'z', 'default')],
  get_hidden: [std.get(o, 'hidden'), std.get(o, 'hidden', inc_hidden=false)],
  mapWithKey: std.mapWithKey(function(k, v) k + v, o),
  mapWithKey_is_lazy: std.mapWithKey(function(k, v) v, { a: 1, b: error 'unread' }).a,
})
