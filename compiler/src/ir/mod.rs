//! The intermediate representation: a tree in which every name is resolved and no sugar is left.
//!
//! An object is a closure over two ordinary variables, `self` and the position of its layer, below
//! which `super` looks. `$` is the `self` of the outermost object.
//!
//! The nodes live in an arena. Each has one parent, so a pass can rewrite it in place.

mod print;

use jitsonnet_runtime::abi::{Entry, Span};
use jitsonnet_runtime::{ImportKind, Visibility};

pub use print::print;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct VarId(pub u32);

pub struct File<'a> {
    pub body: Expr<'a>,
    /// The name of each variable.
    pub variables: Vec<&'a str>,
}

pub struct Expr<'a> {
    pub span: Span,
    pub kind: Kind<'a>,
}

pub enum Kind<'a> {
    Null,
    Boolean(bool),
    Number(f64),
    String(&'a str),
    Variable(VarId),
    Array(&'a mut [Expr<'a>]),
    Object(&'a mut Object<'a>),
    Function(&'a mut Function<'a>),
    Let(&'a mut Group<'a>, &'a mut Expr<'a>),
    /// The condition and the two branches.
    If(&'a mut [Expr<'a>; 3]),
    /// An operation of the runtime, on operands that are evaluated in order.
    Primitive(Entry, &'a mut [Expr<'a>]),
    /// An index that is a string literal.
    Field(&'a mut Expr<'a>, &'a str),
    Call(&'a mut Call<'a>),
    /// A builtin, by its position in the table.
    Builtin(u32),
    /// The arguments are in the order of the parameters, and an optional one may be left out.
    BuiltinCall(u32, &'a mut [Option<Expr<'a>>]),
    Import(ImportKind, &'a str),
    Comprehension(&'a mut Comprehension<'a>),
    Shared(&'a mut Shared<'a>),
}

/// Variables that are defined together, and lazily.
#[derive(Default)]
pub struct Group<'a> {
    pub bindings: &'a mut [(VarId, Expr<'a>)],
    /// Some binding refers to itself or to a later one.
    pub is_recursive: bool,
}

pub struct Function<'a> {
    pub name: Option<&'a str>,
    /// The variable through which the function calls itself, once the optimiser has looked.
    pub own_variable: Option<VarId>,
    pub parameters: &'a mut [(VarId, Option<Expr<'a>>)],
    pub body: Expr<'a>,
}

pub struct Call<'a> {
    pub function: Expr<'a>,
    pub arguments: &'a mut [Expr<'a>],
    /// The names of the last arguments.
    pub names: &'a [&'a str],
    pub tailstrict: bool,
}

/// A call whose result may be reused for as long as its keys hold the same values.
pub struct Shared<'a> {
    pub keys: &'a [VarId],
    /// It also reads locals, whose values the keys decide.
    pub is_through_locals: bool,
    pub value: Expr<'a>,
}

pub struct Object<'a> {
    pub this: VarId,
    pub position: VarId,
    pub locals: Group<'a>,
    pub fields: &'a mut [Field<'a>],
    pub asserts: &'a mut [Expr<'a>],
    /// Otherwise every name is a string, and they all differ.
    pub has_computed_names: bool,
    /// Apart from the uses that `super` makes of it.
    pub mentions_self: bool,
    pub mentions_super: bool,
}

pub struct Field<'a> {
    /// Evaluated outside the object.
    pub name: Expr<'a>,
    pub plus: bool,
    pub visibility: Visibility,
    pub value: Expr<'a>,
}

pub struct Comprehension<'a> {
    pub clauses: &'a mut [Clause<'a>],
    pub item: Item<'a>,
}

pub enum Clause<'a> {
    For(VarId, Expr<'a>),
    If(Expr<'a>),
}

pub enum Item<'a> {
    Element(Expr<'a>),
    /// An object of one field, with no locals or asserts.
    Field(&'a mut Object<'a>),
}

impl<'a> Expr<'a> {
    /// Moves the node out, and leaves `null`.
    pub fn take(&mut self) -> Expr<'a> {
        Expr { span: self.span, kind: std::mem::replace(&mut self.kind, Kind::Null) }
    }
}

