//! The intermediate representation: a tree in which every name is resolved and no sugar is left.
//!
//! An object is a closure over two ordinary variables, `self` and the position of its layer, below
//! which `super` looks. `$` is the `self` of the outermost object.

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
    /// Every import in the text, whether or not it can be reached.
    pub imports: Vec<(ImportKind, &'a str)>,
    /// Some code needs `std` as an object.
    pub uses_library: bool,
}

#[derive(Clone, Copy)]
pub struct Expr<'a> {
    pub span: Span,
    pub kind: Kind<'a>,
}

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Null,
    Boolean(bool),
    Number(f64),
    String(&'a str),
    Variable(VarId),
    Array(&'a [Expr<'a>]),
    Object(&'a Object<'a>),
    Function(&'a Function<'a>),
    Let(&'a Group<'a>, &'a Expr<'a>),
    /// The condition and the two branches.
    If(&'a [Expr<'a>; 3]),
    /// An operation of the runtime, on operands that are evaluated in order.
    Primitive(Entry, &'a [Expr<'a>]),
    /// An index that is a string literal.
    Field(&'a Expr<'a>, &'a str),
    Call(&'a Call<'a>),
    /// A builtin, by its position in the table.
    Builtin(u32),
    /// The arguments are in the order of the parameters, and an optional one may be left out.
    BuiltinCall(u32, &'a [Option<Expr<'a>>]),
    Import(ImportKind, &'a str),
    Comprehension(&'a Comprehension<'a>),
}

/// Variables that are defined together, and lazily.
#[derive(Clone, Copy, Default)]
pub struct Group<'a> {
    pub bindings: &'a [(VarId, Expr<'a>)],
    /// Some binding refers to itself or to a later one.
    pub is_recursive: bool,
}

pub struct Function<'a> {
    pub name: Option<&'a str>,
    /// The variable through which the function calls itself.
    pub own_variable: Option<VarId>,
    pub parameters: &'a [(VarId, Option<Expr<'a>>)],
    pub body: Expr<'a>,
}

pub struct Call<'a> {
    pub function: Expr<'a>,
    pub arguments: &'a [Expr<'a>],
    /// The names of the last arguments.
    pub names: &'a [&'a str],
    pub tailstrict: bool,
}

pub struct Object<'a> {
    pub this: VarId,
    pub position: VarId,
    pub locals: Group<'a>,
    pub fields: &'a [Field<'a>],
    pub asserts: &'a [Expr<'a>],
    /// Otherwise every name is a string, and they all differ.
    pub has_computed_names: bool,
    pub mentions_super: bool,
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// Evaluated outside the object.
    pub name: Expr<'a>,
    pub plus: bool,
    pub visibility: Visibility,
    pub value: Expr<'a>,
}

pub struct Comprehension<'a> {
    pub clauses: &'a [Clause<'a>],
    pub item: Item<'a>,
}

#[derive(Clone, Copy)]
pub enum Clause<'a> {
    For(VarId, Expr<'a>),
    If(Expr<'a>),
}

#[derive(Clone, Copy)]
pub enum Item<'a> {
    Element(Expr<'a>),
    /// An object of one field, with no locals or asserts.
    Field(&'a Object<'a>),
}

impl Kind<'_> {
    pub fn is_constant(&self) -> bool {
        matches!(self, Kind::Null | Kind::Boolean(_) | Kind::Number(_) | Kind::String(_))
    }
}
