//! Operators and calls of functions.

use bumpalo::Bump;
use cel::common::ast::{CallExpr, Expr, IdedExpr, operators};
use jitsonnet_stdlib::natives::Pattern;

use super::access::{Selection, as_part, dotted_name};
use super::literals::string_literal;
use super::overloads::{self, Resolution};
use super::{Checked, Checker, Place};
use crate::library::{self, Function, display_name, is_conversion};
use crate::runtime::{Context, Failure};
use crate::tree::{Among, Call, Constant, Node, string_rank};
use crate::types::Type;

/// A call whose arguments have been checked. The receiver comes first.
struct Application {
    name: String,
    has_receiver: bool,
    arguments: Vec<Node>,
    types: Vec<Type>,
    place: Place,
}

impl<'c> Checker<'c> {
    pub(super) fn call(&mut self, call: &'c CallExpr) -> Checked {
        match (call.func_name.as_str(), &call.args[..]) {
            (operators::OPT_SELECT, [operand, field]) => {
                self.field(operand, string_literal(field).unwrap_or_default(), Selection::Optional)
            }
            (operators::LOGICAL_AND | operators::LOGICAL_OR, [left, right]) => {
                self.logic(&call.func_name, left, right)
            }
            _ => match self.member_macro(call) {
                Some(checked) => checked,
                None => self.arguments(call).and_then(|application| self.apply(*application)),
            },
        }
    }

    #[inline(never)]
    fn logic(&mut self, name: &'c str, left: &'c IdedExpr, right: &'c IdedExpr) -> Checked {
        let (left, left_type) = self.check(left)?;
        let place = self.pass(display_name(name));
        self.require_bool(&left_type, place)?;
        let right = self.condition(right, place)?;
        let decisive = name == operators::LOGICAL_OR;
        let terms = [left, right].into_iter().flat_map(|side| match side {
            Node::Logic { decisive: inner, terms } if inner == decisive => terms.into_vec(),
            term => vec![term],
        });
        Ok((Node::Logic { decisive, terms: terms.collect() }, Type::Bool))
    }

    #[inline(never)]
    fn arguments(&mut self, call: &'c CallExpr) -> Checked<Box<Application>> {
        let own_name = call.func_name.trim_start_matches('.');
        let qualified = qualified_function(call);
        let receiver = call.target.as_deref().filter(|_| qualified.is_none());
        let mut application = Box::new(Application {
            name: qualified.unwrap_or_else(|| own_name.to_owned()),
            has_receiver: receiver.is_some(),
            arguments: Vec::new(),
            types: Vec::new(),
            place: Place(0),
        });
        let was_in_format = self.is_in_format;
        self.is_in_format |= own_name == "format";
        let is_infix =
            receiver.is_some() || (own_name.starts_with(['_', '@']) && !call.args.is_empty());
        let mut operands = receiver.into_iter().chain(&call.args);
        if is_infix && let Some(first) = operands.next() {
            application.add(self.check(first)?);
        }
        application.place = self.pass(first_word(own_name));
        for operand in operands {
            application.add(match (receiver.and_then(string_literal), &operand.expr) {
                (Some(template), Expr::List(list)) if own_name == "format" => {
                    self.format_arguments(template, list, application.place)?
                }
                _ => self.check(operand)?,
            });
        }
        self.is_in_format = was_in_format;
        Ok(application)
    }

    pub(super) fn resolve(
        &mut self,
        overloads: &'static str,
        has_receiver: bool,
        types: &[Type],
        place: Place,
    ) -> Checked<Resolution> {
        overloads::resolve(&mut self.solver, overloads, has_receiver, types).ok_or_else(|| {
            let types: Vec<_> =
                types.iter().map(|of_type| self.solver.settle(of_type).to_string()).collect();
            let name = self.words[place.0];
            let call = match types.split_first() {
                Some((receiver, rest)) if has_receiver => {
                    format!("{receiver}.{name}({})", rest.join(", "))
                }
                _ => format!("({})", types.join(", ")),
            };
            self.error(place, format_args!("`{name}` has no overload for {call}"))
        })
    }

    /// Those that are nodes of their own, and otherwise a function of the library.
    #[inline(never)]
    fn apply(&mut self, application: Application) -> Checked {
        let name = application.name.as_str();
        let overloads = match name {
            operators::LOGICAL_NOT => "(bool) -> bool",
            operators::EQUALS | operators::NOT_EQUALS => "(T, T) -> bool",
            operators::CONDITIONAL => "(bool, T, T) -> T",
            "or" => "optional(T).(optional(T)) -> optional(T)",
            "orValue" => "optional(T).(T) -> T",
            operators::INDEX | operators::OPT_INDEX if application.arguments.len() == 2 => {
                let operands = *operands(application.arguments);
                return self.index(
                    operands,
                    &application.types,
                    name == operators::OPT_INDEX,
                    application.place,
                );
            }
            _ => return self.function(application),
        };
        let of_type = self
            .resolve(overloads, application.has_receiver, &application.types, application.place)?
            .result;
        let mut arguments = application.arguments;
        let node = match name {
            operators::LOGICAL_NOT => Node::Not(Box::new(arguments.remove(0))),
            operators::CONDITIONAL => {
                let [condition, then, otherwise] = *operands(arguments);
                Node::Conditional(Box::new([condition, as_part(then), as_part(otherwise)]))
            }
            "or" | "orValue" => {
                Node::Fallback { unwraps: name == "orValue", sides: operands(arguments) }
            }
            _ => Node::Equal {
                is_negated: name == operators::NOT_EQUALS,
                sides: operands(arguments),
            },
        };
        Ok((node, of_type))
    }

