//! The evaluation's side of a tape.

use std::collections::TryReserveError;
use std::slice;

use jitsonnet_runtime::{Array, Eval, Frame, ObjectBuilder, Selection, Str, Value, View};

use super::{Tape, Token};

fn check_room(cx: &Frame, pushed: Result<(), TryReserveError>) -> Eval<()> {
    pushed.map_err(|_| cx.error("there is not enough memory to pass a value to Python"))
}

impl Tape {
    /// Evaluates all of `values`, with the errors and limits of the program's output.
    pub fn from_jsonnet<'v>(cx: &Frame<'v>, values: &[Value<'v>]) -> Eval<Tape> {
        let mut tape = Tape::default();
        values.iter().try_for_each(|&value| tape.record(cx, value, 0))?;
        Ok(tape)
    }

    fn record<'v>(&mut self, cx: &Frame<'v>, value: Value<'v>, depth: usize) -> Eval<()> {
        match value.view() {
            View::Null => check_room(cx, self.push(Token::Null)),
            View::Boolean(boolean) => check_room(cx, self.push(Token::Boolean(boolean))),
            View::Number(number) => check_room(cx, self.push(Token::Number(number))),
            View::String(string) => self.record_string(cx, &string),
            View::Array(array) => {
                check_room(cx, self.push(Token::Array(array.elements().len())))?;
                for (index, element) in array.elements().iter().enumerate() {
                    cx.check_output(depth, self.bytes())?;
                    (element.force(cx).and_then(|value| self.record(cx, value, depth + 1)))
                        .map_err(|raised| cx.in_element(raised, index))?;
                }
                Ok(())
            }
            View::Object(object) => {
                object.check_asserts(cx)?;
                let fields = object.fields(cx, Selection::Visible)?;
                check_room(cx, self.push(Token::Object(fields.len())))?;
                for field in fields {
                    cx.check_output(depth, self.bytes())?;
                    self.record_string(cx, &field.name)?;
                    (field.read(cx).and_then(|value| self.record(cx, value, depth + 1)))
                        .map_err(|raised| cx.in_field(raised, &field.name))?;
                }
                Ok(())
            }
            View::Function(function) => Err(cx.cannot_manifest(function, "JSON")),
        }
    }

    fn record_string(&mut self, cx: &Frame, string: &str) -> Eval<()> {
        cx.check_string_length(self.bytes() + string.len())?;
        check_room(cx, self.push_string(string))
    }

    /// The first value.
    pub fn to_jsonnet<'v>(&self, cx: &Frame<'v>) -> Eval<Value<'v>> {
        self.replay(cx, &mut self.tokens.iter())
    }

    fn replay<'v>(&self, cx: &Frame<'v>, tokens: &mut slice::Iter<Token>) -> Eval<Value<'v>> {
        cx.poll()?;
        Ok(match *tokens.next().expect("a tape holds whole values") {
            Token::Null => Value::NULL,
            Token::Boolean(boolean) => boolean.into(),
            Token::Number(number) => cx.number(number)?,
            Token::String(ref part) => Str::new(cx, self.string(part))?.into(),
            Token::Array(length) => {
                Array::from_fn(cx, length, |_| Ok(self.replay(cx, tokens)?.into()))?.into()
            }
            Token::Object(length) => {
                let mut object = ObjectBuilder::with_capacity(cx, length)?;
                for _ in 0..length {
                    let name = self.replay(cx, tokens)?.as_string().expect("a name is a string");
                    object.insert(name, self.replay(cx, tokens)?);
                }
                object.finish().into()
            }
        })
    }
}
