//! Branches and loops.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self, Block, InstBuilder, MemFlagsData};
use jitsonnet_runtime::abi::{Area, Var, offset, word};

use super::translate::{Operand, Translator};

pub struct Branch {
    otherwise: Block,
    merge: Block,
    is_boolean: bool,
}

pub struct Loop {
    /// Takes the address of the next element.
    header: Block,
    next_element: ir::Value,
    exit: Block,
}

impl Translator<'_> {
    pub fn block_with(&mut self, parameter: ir::Type) -> (Block, ir::Value) {
        let block = self.builder.create_block();
        (block, self.builder.append_block_param(block, parameter))
    }

    pub fn cold_block(&mut self) -> Block {
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        block
    }

    /// Goes on in a new block if `condition` holds, and to `otherwise` if not.
    pub fn require(&mut self, condition: ir::Value, otherwise: Block, arguments: &[ir::BlockArg]) {
        let is_cold = self
            .builder
            .current_block()
            .is_some_and(|block| self.builder.func.layout.is_cold(block));
        let next = if is_cold { self.cold_block() } else { self.builder.create_block() };
        self.builder.ins().brif(condition, next, &[], otherwise, arguments);
        self.builder.switch_to_block(next);
    }

    /// `usual`, unless the rare `condition` holds, and then what `rare` gives.
    pub fn unless(
        &mut self,
        condition: ir::Value,
        usual: ir::Value,
        rare: impl FnOnce(&mut Self) -> ir::Value,
    ) -> ir::Value {
        let (slow, (merge, result)) = (self.cold_block(), self.block_with(I64));
        self.builder.ins().brif(condition, slow, &[], merge, &[usual.into()]);
        self.builder.switch_to_block(slow);
        let value = rare(self);
        self.finish_at(merge, value);
        result
    }

    /// Jumps to `merge` with `value`, and goes on there.
    pub fn finish_at(&mut self, merge: Block, value: ir::Value) {
        self.builder.ins().jump(merge, &[value.into()]);
        self.builder.switch_to_block(merge);
    }

    /// True and false differ only in their low half.
    pub fn flag(&mut self, boolean: ir::Value) -> ir::Value {
        const { assert!(word::FALSE as u32 == 0 && word::TRUE as u32 == 1) };
        self.builder.ins().ireduce(ir::types::I8, boolean)
    }

    pub fn start_if(&mut self) {
        let (condition, otherwise) = (self.pop_condition(), self.builder.create_block());
        self.require(condition, otherwise, &[]);
        let (merge, _) = self.block_with(I64);
        self.branches.push(Branch { otherwise, merge, is_boolean: true });
    }

    fn end_arm(&mut self) -> Branch {
        let mut branch = self.branches.pop().expect("an `if` is open");
        branch.is_boolean &= self.operands.last().is_some_and(Operand::is_boolean);
        let result = self.pop_word();
        self.builder.ins().jump(branch.merge, &[result.into()]);
        branch
    }

    pub fn start_else(&mut self) {
        let branch = self.end_arm();
        self.builder.switch_to_block(branch.otherwise);
        self.branches.push(branch);
    }

    pub fn end_if(&mut self) -> Operand {
        let Branch { merge, is_boolean, .. } = self.end_arm();
        self.builder.switch_to_block(merge);
        let result = self.builder.block_params(merge)[0];
        if is_boolean { Operand::Boolean(result) } else { Operand::Word(result) }
    }

    /// The address of the next element is what keeps the array's elements alive.
    pub fn start_loop(&mut self, slot: u32) {
        let (array, payload) = (self.pop_word(), self.constant(word::PAYLOAD));
        let cell = self.builder.ins().band(array, payload);
        let start = self.load(cell, offset::ARRAY_START);
        let length =
            self.builder.ins().load(I32, MemFlagsData::trusted(), cell, offset::ARRAY_LENGTH);
        let (length, word_bits) = (self.builder.ins().uextend(I64, length), self.constant(3));
        let bytes = self.builder.ins().ishl(length, word_bits);
        let end = self.builder.ins().iadd(start, bytes);

        let ((header, address), exit) = (self.block_with(I64), self.builder.create_block());
        self.finish_at(header, start);
        let has_more = self.builder.ins().icmp(IntCC::NotEqual, address, end);
        self.require(has_more, exit, &[]);
        let element = self.load(address, 0);
        self.set_variable(Var::new(Area::Locals, slot), element);
        let next_element = self.add(address, 8);
        self.loops.push(Loop { header, next_element, exit });
    }

    pub fn filter(&mut self) {
        let condition = self.pop_condition();
        let &Loop { header, next_element, .. } = self.loops.last().expect("a loop is open");
        self.require(condition, header, &[next_element.into()]);
    }

    pub fn end_loop(&mut self) {
        let Loop { header, next_element, exit } = self.loops.pop().expect("a loop is open");
        self.builder.ins().jump(header, &[next_element.into()]);
        self.builder.switch_to_block(exit);
    }
}
