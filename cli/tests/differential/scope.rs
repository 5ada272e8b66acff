//! What an expression may refer to.

use crate::types::Type;

#[derive(Clone, Default)]
pub struct Scope {
    /// Variables, and field reads such as `self.n`, that are known not to form a cycle.
    pub bindings: Vec<(String, Type)>,
    /// Whether `$` is already taken.
    pub in_object: bool,
    /// Whether the code may run many times, and so must not loop at length itself.
    pub repeated: bool,
}

impl Scope {
    pub fn bind(&mut self, text: String, ty: Type) {
        self.bindings.push((text, ty));
    }

    /// The scope inside an object literal, where `self` and `super` change their meaning.
    pub fn enter_object(&self) -> Self {
        let mut inner = self.clone();
        inner.bindings.retain(|(text, _)| !text.contains("self") && !text.contains("super"));
        inner.in_object = true;
        inner
    }
}
