// Each step of these folds is counted, listed and searched. The short chains are walked, and the long
// ones get an index, which must give the same answers.
local name(i) = 'k' + (i * 7 % 23);
local layer(i) =
  if i % 11 == 0 then { [name(i)]:: i }
  else if i % 13 == 0 then { [name(i)]::: i, ['only' + i]: i }
  else if i % 17 == 0 then {}
  else { [name(i)]: i };
local steps = {
  append(o, i): o + layer(i),
  prepend(o, i): layer(i) + o,
  both(o, i): layer(i) + o + layer(i + 40),
  remove(o, i): if i % 5 == 0 then std.objectRemoveKey(o, name(i + 3)) else o + layer(i),
  remove_and_prepend(o, i): if i % 4 == 0 then std.objectRemoveKey(o, name(i)) else layer(i) + o,
  branch(o, i): if std.length(o + { probe: i }) > 0 && i % 30 == 0 then o + o else o + layer(i),
  probe(o, i): local tried = o + layer(i + 7); if std.length(tried) + std.length(std.objectFields(o)) % 5 == 0 then tried else o + layer(i),
  under(o, i): if std.objectHas(o + layer(i + 1), name(i)) && i % 10 == 0 then layer(i) + (o + {}) else o { sum+: i, was: name(i) in super },
};
local look(o, i) = [
  std.length(o),
  o == {},
  std.objectHas(o, name(i + 1)),
  name(i + 2) in o,
  std.get(o, name(i + 5), null, inc_hidden=false),
  std.objectFields(o),
  std.objectValuesAll(o),
];
local history(step) =
  std.foldl(function(past, i) past + [step(past[i - 1], i)], std.range(1, 80), [{ base:: 0 }]);
local wide = { ['w' + i]: i for i in std.range(1, 50) };
{
  [kind]: {
    in_order: std.md5(std.toString(std.mapWithIndex(function(i, o) look(o, i), history(steps[kind])))),
    local past = history(steps[kind]),
    shuffled: std.toString([std.length(past[i * 37 % 81]) for i in std.range(0, 80)]),
  }
  for kind in std.objectFields(steps)
} + {
  around_a_wide_layer: std.map(std.length, [
    wide + { new: 1, w1: 1 },
    { w1:: 1, new: 1 } + wide + { new:: 1 },
    { new: 1 } + wide + { new: 2, w2:: 1 } + { w2::: 1 },
    std.objectRemoveKey(wide, 'w3'),
    { w3: 1 } + std.objectRemoveKey(wide, 'w3'),
    wide + wide,
  ]),
  groups: std.foldl(function(o, i) o + { ['g' + i % 20]+: 'x' }, std.range(1, 300), {}),
}
