//! A text that two programs share if they have the same tree, or differ only in ways that nothing can see.

use std::collections::BTreeMap;

use bumpalo::Bump;
use jitsonnet_compiler::resolve::first_malformed;
use jitsonnet_syntax::ast::{
    Assertion, Binding, Clause, FieldName, ImportKind, Kind, Member, Node,
};
use jitsonnet_syntax::{Diagnostic, parse};

pub fn of(text: &str) -> Result<String, Diagnostic> {
    let arena = Bump::new();
    let tree = parse(text, &arena)?;
    first_malformed(&tree).unwrap().map_or(Ok(()), Err)?;
    let mut node = tree.root;
    // Of the imports that open a file, it matters only which paths each name gets, and in what order.
    let mut imports = BTreeMap::<_, Vec<_>>::new();
    while let Kind::Local(bindings, body) = node.kind
        && bindings.iter().all(|it| matches!(it.value.kind, Kind::Import(ImportKind::Code, _)))
    {
        for Binding { variable, value } in bindings {
            imports.entry(variable.name.text).or_default().push(show(value));
        }
        node = body;
    }
    Ok(format!("{imports:?} {}", show(node)))
}

fn all<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    format!("<{}>", items.iter().map(show).collect::<Vec<_>>().join(", "))
}

fn maybe(node: Option<Node>) -> String {
    node.map_or("none".to_owned(), show)
}

fn show(node: Node) -> String {
    let inside = match node.kind {
        Kind::Null => "null".to_owned(),
        Kind::SelfObject => "self".to_owned(),
        Kind::Dollar => "$".to_owned(),
        Kind::Super => "super".to_owned(),
        Kind::Boolean(value) => value.to_string(),
        Kind::Number(value) => value.to_string(),
        Kind::String(value) => format!("{value:?}"),
        Kind::Variable(name, _) => name.to_owned(),
        Kind::Array(elements) => format!("array {}", all(elements, |element| show(element))),
        Kind::ArrayComprehension(element, clauses) => {
            format!("array {} {}", show(element), all(clauses, clause))
        }
        Kind::Object(members) => object(members, &[]),
        Kind::ObjectComprehension(members, clauses) => object(members, clauses),
        Kind::Index(target, index) => format!("index {} {}", show(target), show(index)),
        Kind::Slice(target, parts) => {
            format!("slice {} {}", show(target), all(&parts, |part| maybe(*part)))
        }
        Kind::Call { function, arguments, tailstrict } => {
            let arguments = all(arguments, |argument| {
                format!("{:?} {}", argument.name.map(|name| name.text), show(argument.value))
            });
            format!("call {} {arguments} {tailstrict}", show(function))
        }
        Kind::Unary(operator, operand) => format!("unary {} {}", operator as u8, show(operand)),
        Kind::Binary(operator, left, right) => {
            format!("{operator:?} {} {}", show(left), show(right))
        }
        Kind::If(condition, then, otherwise) => {
            format!("if {} {} {}", show(condition), show(then), maybe(otherwise))
        }
        Kind::Local(bindings, body) => format!("local {} {}", all(bindings, binding), show(body)),
        Kind::Function(parameters, body) => {
            let parameters = all(parameters, |parameter| {
                format!("{} {}", parameter.variable.name.text, maybe(parameter.default))
            });
            format!("function {parameters} {}", show(body))
        }
        Kind::Assert(checked, body) => format!("{} {}", assertion(&checked), show(body)),
        Kind::Error(message) => format!("error {}", show(message)),
        Kind::Import(kind, path) => format!("import {kind:?} {path:?}"),
    };
    format!("({inside})")
}

fn binding(binding: &Binding) -> String {
    format!("{} = {}", binding.variable.name.text, show(binding.value))
}

fn assertion(assertion: &Assertion) -> String {
    format!("assert {} {}", show(assertion.condition), maybe(assertion.message))
}

fn clause(clause: &Clause) -> String {
    match clause {
        Clause::For(variable, array) => format!("for {} {}", variable.name.text, show(array)),
        Clause::If(condition) => format!("if {}", show(condition)),
    }
}

fn object(members: &[&Member], clauses: &[Clause]) -> String {
    let name_of = |name| match name {
        FieldName::Fixed(name) => format!("({:?})", name.text),
        FieldName::Computed(name) => show(name),
    };
    let fields = members.iter().filter_map(|member| member.as_field());
    let names: Vec<_> = fields.map(|field| name_of(field.name)).collect();
    let members = all(members, |member| match member {
        Member::Local(local) => binding(local),
        Member::Assert(checked) => assertion(checked),
        Member::Field(field) => {
            let name = name_of(field.name);
            // Only then do the brackets around a string decide whether the program compiles.
            let is_touchy =
                !clauses.is_empty() || names.iter().filter(|it| **it == name).count() > 1;
            let brackets = is_touchy && matches!(field.name, FieldName::Computed(_));
            format!("{name} {brackets} {} {:?} {}", field.plus, field.visibility, show(field.value))
        }
    });
    format!("object {members} {}", all(clauses, clause))
}
