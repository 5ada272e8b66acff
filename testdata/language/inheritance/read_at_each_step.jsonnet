// What a layer inherits is shared by the steps of a fold, unless it depends on `self`.
local watch(step, base, read) =
  local advance(state, i) =
    local next = step(state.object, i), seen = std.md5(state.seen + std.toString(read(next)));
    assert seen != '';
    { object: next, seen: seen };
  std.foldl(advance, std.range(1, 70), { object: base, seen: '' }).seen;
local n(o) = o.n;
{
  plus: watch(function(o, i) o { n+: i }, { n: 0, twice: self.n * 2 }, function(o) o.twice),
  through_super: watch(function(o, i) o { n: super.n + super.m, m: i }, { n: 0, m: 1 }, n),
  arrays: watch(function(o, i) o { n+: [i] }, { n: [] }, n),
  arrays_through_super: watch(function(o, i) o { n: if i % 25 == 0 then super.n[1:] else super.n + [i] }, { n: [] }, n),
  text: watch(function(o, i) o { n+: 'part' + i }, { n: '' }, n),
  objects: watch(function(o, i) o { n+: { ['k' + i]: self.last, last: i } }, { n: {} }, n),
  mixed: watch(function(o, i) if i % 2 == 0 then o { n+: 1 } else o { n: super.n * 2 % 1001 }, { n: 0 }, n),
  prepended: watch(function(o, i) if i % 9 == 0 then { n+: i } + o else o { n+: 1 }, {}, n),
  plus_of_self: watch(function(o, i) o { n+: self.last, last: i }, { n: 0 }, n),
  base_of_self: watch(function(o, i) o { n+: 1, last: i }, { n: self.last }, n),
  super_of_self: watch(function(o, i) o { n: super.n + 1, last: i }, { n: self.last }, n),
  read_before: watch(function(o, i) o { n: super.m, m: super.m + 1, last: i }, { m: self.last }, function(o) [o.m, o.n]),
  lazy_self: watch(function(o, i) o { n+: super.box[0], last: i }, { n: 0, box: [self.last] }, n),
  in_a_local: watch(function(o, i) o { local m = super.m, k: m, n+: m, last: i }, { n: 0, m: self.last }, function(o) [o.k, o.n]),
  outer_self: watch(function(o, i) o { local this = self, n+: { ['k' + i]: this.last }, last: i }, { n: {} }, n),
}
