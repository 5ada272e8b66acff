//! Recipes: constants, variables, thunks, closures and literals, which the runtime makes from tables.

use std::mem::offset_of;

use jitsonnet_runtime::Visibility;
use jitsonnet_runtime::abi::{
    Area, Bindings, CallSite, Features, FieldSite, LayerTraits, NameSite, Names, ObjectExtras,
    ObjectSite, Parameter, Recipe, Signature, SiteKind, Span, word,
};
use smallvec::SmallVec;

use super::Splitter;
use super::code::Position;
use super::heat::Heat;
use super::variables::Outer;
use super::writer::{At, Draft, Offset, Row};
use crate::ir::{Call, Expr, Field, Function, Group, Kind, Object};

/// An array that nobody may read is still made at once, instead of a thunk, if it is this small.
const SMALL_ARRAY: usize = 8;

pub fn thunk(site: Offset) -> Draft {
    Draft::Link { tag: word::THUNK, target: site }
}

fn immediate(word: u64) -> Draft {
    Draft::Plain(Recipe::immediate(word))
}

pub fn bindings(at: At, recipes: Row, first_slot: usize, is_recursive: bool) -> Bindings {
    Bindings {
        recipes: at.field(offset_of!(Bindings, recipes)).table(recipes),
        first_slot: first_slot as u32,
        is_recursive: is_recursive.into(),
    }
}

impl<'a> Splitter<'a> {
    /// The recipe of an expression that takes no evaluating. An array qualifies whatever its size.
    pub(super) fn literal(&mut self, expr: &'a Expr<'a>) -> Option<Draft> {
        Some(match expr.kind {
            Kind::Null => immediate(word::NULL),
            Kind::Boolean(boolean) => immediate(if boolean { word::TRUE } else { word::FALSE }),
            Kind::Number(number) => immediate(word::number(number)),
            Kind::String(text) => self.writer.text(text),
            Kind::Variable(variable) => {
                Draft::Plain(Recipe::variable(self.variables.locate(variable)))
            }
            Kind::Function(ref function) => self.function(function, expr.span),
            Kind::Object(ref object) if !object.has_computed_names => self.object(object, None),
            Kind::Array(ref elements) => {
                let recipes = self.delay_all(elements);
                Draft::Link {
                    tag: word::ARRAY,
                    target: self.writer.record(|at| at.table::<Recipe>(recipes)),
                }
            }
            _ => return None,
        })
    }

    /// The recipe for an expression that may never be needed. `name` is for stack traces.
    pub(super) fn delay(&mut self, expr: &'a Expr<'a>, name: Option<&'a str>) -> Draft {
        let is_cheap = match expr.kind {
            Kind::Array(ref elements) => {
                elements.len() <= SMALL_ARRAY
                    && !elements.iter().any(|element| matches!(element.kind, Kind::Array(_)))
            }
            _ => true,
        };
        let is_eager = is_cheap && (self.optimise || matches!(expr.kind, Kind::Variable(_)));
        is_eager.then(|| self.literal(expr)).flatten().unwrap_or_else(|| self.thunk(expr, name))
    }