    fn function(
        &mut self,
        Application { name, has_receiver, mut arguments, types, place }: Application,
    ) -> Checked {
        let function = library::find(&name)
            .ok_or_else(|| self.error(place, format_args!("there is no function `{name}`")))?;
        let Resolution { result, is_ambiguous } =
            self.resolve(function.overloads, has_receiver, &types, place)?;
        if is_conversion(&name) && arguments[0].is_constant() {
            return Ok((self.convert(&name, function, arguments.remove(0), place)?, result));
        }
        if name == operators::IN
            && !is_ambiguous
            && let Some(constants) = set_of_constants(&arguments[1])
        {
            return Ok((among(arguments.remove(0), constants), result));
        }
        let pattern = match arguments.get(1) {
            Some(Node::Constant(Constant::String(source))) if function.takes_pattern() => {
                Some(Pattern::new(source).map_err(|reason| {
                    self.error(place, format_args!("the pattern is not valid: {reason}"))
                })?)
            }
            _ => None,
        };
        arguments.extend(hidden_argument(&name, &result).map(Node::Constant));
        let is_unpriced = is_ambiguous || (name == "matches" && !has_receiver);
        let function = if is_unpriced { function.without_overload() } else { function };
        Ok((
            Node::Call(Box::new(Call {
                name: name.into(),
                function,
                arguments: arguments.into(),
                pattern,
            })),
            result,
        ))
    }

    fn convert(
        &self,
        name: &str,
        function: Function,
        argument: Node,
        place: Place,
    ) -> Checked<Node> {
        let refuse = |reason| {
            self.error(place, format_args!("a constant cannot be converted by `{name}`: {reason}"))
        };
        let constant = match (name, argument.without_slot()) {
            ("dyn", _) => return Ok(argument),
            ("type", Node::List(_)) => Constant::Type("list".into()),
            ("type", Node::Map(_)) => Constant::Type("map".into()),
            (_, Node::Constant(constant)) => {
                let arena = Bump::new();
                let value = function.call(&mut Context::new(&arena), &[constant.value()], None);
                Constant::of(value.map_err(|fault| refuse(Failure::from(fault).to_string()))?)
                    .unwrap_or(Constant::Null)
            }
            _ => return Err(refuse("it is a list or a map".to_owned())),
        };
        Ok(Node::Constant(constant))
    }
}

impl Application {
    fn add(&mut self, (node, of_type): (Node, Type)) {
        self.arguments.push(node);
        self.types.push(of_type);
    }
}

/// The name of a function such as `sets.contains`, which the parser takes for a method.
#[inline(never)]
fn qualified_function(call: &CallExpr) -> Option<String> {
    let name = format!("{}.{}", dotted_name(call.target.as_ref()?)?, call.func_name);
    library::find(&name).map(|_| name)
}

/// How a function or an operator starts in the source.
fn first_word(name: &str) -> &str {
    match name {
        operators::INDEX | operators::OPT_INDEX => "[",
        operators::CONDITIONAL => "?",
        _ => Some(display_name(name)).filter(|word| !word.is_empty()).unwrap_or(name),
    }
}

/// The overload that was resolved has fixed their number.
fn operands<const COUNT: usize>(arguments: Vec<Node>) -> Box<[Node; COUNT]> {
    let mut arguments = arguments.into_iter();
    Box::new(std::array::from_fn(|_| arguments.next().unwrap_or(Node::Constant(Constant::Null))))
}

/// What a function needs to know that only the checker does.
fn hidden_argument(name: &str, result: &Type) -> Option<Constant> {
    Some(match (name, result) {
        ("sum", Type::Uint) => Constant::Uint(0),
        ("sum", Type::Double) => Constant::Double(0.0),
        ("sum", Type::Duration) => Constant::Duration(0),
        ("sum", _) => Constant::Int(0),
        (_, Type::Opaque("Format")) => Constant::String(name.strip_prefix("format.")?.into()),
        _ => return None,
    })
}

/// The items of a list that the server turns into a set, and then searches at no cost.
fn set_of_constants(list: &Node) -> Option<Vec<Constant>> {
    let Node::List(list) = list.without_slot() else { return None };
    let constant = |(node, _): &(Node, bool)| match node {
        Node::Constant(
            constant @ (Constant::Bool(_)
            | Constant::Int(_)
            | Constant::Uint(_)
            | Constant::Double(_)
            | Constant::String(_)),
        ) => Some(constant.clone()),
        _ => None,
    };
    list.elements.iter().map(constant).collect()
}

fn among(item: Node, constants: Vec<Constant>) -> Node {
    if constants.is_empty() {
        return Node::Constant(Constant::Bool(false));
    }
    let (mut strings, mut others) = (Vec::new(), Vec::new());
    for constant in constants {
        if let Constant::String(text) = constant {
            strings.push(text)
        } else {
            others.push(constant)
        }
    }
    strings.sort_by(|left, right| string_rank(left).cmp(&string_rank(right)));
    Node::Among(Box::new(Among { item, strings, others }))
}
