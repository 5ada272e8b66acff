//! The names that expressions may use.

use std::sync::Arc;

use crate::compile::{CompileError, Declarations, Variable, compile};
use crate::tree::Program;
use crate::types::{Generic, Type};

#[derive(Clone, Default)]
pub struct Environment {
    pub(crate) declarations: Declarations,
}

impl Environment {
    /// An evaluation takes the values of the inputs in the order of their declaration.
    pub fn declare(&mut self, name: &str, of_type: Type) {
        self.declarations.inputs.push((name.into(), of_type));
    }

    /// Declares `authorizer` and `authorizer.requestResource`, which are unknown and are not inputs.
    pub fn declare_authorizer(&mut self) {
        self.declarations.has_authorizer = true;
    }

    /// Makes a field of a declared input unknown. Call this before compiling what reads it.
    pub fn declare_unknown_field(&mut self, input: &str, field: &'static str) {
        let position = self.declarations.input(input);
        self.declarations.unknown_fields.extend(position.map(|position| (position, field)));
    }

    /// Names the field that is the same in all evaluations that share a [`Memo`](crate::Memo).
    pub fn declare_steady_field(&mut self, input: &str, field: &'static str) {
        self.declarations.steady_field = self.declarations.input(input).zip(Some(field));
    }

    /// Defines `variables.NAME`, which is evaluated when it is first read. It sees the earlier variables.
    pub fn define_variable(&mut self, name: &str, expression: &str) -> Result<(), CompileError> {
        let program = Arc::new(self.compile(expression)?);
        let of_type = variable_type(program.result_type());
        self.declarations.variables.push(Variable { name: name.into(), of_type, program });
        Ok(())
    }

    pub fn compile(&self, expression: &str) -> Result<Program, CompileError> {
        compile(&self.declarations, expression)
    }
}

/// The server remembers only scalars, lists and maps of a variable's type.
fn variable_type(of_type: &Type) -> Type {
    match of_type {
        Type::Generic(generic @ (Generic::List | Generic::Map), parameters) => {
            Type::Generic(*generic, parameters.iter().map(variable_type).collect())
        }
        Type::Generic(..) | Type::Object(_) | Type::Opaque(_) => Type::Dyn,
        scalar => scalar.clone(),
    }
}
