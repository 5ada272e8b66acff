//! The syntax tree. Only sugar that needs no knowledge of scopes is removed: `a.b` is `a["b"]`,
//! `a { }` is `a + { }`, and methods are functions. The lexemes within a node's span tell which of the
//! forms was written.

/// Byte offsets in the text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn of(self, text: &str) -> &str {
        &text[self.start as usize..self.end as usize]
    }
}

/// A parsed file. Its declarations and references are each numbered from zero, so that what a later
/// stage learns of them fits in an array beside the tree.
pub struct Tree<'a> {
    pub text: &'a str,
    pub root: Node<'a>,
    pub declaration_count: usize,
    pub reference_count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DeclarationId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReferenceId(pub u32);

pub type Node<'a> = &'a Expr<'a>;

pub struct Expr<'a> {
    pub span: Span,
    pub kind: Kind<'a>,
}

pub enum Kind<'a> {
    Null,
    Boolean(bool),
    /// Infinite if the literal overflows.
    Number(f64),
    String(&'a str),
    SelfObject,
    Dollar,
    /// Valid only before an index or after `in`.
    Super,
    Variable(&'a str, ReferenceId),
    Array(&'a [Node<'a>]),
    ArrayComprehension(Node<'a>, &'a [Clause<'a>]),
    Object(&'a [&'a Member<'a>]),
    ObjectComprehension(&'a [&'a Member<'a>], &'a [Clause<'a>]),
    Index(Node<'a>, Node<'a>),
    Slice(Node<'a>, [Option<Node<'a>>; 3]),
    Call {
        function: Node<'a>,
        arguments: &'a [Argument<'a>],
        tailstrict: bool,
    },
    Unary(UnaryOp, Node<'a>),
    Binary(BinaryOp, Node<'a>, Node<'a>),
    If(Node<'a>, Node<'a>, Option<Node<'a>>),
    Local(&'a [Binding<'a>], Node<'a>),
    Function(&'a [Parameter<'a>], Node<'a>),
    Assert(Assertion<'a>, Node<'a>),
    Error(Node<'a>),
    Import(ImportKind, &'a str),
}

#[derive(Clone, Copy, Default)]
pub struct Name<'a> {
    pub span: Span,
    pub text: &'a str,
}

/// The name that a `local`, a parameter or a `for` brings into scope.
pub struct Declaration<'a> {
    pub name: Name<'a>,
    pub id: DeclarationId,
}

#[derive(Clone, Copy)]
pub struct Binding<'a> {
    pub variable: &'a Declaration<'a>,
    pub value: Node<'a>,
}

#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub variable: &'a Declaration<'a>,
    pub default: Option<Node<'a>>,
}

#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub name: Option<&'a Name<'a>>,
    pub value: Node<'a>,
}

#[derive(Clone, Copy)]
pub struct Assertion<'a> {
    pub span: Span,
    pub condition: Node<'a>,
    pub message: Option<Node<'a>>,
}

#[derive(Clone, Copy)]
pub enum Clause<'a> {
    For(&'a Declaration<'a>, Node<'a>),
    If(Node<'a>),
}

pub enum Member<'a> {
    Local(Binding<'a>),
    Assert(Assertion<'a>),
    Field(Field<'a>),
}

impl<'a> Member<'a> {
    #[inline]
    pub fn as_local(&self) -> Option<&Binding<'a>> {
        if let Member::Local(binding) = self { Some(binding) } else { None }
    }

    #[inline]
    pub fn as_assertion(&self) -> Option<&Assertion<'a>> {
        if let Member::Assert(assertion) = self { Some(assertion) } else { None }
    }

    #[inline]
    pub fn as_field(&self) -> Option<&Field<'a>> {
        if let Member::Field(field) = self { Some(field) } else { None }
    }
}

pub struct Field<'a> {
    pub name: FieldName<'a>,
    pub plus: bool,
    pub visibility: Visibility,
    pub value: Node<'a>,
}

#[derive(Clone, Copy)]
pub enum FieldName<'a> {
    Fixed(Name<'a>),
    Computed(Node<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Visibility {
    Inherited,
    Hidden,
    Forced,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ImportKind {
    Code,
    Text,
    Bytes,
}

#[derive(Clone, Copy)]
pub enum UnaryOp {
    Plus,
    Minus,
    Not,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BinaryOp {
    Multiply,
    Divide,
    Percent,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
}

impl BinaryOp {
    /// A higher number binds tighter. All operators group to the left.
    pub(crate) fn precedence(self) -> u8 {
        use BinaryOp::*;
        match self {
            Multiply | Divide | Percent => 9,
            Add | Subtract => 8,
            ShiftLeft | ShiftRight => 7,
            Less | LessOrEqual | Greater | GreaterOrEqual | In => 6,
            Equal | NotEqual => 5,
            BitAnd => 4,
            BitXor => 3,
            BitOr => 2,
            And => 1,
            Or => 0,
        }
    }
}
