//! Turns a template's text into a tree, and notes which fields of the data it reads.

use crate::tree::{Command, Node, Operand, Pipeline, Term};
use crate::value::Value;
use crate::{Error, Fallible, Template, functions, limits, literal, unicode};

pub fn parse(text: &str, constants: &[&str]) -> Result<Template, Error> {
    let mut parser = Parser {
        length: text.len(),
        rest: text,
        constants,
        variables: vec![""],
        reads: Some(Vec::new()),
    };
    match parser.template() {
        Ok(nodes) => Ok(Template { text: text.into(), nodes, reads: parser.reads }),
        Err(cause) => Err(Error::new(cause, text, parser.offset())),
    }
}

struct Parser<'a> {
    length: usize,
    /// The text still to be read. An error is reported at its start.
    rest: &'a str,
    constants: &'a [&'a str],
    /// The variables in scope, without their `$`.
    variables: Vec<&'a str>,
    reads: Option<Vec<String>>,
}

/// What surrounds the part being parsed.
#[derive(Clone, Copy)]
struct Context {
    depth: usize,
    dot_is_data: bool,
    in_range: bool,
}

/// What ended a run of nodes. The rest of that action is still to be read.
#[derive(PartialEq)]
enum Stop {
    Else,
    End,
    EndOfText,
}

fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\r' | '\n')
}

impl<'a> Parser<'a> {
    fn template(&mut self) -> Fallible<Vec<Node>> {
        if self.length > limits::TEMPLATE_BYTES {
            let limit = limits::TEMPLATE_BYTES;
            return Err(format!("the template is longer than the limit of {limit} bytes"));
        }
        match self.nodes(Context { depth: 0, dot_is_data: true, in_range: false })? {
            (nodes, Stop::EndOfText) => Ok(nodes),
            _ => Err("there is no `if`, `with` or `range` for this to belong to".into()),
        }
    }

    fn nodes(&mut self, context: Context) -> Fallible<(Vec<Node>, Stop)> {
        let mut nodes = Vec::new();
        loop {
            let mut text = self.take(self.rest.find("{{").unwrap_or(self.rest.len()));
            let opened = self.eat("{{");
            if self.rest.strip_prefix('-').is_some_and(|rest| rest.starts_with(is_space)) {
                self.take(2);
                text = text.trim_end_matches(is_space);
            }
            if !text.is_empty() {
                nodes.push(Node::Text(text.into()));
            }
            if !opened {
                return Ok((nodes, Stop::EndOfText));
            }
            if self.eat("/*") {
                self.take(self.rest.find("*/").ok_or("the comment is not closed")? + 2);
                if !self.at_close() {
                    return Err("a comment must end right before `}}`".into());
                }
                self.close()?;
                continue;
            }
            self.skip_spaces();
            let start = self.rest;
            let is_word = start.starts_with(char::is_alphabetic);
            nodes.push(match if is_word { self.word()? } else { "" } {
                "else" => return Ok((nodes, Stop::Else)),
                "end" => return Ok((nodes, Stop::End)),
                keyword @ ("if" | "with" | "range") => self.block(keyword, context)?,
                keyword @ ("break" | "continue") if context.in_range => {
                    self.close()?;
                    if keyword == "break" { Node::Break } else { Node::Continue }
                }
                keyword @ ("break" | "continue") => {
                    self.rest = start;
                    return Err(format!("`{keyword}` is outside a `range`"));
                }
                keyword @ ("define" | "template" | "block") => {
                    self.rest = start;
                    return Err(format!("jitsonnet lacks the `{keyword}` action"));
                }
                _ => {
                    self.rest = start;
                    let pipeline = self.pipeline(context, 1)?;
                    self.close()?;
                    Node::Action(pipeline)
                }
            });
        }
    }

