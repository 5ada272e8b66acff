//! Removes locals that nothing uses. They are lazy, so they would never have been evaluated.

use crate::ir::{Expr, Group, Kind};

/// `uses` counts by variable, and has met everything that has `group` in scope.
#[inline]
pub fn drop_bindings(group: &mut Group, uses: &[u32]) {
    let (bindings, mut kept) = (std::mem::take(&mut group.bindings), 0);
    for index in 0..bindings.len() {
        let (variable, _) = bindings[index];
        if uses[variable.0 as usize] != 0 {
            if kept != index {
                bindings.swap(kept, index);
            }
            kept += 1;
        }
    }
    group.bindings = &mut bindings[..kept];
}

#[inline]
pub fn drop_empty_let(expr: &mut Expr) {
    if let Kind::Let(group, body) = &mut expr.kind
        && group.bindings.is_empty()
    {
        *expr = body.take();
    }
}
