//! The IR as text, for `--emit ir`.

use std::fmt::Write;

use jitsonnet_runtime::json::quoted;
use jitsonnet_runtime::{ImportKind, Visibility};
use jitsonnet_stdlib::BUILTINS;

use super::{Clause, Expr, File, Group, Item, Kind, Object, VarId};

/// Deeper lines are indented no further, so that long chains print in linear space.
const DEEPEST_INDENT: usize = 40;

pub fn print(file: &File) -> String {
    let mut printer = Printer { variables: &file.variables, out: String::new(), depth: 0 };
    printer.expr(&file.body);
    printer.out + "\n"
}

struct Printer<'a> {
    variables: &'a [&'a str],
    out: String,
    depth: usize,
}

impl Printer<'_> {
    fn text(&mut self, text: &str) -> &mut Self {
        self.out += text;
        self
    }

    fn line(&mut self) -> &mut Self {
        let indent = "  ".repeat(self.depth.min(DEEPEST_INDENT));
        self.text("\n").text(&indent)
    }

    fn variable(&mut self, VarId(id): VarId) -> &mut Self {
        _ = write!(self.out, "{}#{id}", self.variables[id as usize]);
        self
    }

    fn indented(&mut self, expr: &Expr) -> &mut Self {
        self.depth += 1;
        self.line().expr(expr).depth -= 1;
        self
    }

    /// `names` belong to the last items.
    fn list(&mut self, items: &[Expr], names: &[&str]) -> &mut Self {
        for (index, item) in items.iter().enumerate() {
            self.text(if index == 0 { "" } else { ", " });
            if let Some(named) = (index + names.len()).checked_sub(items.len()) {
                self.text(names[named]).text("=");
            }
            self.expr(item);
        }
        self
    }

    fn group(&mut self, group: &Group) -> &mut Self {
        for (variable, value) in &*group.bindings {
            self.text(if group.is_recursive { "let rec " } else { "let " });
            self.variable(*variable).text(" = ").expr(value).text(";").line();
        }
        self
    }

    fn object(&mut self, object: &Object) -> &mut Self {
        self.text("object(").variable(object.this).text(", ").variable(object.position).text(") {");
        self.depth += 1;
        let none = Group::default();
        let mut locals = Some(&object.locals);
        for assert in &*object.asserts {
            self.line().group(locals.take().unwrap_or(&none));
            self.text("assert ").expr(assert).text(",");
        }
        let (open, close) = if object.has_computed_names { ("[", "]") } else { ("", "") };
        for field in &*object.fields {
            self.line().group(locals.take().unwrap_or(&none));
            self.text(open).expr(&field.name).text(close).text(if field.plus { "+" } else { "" });
            self.text(match field.visibility {
                Visibility::Hidden => ":: ",
                Visibility::Forced => "::: ",
                _ => ": ",
            });
            self.expr(&field.value).text(",");
        }
        self.depth -= 1;
        self.line().text("}")
    }

    fn expr(&mut self, expr: &Expr) -> &mut Self {
        match &expr.kind {
            Kind::Null => self.text("null"),
            Kind::Boolean(boolean) => self.text(&boolean.to_string()),
            Kind::Number(number) => self.text(&number.to_string()),
            Kind::String(string) => self.text(&quoted(string)),
            Kind::Variable(variable) => self.variable(*variable),
            Kind::Array(elements) => self.text("[").list(elements, &[]).text("]"),
            Kind::Object(object) => self.object(object),
            Kind::Function(function) => {
                let is_recursive = function.own_variable.is_some();
                self.text(if is_recursive { "recursive function(" } else { "function(" });
                for (index, (variable, default)) in function.parameters.iter().enumerate() {
                    self.text(if index == 0 { "" } else { ", " }).variable(*variable);
                    if let Some(default) = default {
                        self.text("=").expr(default);
                    }
                }
                self.text(")").indented(&function.body)
            }
            Kind::Let(group, body) => self.group(group).expr(body),
            Kind::If([condition, yes, no]) => {
                self.text("if ").expr(condition).text(" then").indented(yes);
                self.line().text("else").indented(no)
            }
            Kind::Primitive(entry, operands) => {
                self.text(&format!("{entry:?}(")).list(operands, &[]).text(")")
            }
            Kind::Field(target, name) => self.expr(target).text("[").text(&quoted(name)).text("]"),
            Kind::Call(call) => {
                self.text(if call.tailstrict { "StrictCall(" } else { "Call(" })
                    .expr(&call.function);
                self.text(")(").list(call.arguments, call.names).text(")")
            }
            Kind::Builtin(position) => self.text("@").text(BUILTINS[*position as usize].name),
            Kind::BuiltinCall(position, arguments) => {
                self.text("@").text(BUILTINS[*position as usize].name).text("(");
                for (index, argument) in arguments.iter().enumerate() {
                    self.text(if index == 0 { "" } else { ", " });
                    match argument {
                        Some(argument) => self.expr(argument),
                        None => self.text("_"),
                    };
                }
                self.text(")")
            }
            Kind::Import(ImportKind::Code, path) => self.text("import ").text(&quoted(path)),
            Kind::Import(ImportKind::Text, path) => self.text("importstr ").text(&quoted(path)),
            Kind::Import(ImportKind::Bytes, path) => self.text("importbin ").text(&quoted(path)),
            Kind::Shared(shared) => {
                self.text("Shared(");
                for (index, key) in shared.keys.iter().enumerate() {
                    self.text(if index == 0 { "" } else { ", " }).variable(*key);
                }
                self.text(")(").expr(&shared.value).text(")")
            }
            Kind::Comprehension(comprehension) => {
                self.text("[");
                for clause in &*comprehension.clauses {
                    match clause {
                        Clause::For(variable, source) => {
                            self.text("for ").variable(*variable).text(" in ").expr(source)
                        }
                        Clause::If(condition) => self.text("if ").expr(condition),
                    }
                    .text(" ");
                }
                match &comprehension.item {
                    Item::Element(element) => self.text("collect ").expr(element).text("]"),
                    Item::Field(object) => self.text("merge ").object(object).text("]"),
                }
            }
        }
    }
}