    /// Reads from after `if`, `with` or `range` to the matching `end`.
    fn block(&mut self, keyword: &str, context: Context) -> Fallible<Node> {
        let (start, scope, is_range) = (self.rest, self.variables.len(), keyword == "range");
        let outer = Context { depth: limits::deeper(context.depth)?, ..context };
        let inner = Context {
            dot_is_data: outer.dot_is_data && keyword == "if",
            in_range: outer.in_range || is_range,
            ..outer
        };
        let mut branches = Vec::new();
        let (otherwise, stop) = loop {
            let pipeline = self.pipeline(outer, if is_range { 2 } else { 1 })?;
            self.close()?;
            let (body, stop) = self.nodes(inner)?;
            branches.push((pipeline, body));
            if stop != Stop::Else {
                break (Vec::new(), stop);
            }
            self.skip_spaces();
            let after_else = self.rest;
            if is_range || self.word()? != keyword {
                self.rest = after_else;
                self.close()?;
                break self.nodes(outer)?;
            }
        };
        if stop != Stop::End {
            self.rest = start;
            return Err(format!("this `{keyword}` needs an `end`, after one `else` at most"));
        }
        self.close()?;
        self.variables.truncate(scope);
        Ok(match branches.pop_if(|_| is_range) {
            Some((over, body)) => Node::Range { over, body, otherwise },
            None => Node::Choice { moves_dot: keyword == "with", branches, otherwise },
        })
    }

    fn pipeline(&mut self, context: Context, most_variables: usize) -> Fallible<Pipeline> {
        self.skip_spaces();
        let (start, offset) = (self.rest, self.offset());
        let mut names = Vec::new();
        while self.eat("$") {
            names.push(self.word()?);
            self.skip_spaces();
            if names.len() == most_variables || !self.eat(",") {
                break;
            }
            self.skip_spaces();
        }
        // As with any variable, Go wants a space between `$` and `=`.
        let assigns = !start[..self.offset() - offset].ends_with('$') && self.eat("=");
        if names.is_empty() || !(assigns || self.eat(":=")) {
            self.rest = start;
            names.clear();
        }
        self.variables.extend(&names);

        let mut commands = Vec::new();
        self.skip_spaces();
        loop {
            let head = self.operand(context)?;
            let is_literal = matches!(head.term, Term::Dot | Term::Text(_) | Term::Scalar(_));
            if !commands.is_empty() && is_literal && head.fields.is_empty() {
                return Err("expected a function after `|`".into());
            }
            let mut arguments = Vec::new();
            while self.skip_spaces() && !self.at_pipeline_end() && !self.rest.starts_with('|') {
                arguments.push(self.operand(context)?);
            }
            commands.push(Command { head, arguments });
            let continues = self.eat("|");
            self.skip_spaces();
            if !continues || self.at_pipeline_end() {
                let variables = names.into_iter().map(String::from).collect();
                return Ok(Pipeline { offset, variables, assigns, commands });
            }
        }
    }

    fn operand(&mut self, context: Context) -> Fallible<Operand> {
        let (start, offset) = (self.rest, self.offset());
        let term = if self.eat("(") {
            let depth = limits::deeper(context.depth)?;
            let pipeline = self.pipeline(Context { depth, ..context }, 1)?;
            if !self.eat(")") {
                return Err(self.unexpected("`)`"));
            }
            Term::Parentheses(pipeline)
        } else if self.at_field() {
            Term::Dot
        } else {
            let term = self.term().inspect_err(|_| self.rest = start)?;
            if matches!(term, Term::Dot | Term::Text(_) | Term::Scalar(_)) && self.at_field() {
                return Err(self.unexpected("a space"));
            }
            term
        };
        let mut fields = Vec::new();
        while self.at_field() {
            self.take(1);
            fields.push(self.word()?.to_string());
        }
        let is_data = match &term {
            Term::Dot => context.dot_is_data,
            Term::Variable(name) => name.is_empty(),
            _ => false,
        };
        match (fields.first(), &mut self.reads) {
            (Some(name), Some(reads)) if is_data => reads.push(name.clone()),
            (None, _) if is_data => self.reads = None,
            _ => {}
        }
        Ok(Operand { offset, term, fields })
    }

