local all_positive(xs, i=0) = i == std.length(xs) || xs[i] > 0 && all_positive(xs, i + 1);
{
  and: [a && b for a in [false, true] for b in [false, true]],
  or: [a || b for a in [false, true] for b in [false, true]],
  short_circuits: [false && error 'unread', true || error 'unread', false && 1, true || 'a'],
  calls_in_last_position: [all_positive([1, 2]), all_positive([1, 0, error 'unread'])],
}
