//! go-yaml's order of keys, which reads runs of digits as numbers.

use super::Dialect;
use crate::merge_sort::merge_sort;

/// Sorts `items`, which are cheapest to sort when they arrive in the order of their bytes.
pub fn sort_keys<T>(dialect: Dialect, items: &mut [T], key: impl Fn(&T) -> &str) {
    let before = |a: &T, b: &T| precedes(dialect, key(a), key(b));
    if items.is_sorted_by(|a, b| !before(b, a)) {
        return;
    }
    // The order has cycles, such as a9, a10, a1b, on which the standard sorts may panic.
    let mut order: Vec<_> = (0..items.len()).collect();
    merge_sort(&mut order, &mut Vec::new(), &|a, b| before(&items[a], &items[b]));
    for start in 0..order.len() {
        let mut at = start;
        while order[at] != start {
            let from = std::mem::replace(&mut order[at], at);
            items.swap(at, from);
            at = from;
        }
        order[at] = at;
    }
}

fn precedes(dialect: Dialect, a: &str, b: &str) -> bool {
    let same = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let (shared, a) = a.split_at(a.floor_char_boundary(same));
    let b = &b[shared.len()..];
    let (Some(first_a), Some(first_b)) = (a.chars().next(), b.chars().next()) else {
        return !b.is_empty();
    };
    let shared_digits = &shared[shared.trim_end_matches(is_digit).len()..];
    match (is_letter(first_a), is_letter(first_b)) {
        (true, true) => first_a < first_b,
        (false, false) => {
            // Zeros in the middle of a number count; leading ones only break ties.
            let mid_number =
                (first_a == '0' || first_b == '0') && shared_digits.contains(|c| c != '0');
            (digit_run(a, mid_number), first_a) < (digit_run(b, mid_number), first_b)
        }
        // Letters come last, except that v3 puts them first after a digit.
        (a_is_letter, _) => a_is_letter == (dialect == Dialect::V3 && !shared_digits.is_empty()),
    }
}

/// The value and length of the digits that `text` starts with. Long runs wrap, as in Go.
fn digit_run(text: &str, mid_number: bool) -> (i64, usize) {
    let digits = text.chars().take_while(|&c| is_digit(c));
    digits.fold((i64::from(mid_number), 0), |(value, len), digit| {
        (value.wrapping_mul(10).wrapping_add(digit as i64 - '0' as i64), len + 1)
    })
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

/// Close to Go's letters, without a table of our own: it also admits some combining marks.
fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !c.is_numeric()
}