    fn term(&mut self) -> Fallible<Term> {
        Ok(match *self.rest.as_bytes() {
            [quote @ (b'"' | b'`'), ..] => {
                self.take(1);
                Term::Text(literal::unquote(&mut self.rest, quote.into())?)
            }
            [b'\'', ..] => {
                self.take(1);
                let character: char = (literal::unquote(&mut self.rest, '\'')?.parse())
                    .map_err(|_| "single quotes hold one character; use double quotes")?;
                Term::Scalar(Value::Integer(u32::from(character).into()))
            }
            [b'+' | b'-' | b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                let text = self.take_while(|next| unicode::is_word(next) || "+-.".contains(next));
                let invalid = || format!("`{text}` is not an integer of 64 bits or a decimal");
                Term::Scalar(literal::number(text).ok_or_else(invalid)?)
            }
            [b'.', ..] => {
                self.take(1);
                Term::Dot
            }
            [b'$', ..] => {
                self.take(1);
                match self.word()? {
                    name if self.variables.contains(&name) => Term::Variable(name.into()),
                    name => return Err(format!("the variable `${name}` is not defined")),
                }
            }
            _ => match self.word()? {
                "" => return Err(self.unexpected("a value")),
                "nil" => Term::Scalar(Value::Missing),
                name @ ("true" | "false") => Term::Scalar(Value::Boolean(name == "true")),
                name => match self.constants.iter().position(|&constant| constant == name) {
                    Some(index) if name == "resourceIndex" => Term::ResourceIndex(index),
                    Some(index) => Term::Constant(index),
                    None => Term::Function(functions::find(name, self.constants)?),
                },
            },
        })
    }

    /// Reads a name, which may be empty.
    fn word(&mut self) -> Fallible<&'a str> {
        let word = self.take_while(unicode::is_word);
        match self.rest.chars().next() {
            Some(next @ ('-' | '/')) if !word.is_empty() => Err(format!(
                "a name cannot contain `{next}`; for such a key, write `index .labels \"a{next}b\"`"
            )),
            Some(next) if !word.is_empty() && !is_space(next) && !".,|:()}".contains(next) => {
                Err(self.unexpected("a space"))
            }
            _ => Ok(word),
        }
    }

    fn close(&mut self) -> Fallible<()> {
        self.skip_spaces();
        if !self.at_close() {
            return Err(self.unexpected("`}}`"));
        }
        if !self.eat("}}") {
            self.take(" -}}".len());
            self.take_while(is_space);
        }
        Ok(())
    }

    fn at_close(&self) -> bool {
        self.rest.starts_with("}}")
            || self.rest.strip_prefix(is_space).is_some_and(|rest| rest.starts_with("-}}"))
    }

    fn at_pipeline_end(&self) -> bool {
        self.at_close() || self.rest.is_empty() || self.rest.starts_with(')')
    }

    fn at_field(&self) -> bool {
        let starts_name = |next: char| unicode::is_word(next) && !next.is_ascii_digit();
        self.rest.strip_prefix('.').is_some_and(|rest| rest.starts_with(starts_name))
    }

    /// Says whether there were any. It leaves the space that is part of ` -}}`.
    fn skip_spaces(&mut self) -> bool {
        let start = self.offset();
        while self.rest.starts_with(is_space) && !self.at_close() {
            self.take(1);
        }
        self.offset() > start
    }

    fn unexpected(&self, expected: &str) -> String {
        match self.rest.chars().next() {
            Some(next) => format!("expected {expected}, but found `{next}`"),
            None => format!("expected {expected}, but the template ends"),
        }
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, wanted: fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|next| !wanted(next)).unwrap_or(self.rest.len()))
    }

    #[inline(never)]
    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        taken
    }

    fn offset(&self) -> usize {
        self.length - self.rest.len()
    }
}
