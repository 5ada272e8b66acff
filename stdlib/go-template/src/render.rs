//! Runs a parsed template.

use serde_json::Value as Json;

use crate::functions::{Body, Function};
use crate::limits::Arena;
use crate::print::Printer;
use crate::tree::{Node, Operand, Pipeline, Term};
use crate::value::Value;
use crate::{Error, Fallible, Template};

pub fn render(template: &Template, data: &Json, constants: &[&Json]) -> Result<String, Error> {
    let (arena, data) = (&Arena::default(), Value::whole(data));
    let mut renderer = Renderer {
        arena,
        constants,
        variables: vec![("", data)],
        printer: Printer::new(arena),
        offset: 0,
    };
    match renderer.nodes(&template.nodes, data) {
        Ok(_) => Ok(renderer.printer.output),
        Err(cause) => Err(Error::new(cause, &template.text, renderer.offset)),
    }
}

struct Renderer<'a> {
    arena: &'a Arena,
    constants: &'a [&'a Json],
    variables: Vec<(&'a str, Value<'a>)>,
    printer: Printer<'a>,
    /// Where in the template an error is reported.
    offset: usize,
}

#[derive(PartialEq)]
enum Flow {
    Onward,
    Break,
    Continue,
}

impl<'a> Renderer<'a> {
    fn nodes(&mut self, nodes: &'a [Node], dot: Value<'a>) -> Fallible<Flow> {
        for node in nodes {
            let scope = self.variables.len();
            let flow = match node {
                Node::Text(text) => {
                    self.printer.push(text)?;
                    continue;
                }
                Node::Action(pipeline) => {
                    match self.pipeline(pipeline, dot)? {
                        _ if !pipeline.variables.is_empty() => {}
                        Value::Missing => self.printer.push("<no value>")?,
                        value => self.printer.plain(value)?,
                    }
                    continue;
                }
                Node::Choice { moves_dot, branches, otherwise } => {
                    let (mut chosen, mut inner_dot) = (otherwise, dot);
                    for (condition, body) in branches {
                        let value = self.pipeline(condition, dot)?;
                        if value.is_true() {
                            (chosen, inner_dot) = (body, if *moves_dot { value } else { dot });
                            break;
                        }
                    }
                    self.nodes(chosen, inner_dot)?
                }
                Node::Range { over, body, otherwise } => match self.range(over, body, dot)? {
                    // In Go, a `break` in the `else` ends this range, not the one around it.
                    0 if self.nodes(otherwise, dot)? == Flow::Continue => Flow::Continue,
                    _ => Flow::Onward,
                },
                Node::Break => Flow::Break,
                Node::Continue => Flow::Continue,
            };
            self.variables.truncate(scope);
            if flow != Flow::Onward {
                return Ok(flow);
            }
        }
        Ok(Flow::Onward)
    }

    /// Returns how many elements there are.
    fn range(&mut self, over: &'a Pipeline, body: &'a [Node], dot: Value<'a>) -> Fallible<usize> {
        let value = self.pipeline(over, dot)?;
        self.offset = over.offset;
        let (mut items, mut entries): (&[_], &[_]) = (&[], &[]);
        match value {
            Value::Missing => {}
            Value::Integer(count) if over.variables.len() < 2 => {
                items = self.arena.collect(&mut (0..count).map(Value::Integer))?;
            }
            _ if value.is_map() => entries = value.entries(self.arena)?,
            _ if value.is_list() => items = value.items(self.arena)?,
            _ => return Err(value.unexpected("a list or a map to range over")),
        }
        let (count, scope) = (items.len() + entries.len(), self.variables.len());
        let numbered = (0..).map(Value::Integer).zip(items.iter().copied());
        let named = entries.iter().map(|&(key, element)| (Value::Text(key), element));
        for (key, element) in numbered.chain(named) {
            for (name, value) in over.variables.iter().rev().zip([element, key]) {
                *self.variable(name)? = value;
            }
            if self.nodes(body, element)? == Flow::Break {
                break;
            }
            self.variables.truncate(scope);
        }
        Ok(count)
    }

