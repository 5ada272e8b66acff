//! A stable sort of positions. Unlike the standard sorts, it bears an inconsistent order.

use crate::plain::PlainVec;

/// `spare` is working space.
pub fn merge_sort(
    order: &mut [usize],
    spare: &mut PlainVec<usize>,
    before: &impl Fn(usize, usize) -> bool,
) {
    let middle = order.len() / 2;
    if middle == 0 {
        return;
    }
    merge_sort(&mut order[..middle], spare, before);
    merge_sort(&mut order[middle..], spare, before);
    if !before(order[middle], order[middle - 1]) {
        return;
    }
    spare.clear();
    spare.extend_from_slice(&order[..middle]);
    let (mut next, mut right) = (0, middle);
    for &left in spare.iter() {
        while right < order.len() && before(order[right], left) {
            order[next] = order[right];
            (next, right) = (next + 1, right + 1);
        }
        order[next] = left;
        next += 1;
    }
}
