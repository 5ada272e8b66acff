//! Parameters and arguments.

use jitsonnet_syntax::ast::{Argument, Kind, Node, Parameter};

use super::lists::Positions;
use super::operators::Grip;
use super::{Arranged, Arranger, TooDeep};
use crate::gap::Gap;
use crate::plan::{MarginId, Rule, Space};

impl<'a> Arranger<'a> {
    /// Takes the parameters after the name of a method or a local function, and gives its body.
    /// Any other `value` comes back as it is.
    pub(super) fn signature(
        &mut self,
        value: Node<'a>,
        margin: MarginId,
    ) -> Result<Node<'a>, TooDeep> {
        match value.kind {
            Kind::Function(parameters, body) if self.sees("(") => {
                self.parameters(parameters, margin).map(|()| body)
            }
            _ => Ok(value),
        }
    }

    pub(super) fn parameters(
        &mut self,
        parameters: &[Parameter<'a>],
        margin: MarginId,
    ) -> Arranged {
        let starts = parameters.iter().map(|parameter| self.position(parameter.variable.name.span));
        self.break_in_parentheses(starts.collect());
        self.copy(Space::NONE, margin);
        let inside = self.nest(margin);
        for (number, parameter) in parameters.iter().enumerate() {
            self.copy(Space::when(number > 0), inside);
            if let Some(default) = parameter.default {
                self.copy(Space::NONE, inside);
                self.expression(default, Space::AFTER_COMMENT, inside)?;
            }
            self.comma_if_written(inside);
        }
        self.close(Space::NONE, inside, margin.continuation());
        Ok(())
    }

    pub(super) fn call(
        &mut self,
        function: Node<'a>,
        arguments: &[Argument<'a>],
        space: Space,
        margin: MarginId,
    ) -> Arranged {
        let function_margin = self.margin(margin, Rule::Follow);
        self.operand(function, Grip::Tight, space, function_margin)?;
        let starts = arguments.iter().map(|argument| match argument.name {
            Some(name) => self.position(name.span),
            None => self.outer_position(argument.value),
        });
        self.break_in_parentheses(starts.collect());
        self.copy(Space::NONE, function_margin);
        let inside = self.nest(margin);
        for (number, argument) in arguments.iter().enumerate() {
            let (start, mut space) = (self.mark(), Space::when(number > 0));
            if argument.name.is_some() {
                self.argument_name(space, inside);
                space = Space::AFTER_COMMENT;
            }
            self.expression(argument.value, space, inside)?;
            if number > 0 {
                self.carry_blocks_if_broken(inside, start);
            }
            self.comma_if_written(inside);
        }
        self.close(Space::NONE, inside, margin.block());
        Ok(())
    }

    /// With its `=`, which joins it on its line unless a comment is in the way.
    fn argument_name(&mut self, space: Space, margin: MarginId) {
        self.copy(space, margin).counted_space.before_word = false;
        let sign = self.copy(Space::NONE, margin);
        if !sign.gap.has_comment() {
            sign.gap = Gap::default();
        }
    }

    /// The breaks just inside the parentheses go together, and so do those between the items.
    fn break_in_parentheses(&mut self, starts: Positions) {
        self.break_together([self.next + 1, self.closer()].into_iter());
        self.break_together(starts.iter().copied().skip(1));
    }

    fn comma_if_written(&mut self, margin: MarginId) {
        if self.sees(",") {
            self.copy(Space::NONE, margin);
        }
    }
}