    fn pipeline(&mut self, pipeline: &'a Pipeline, dot: Value<'a>) -> Fallible<Value<'a>> {
        let mut piped = None;
        for command in &pipeline.commands {
            if let Term::Scalar(Value::Missing) = command.head.term {
                self.offset = command.head.offset;
                return Err("`nil` can only be an argument".into());
            }
            let value = self.operand(&command.head, &command.arguments, piped, dot)?;
            piped = Some(if value.is_nil() { Value::Missing } else { value });
        }
        let value = piped.unwrap_or(Value::Missing);
        for name in &pipeline.variables {
            if pipeline.assigns {
                *self.variable(name)? = value;
            } else {
                self.variables.push((name, value));
            }
        }
        Ok(value)
    }

    fn operand(
        &mut self,
        operand: &'a Operand,
        arguments: &'a [Operand],
        piped: Option<Value<'a>>,
        dot: Value<'a>,
    ) -> Fallible<Value<'a>> {
        self.offset = operand.offset;
        self.arena.spend(1)?;
        let count = arguments.len() + usize::from(piped.is_some());
        let mut value = match &operand.term {
            Term::Dot => dot,
            Term::Variable(name) => *self.variable(name)?,
            Term::Text(text) => Value::Text(text),
            Term::Scalar(value) => *value,
            Term::Parentheses(pipeline) => self.pipeline(pipeline, dot)?,
            Term::Constant(index) => Value::whole(self.constant(*index)?),
            Term::ResourceIndex(index) => {
                let object = match arguments {
                    [argument] => Some(self.operand(argument, &[], None, dot)?),
                    _ => piped,
                };
                self.offset = operand.offset;
                if !matches!((object, count, &*operand.fields), (Some(Value::Whole(_)), 1, [])) {
                    return Err("write `resourceIndex $`, with the whole object".into());
                }
                return Ok(Value::Integer(self.constant(*index)?.as_f64().unwrap_or(0.0) as i64));
            }
            Term::Function(function) if operand.fields.is_empty() => {
                return self.call(function, arguments, piped, dot);
            }
            Term::Function(function) => self.call(function, &[], None, dot)?,
        };
        self.offset = operand.offset;
        for name in &operand.fields {
            if let Value::Missing = value {
                return Ok(value);
            }
            self.arena.spend_bytes(name.len())?;
            value = value.field(name)?;
        }
        if count > 0 {
            return Err("this takes no arguments".into());
        }
        Ok(value)
    }

    fn call(
        &mut self,
        function: &Function,
        arguments: &'a [Operand],
        piped: Option<Value<'a>>,
        dot: Value<'a>,
    ) -> Fallible<Value<'a>> {
        let offset = self.offset;
        let mut values = Vec::with_capacity(arguments.len() + 1);
        for argument in arguments {
            let value = self.operand(argument, &[], None, dot)?;
            if matches!(function.body, Body::FirstThatIs(truth) if value.is_true() == truth) {
                return Ok(value);
            }
            values.push(value);
        }
        values.extend(piped);
        self.offset = offset;
        function.call(&values, self.arena).map_err(|cause| format!("{}: {cause}", function.name))
    }

    fn constant(&self, index: usize) -> Fallible<&'a Json> {
        Ok(self.constants.get(index).ok_or("this constant was given no value")?)
    }

    fn variable(&mut self, name: &str) -> Fallible<&mut Value<'a>> {
        self.arena.spend_bytes(self.variables.len() * (name.len() + 1))?;
        match self.variables.iter_mut().rfind(|variable| variable.0 == name) {
            Some((_, value)) => Ok(value),
            None => Err(format!("the variable `${name}` is not defined")),
        }
    }
}