    fn delay_all(&mut self, exprs: &'a [Expr<'a>]) -> Row {
        let first = self.drafts.len();
        for expr in exprs {
            let recipe = self.delay(expr, None);
            self.drafts.push(recipe);
        }
        self.recipes_since(first)
    }

    /// Like [`Self::delay`], for a variable that may be captured before its own captures exist.
    fn delay_recursive(&mut self, expr: &'a Expr<'a>, name: &'a str) -> Draft {
        let is_safe = expr.kind.is_constant() || matches!(expr.kind, Kind::Function(_));
        is_safe
            .then(|| self.literal(expr))
            .flatten()
            .unwrap_or_else(|| self.thunk(expr, Some(name)))
    }

    /// Pushes a recipe for each binding. Their variables are already defined.
    pub(super) fn push_bindings(&mut self, group: &'a Group<'a>) {
        for (variable, value) in &*group.bindings {
            let name = self.names[variable.0 as usize];
            let recipe = if group.is_recursive {
                self.delay_recursive(value, name)
            } else {
                self.delay(value, Some(name))
            };
            self.drafts.push(recipe);
        }
    }

    fn captures(&mut self, outer: Outer) -> Row {
        let captures = self.variables.close_closure(outer);
        self.writer.row(&captures, |_, var| var)
    }

    #[inline(never)]
    pub(super) fn thunk(&mut self, expr: &'a Expr<'a>, name: Option<&'a str>) -> Draft {
        let outer = self.variables.open_closure();
        let code = self.body_code(expr, Position::Inner, None);
        let captures = self.captures(outer);
        thunk(self.site(code, SiteKind::Thunk, name, None, captures))
    }

    #[inline(never)]
    fn function(&mut self, function: &'a Function<'a>, span: Span) -> Draft {
        let outer = self.variables.open_closure();
        for (index, (variable, _)) in function.parameters.iter().enumerate() {
            self.variables.define(*variable, Area::Arguments, index);
        }
        let parameters = function.parameters.iter().map(|(variable, default)| {
            let name = self.names[variable.0 as usize];
            (
                self.writer.string(name),
                default.as_ref().map(|default| self.delay_recursive(default, name)),
            )
        });
        let parameters: SmallVec<[_; 4]> = parameters.collect();
        let parameters = self.writer.row(&parameters, |at, (name, default)| Parameter {
            default: at
                .field(offset_of!(Parameter, default))
                .recipe(default.unwrap_or(Draft::none())),
            name: at.field(offset_of!(Parameter, name)).rel(Some(name)),
            has_default: default.is_some().into(),
        });
        let signature = self.writer.record(|at| Signature {
            definition: at.field(offset_of!(Signature, definition)).op((span, Draft::none())),
            parameters: at.field(offset_of!(Signature, parameters)).table(parameters),
        });

        let recursive =
            Some(function).filter(|function| self.optimise && function.own_variable.is_some());
        let heat = if recursive.is_some() { Heat::Recursive } else { Heat::Repeated };
        let code =
            self.with_heat(heat, |this| this.body_code(&function.body, Position::Tail, recursive));
        let captures = self.captures(outer);
        let site = self.site(code, SiteKind::Function, function.name, Some(signature), captures);
        Draft::Link { tag: word::FUNCTION, target: site }
    }

    pub(super) fn call_site(&mut self, call: &'a Call<'a>) -> Draft {
        let arguments = self.delay_all(call.arguments);
        let names: SmallVec<[_; 4]> =
            call.names.iter().map(|name| self.writer.string(name)).collect();
        let names = self.writer.row(&names, |at, name| at.rel::<u8>(Some(name)));
        Draft::table(self.writer.record(|at| CallSite {
            arguments: at.field(offset_of!(CallSite, arguments)).table(arguments),
            names: at.field(offset_of!(CallSite, names)).table(names),
        }))
    }

    /// The computed names of a literal, which are evaluated as part of the current body.
    #[inline(never)]
    pub(super) fn computed_names(&mut self, object: &'a Object<'a>) -> Row {
        let names = object.fields.iter().map(|Field { name, visibility, .. }| {
            let is_leaf = name.kind.is_constant() || matches!(name.kind, Kind::Variable(_));
            let recipe = is_leaf.then(|| self.literal(name)).flatten();
            (name.span, recipe.unwrap_or_else(|| self.fragment(name, Position::Inner)), *visibility)
        });
        let names: Vec<_> = names.collect();
        self.writer.row(&names, |at, (span, recipe, visibility)| NameSite {
            name: at.field(offset_of!(NameSite, name)).op((span, recipe)),
            visibility: visibility as u64,
        })
    }

    /// A body that runs with its object's captures.
    fn member(&mut self, expr: &'a Expr<'a>, kind: SiteKind, name: Option<&'a str>) -> Draft {
        let code = self.body_code(expr, Position::Inner, None);
        thunk(self.site(code, kind, name, None, Row::default()))
    }

    fn field(&mut self, field: &'a Field<'a>) -> (Draft, Option<Offset>, bool) {
        self.variables.used_object_locals = false;
        let name = if let Kind::String(name) = field.name.kind { name } else { "computed" };
        let literal = self.optimise.then(|| self.literal(&field.value)).flatten();
        let value =
            literal.unwrap_or_else(|| self.member(&field.value, SiteKind::Field, Some(name)));
        let plus =
            field.plus.then(|| self.writer.record(|at| at.op((field.value.span, Draft::none()))));
        (value, plus, self.variables.used_object_locals)
    }

    /// `names` is for a literal with computed names. A comprehension has them too, but passes none.
    #[inline(never)]
    pub(super) fn object(&mut self, object: &'a Object<'a>, names: Option<Row>) -> Draft {
        let outer = self.variables.open_closure();
        self.variables.define_receiver(object.this, 0);
        self.variables.define_receiver(object.position, 1);
        for (index, (variable, _)) in object.locals.bindings.iter().enumerate() {
            self.variables.define(*variable, Area::ObjectLocals, index);
        }
        let fields: SmallVec<[_; 4]> =
            object.fields.iter().map(|field| self.field(field)).collect();
        let has_extras =
            names.is_some() || !object.locals.bindings.is_empty() || !object.asserts.is_empty();
        let extras = has_extras.then(|| self.extras(object, names.unwrap_or_default()));
        let captures = self.captures(outer);

        let fields = self.writer.row(&fields, |at, (value, plus, uses_object_locals)| FieldSite {
            value: at.field(offset_of!(FieldSite, value)).recipe(value),
            plus: at.field(offset_of!(FieldSite, plus)).rel(plus),
            uses_object_locals: uses_object_locals.into(),
        });
        let fixed_names = object.fields.iter().filter_map(|field| match field.name.kind {
            Kind::String(name) => Some((name, field.visibility)),
            _ => None,
        });
        let keys = (!object.has_computed_names).then(|| self.writer.keys(fixed_names));
        let features = Features {
            names: match (keys, names) {
                (Some(_), _) => Names::Fixed,
                (None, Some(_)) => Names::Computed,
                (None, None) => Names::Comprehension,
            },
            hidden_fields: object.fields.iter().any(|field| field.visibility == Visibility::Hidden),
            locals: !object.locals.bindings.is_empty(),
            asserts: !object.asserts.is_empty(),
            // Unoptimised code shares no computed value, and remembers every overridden one.
            mentions_self: object.mentions_self || !self.optimise,
            mentions_super: object.mentions_super || !self.optimise,
        };
        let site = self.writer.record(|at| ObjectSite {
            traits: LayerTraits::of_literal(features, object.fields.len()),
            keys: at.field(offset_of!(ObjectSite, keys)).rel(keys),
            extras: at.field(offset_of!(ObjectSite, extras)).rel(extras),
            captures: at.field(offset_of!(ObjectSite, captures)).table(captures),
            fields: at.field(offset_of!(ObjectSite, fields)).table(fields),
        });
        Draft::Link { tag: word::OBJECT, target: site }
    }

    #[inline(never)]
    fn extras(&mut self, object: &'a Object<'a>, names: Row) -> Offset {
        let first = self.drafts.len();
        self.push_bindings(&object.locals);
        let locals = self.recipes_since(first);
        for assert in &*object.asserts {
            let recipe = self.member(assert, SiteKind::Assert, None);
            self.drafts.push(recipe);
        }
        let asserts = self.recipes_since(first);
        self.writer.record(|at| ObjectExtras {
            locals: bindings(
                at.field(offset_of!(ObjectExtras, locals)),
                locals,
                0,
                object.locals.is_recursive,
            ),
            asserts: at.field(offset_of!(ObjectExtras, asserts)).table(asserts),
            names: at.field(offset_of!(ObjectExtras, names)).table(names),
        })
    }
}
