//! Inline paths for the steps that conditions are made of: variables, booleans and comparisons.
//!
//! Each handles its usual case, and leaves all else to the runtime entry that it stands for.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData};
use jitsonnet_runtime::abi::{Area, Entry, Var, offset, word};

use super::translate::{Operand, Translator};

impl Translator<'_> {
    /// `None` if the entry has no inline path for the operands that it would take.
    pub fn inline_entry(&mut self, entry: Entry) -> Option<Operand> {
        use Operand::{BoxedNumber, Constant, Null, Number};
        let is_number =
            |operand: &Operand| matches!(operand, BoxedNumber(_) | Constant(_) | Number(_));
        let is_unique = |operand: &Operand| matches!(operand, Null) || operand.is_boolean();
        let pair = &self.operands[self.operands.len().saturating_sub(2)..];
        Some(match entry {
            Entry::Variable => self.variable_of_op(),
            Entry::Boolean => Operand::Flag(self.pop_condition()),
            Entry::Not => {
                let flag = self.pop_condition();
                Operand::Flag(self.builder.ins().bxor_imm_u(flag, 1))
            }
            // Null, true and false each equal only their own word.
            Entry::Equal | Entry::NotEqual if pair.iter().any(is_unique) => {
                let (right, left) = (self.pop_word(), self.pop_word());
                let condition = if entry == Entry::Equal { IntCC::Equal } else { IntCC::NotEqual };
                Operand::Flag(self.builder.ins().icmp(condition, left, right))
            }
            Entry::Equal | Entry::NotEqual | Entry::Add if pair.iter().any(is_number) => {
                self.inline_operator(entry)
            }
            Entry::Less | Entry::LessOrEqual | Entry::Greater | Entry::GreaterOrEqual => {
                self.inline_operator(entry)
            }
            _ => return None,
        })
    }

    pub fn pop_condition(&mut self) -> ir::Value {
        let boolean = match self.pop() {
            Operand::Flag(flag) => return flag,
            Operand::Boolean(boolean) => boolean,
            unknown => {
                let word = self.word(unknown);
                let as_true = self.builder.ins().bor_imm_u(word, 1);
                let is_other = self.compare(IntCC::NotEqual, as_true, word::TRUE);
                self.unless(is_other, word, |this| this.call_runtime(Entry::Boolean, &[word]))
            }
        };
        self.flag(boolean)
    }

    /// The variable is the op's and not the shape's, so that more bodies share the code.
    fn variable_of_op(&mut self) -> Operand {
        let (site, operand) = self.op_operand();
        let var = self.builder.ins().load(I32, MemFlagsData::trusted(), site, operand);
        let var = self.builder.ins().uextend(I64, var);
        let area = self.builder.ins().band_imm_u(var, (1 << Var::AREA_BITS) - 1);
        let index = self.builder.ins().ushr_imm_u(var, i64::from(Var::AREA_BITS));
        let row = self.word_at(self.frame, area, offset::area(Area::Captures));
        let lazy = self.word_at(row, index, 0);
        Operand::Word(self.value_of(lazy, |_, _| {}))
    }

    fn word_at(&mut self, base: ir::Value, index: ir::Value, offset: i32) -> ir::Value {
        let distance = self.builder.ins().ishl_imm_u(index, 3);
        let address = self.builder.ins().iadd(base, distance);
        self.load(address, offset)
    }

    pub fn force(&mut self, var: Var) -> Operand {
        let lazy = self.variable(var);
        Operand::Word(self.value_of(lazy, |this, value| {
            // The next use takes the fastest path. Captures are left alone: a thunk that ran twice at
            // once may have released them.
            if matches!(var.area(), Area::Arguments | Area::Locals) {
                this.set_variable(var, value);
            }
        }))
    }

    /// `if_thunk` adds the code for when the value came from a thunk.
    fn value_of(
        &mut self,
        lazy: ir::Value,
        if_thunk: impl FnOnce(&mut Self, ir::Value),
    ) -> ir::Value {
        let (is_thunk, (merge, result)) = (self.is_thunk(lazy), self.block_with(I64));
        self.require(is_thunk, merge, &[lazy.into()]);
        // A thunk's first word is its value once it has one, and looks like a thunk before.
        let state = self.load(lazy, 0);
        let is_unfinished = self.is_thunk(state);
        let value =
            self.unless(is_unfinished, state, |this| this.call_runtime(Entry::Force, &[lazy]));
        if_thunk(self, value);
        self.finish_at(merge, value);
        result
    }
}