impl<'a> Kind<'a> {
    #[inline]
    pub fn as_string(&self) -> Option<&'a str> {
        if let Kind::String(string) = *self { Some(string) } else { None }
    }

    #[inline]
    pub fn is_constant(&self) -> bool {
        matches!(self, Kind::Null | Kind::Boolean(_) | Kind::Number(_) | Kind::String(_))
    }

    /// Whether `test` holds for each expression directly inside this one.
    pub fn all_parts(&self, test: &mut impl FnMut(&Expr<'a>) -> bool) -> bool {
        match self {
            Kind::Null | Kind::Boolean(_) | Kind::Number(_) | Kind::String(_) => true,
            Kind::Variable(_) | Kind::Builtin(_) | Kind::Import(..) => true,
            Kind::Array(parts) | Kind::Primitive(_, parts) => parts.iter().all(test),
            Kind::Object(object) => object.parts().all(test),
            Kind::Function(function) => {
                let defaults = function.parameters.iter().flat_map(|(_, default)| default);
                defaults.chain([&function.body]).all(test)
            }
            Kind::Let(group, body) => group.values().chain([&**body]).all(test),
            Kind::If(parts) => parts.iter().all(test),
            Kind::Field(target, _) => test(target),
            Kind::Call(call) => call.arguments.iter().chain([&call.function]).all(test),
            Kind::BuiltinCall(_, arguments) => arguments.iter().flatten().all(test),
            Kind::Comprehension(Comprehension { clauses, item }) => {
                clauses.iter().all(|(Clause::For(_, part) | Clause::If(part))| test(part))
                    && match item {
                        Item::Element(element) => test(element),
                        Item::Field(object) => object.parts().all(test),
                    }
            }
            Kind::Shared(shared) => test(&shared.value),
        }
    }

    /// Gives `change` each expression directly inside this one.
    pub fn change_parts(&mut self, change: &mut dyn FnMut(&mut Expr<'a>)) {
        match self {
            Kind::Null | Kind::Boolean(_) | Kind::Number(_) | Kind::String(_) => {}
            Kind::Variable(_) | Kind::Builtin(_) | Kind::Import(..) => {}
            Kind::Array(parts) | Kind::Primitive(_, parts) => parts.iter_mut().for_each(change),
            Kind::Object(object) => object.change_parts(change),
            Kind::Function(function) => {
                function
                    .parameters
                    .iter_mut()
                    .flat_map(|(_, default)| default)
                    .for_each(&mut *change);
                change(&mut function.body);
            }
            Kind::Let(group, body) => {
                group.bindings.iter_mut().for_each(|(_, value)| change(value));
                change(body);
            }
            Kind::If(parts) => parts.iter_mut().for_each(change),
            Kind::Field(target, _) => change(target),
            Kind::Call(call) => {
                change(&mut call.function);
                call.arguments.iter_mut().for_each(change);
            }
            Kind::BuiltinCall(_, arguments) => arguments.iter_mut().flatten().for_each(change),
            Kind::Comprehension(Comprehension { clauses, item }) => {
                clauses
                    .iter_mut()
                    .for_each(|(Clause::For(_, part) | Clause::If(part))| change(part));
                match item {
                    Item::Element(element) => change(element),
                    Item::Field(object) => object.change_parts(change),
                }
            }
            Kind::Shared(shared) => change(&mut shared.value),
        }
    }
}

impl<'a> Group<'a> {
    fn values(&self) -> impl Iterator<Item = &Expr<'a>> {
        self.bindings.iter().map(|(_, value)| value)
    }
}

impl<'a> Object<'a> {
    fn parts(&self) -> impl Iterator<Item = &Expr<'a>> {
        let fields = self.fields.iter().flat_map(|field| [&field.name, &field.value]);
        self.locals.values().chain(fields).chain(&*self.asserts)
    }

    fn change_parts(&mut self, change: &mut dyn FnMut(&mut Expr<'a>)) {
        let locals = self.locals.bindings.iter_mut().map(|(_, value)| value);
        let fields = self.fields.iter_mut().flat_map(|field| [&mut field.name, &mut field.value]);
        locals.chain(fields).chain(&mut *self.asserts).for_each(change);
    }
}
