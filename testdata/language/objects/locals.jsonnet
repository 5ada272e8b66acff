local base = {
  local doubled = self.n * 2,
  n: 1,
  twice: doubled,
  declared_later: later,
  local later = plus(doubled),
  local plus(x) = x + self.n,
};
local mixin = { local before = super.n, n: before + 10, was: before };
{
  base: base,
  per_final_object: base { n: 5 },
  with_super: base + mixin + mixin,
  not_seen_by_names: local k = 'outer'; { local k = 'inner', [k]: k },
}
