//! Building the Cranelift function for a shape: operands, variables and calls.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{
    self, Block, InstBuilder, MemFlagsData, SigRef, StackSlotData, StackSlotKind,
};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use jitsonnet_runtime::abi::{Area, Entry, TURNS_BETWEEN_CHECKS, Var, offset, word};

use super::control::{Branch, Loop};
use crate::sites::{Shape, Step};
use crate::target::{self, signature};

/// A Cranelift value, with what is known of it.
#[derive(Clone, Copy)]
pub enum Operand {
    /// A word of the runtime: a value, or a thunk where the step allows one.
    Word(ir::Value),
    Null,
    /// A word that is true or false.
    Boolean(ir::Value),
    /// A word that is a number.
    BoxedNumber(ir::Value),
    Constant(f64),
    /// An unboxed `f64`.
    Number(ir::Value),
    /// The result of a comparison, as a branch takes it.
    Flag(ir::Value),
}

impl Operand {
    pub fn is_boolean(&self) -> bool {
        matches!(self, Operand::Boolean(_) | Operand::Flag(_))
    }
}

pub struct Translator<'a> {
    pub builder: FunctionBuilder<'a>,
    pub frame: ir::Value,
    /// By number of parameters.
    signatures: [Option<SigRef>; 7],
    next_op: u32,
    /// Most shapes only pass values from one call of the runtime to the next, and are best kept small.
    has_logic: bool,
    /// The function may return a tail call instead of a value.
    has_tail_calls: bool,
    /// Where [`Step::Restart`] goes, and how many times it has gone there.
    start: Option<(Block, ir::Value)>,
    pub operands: Vec<Operand>,
    pub branches: Vec<Branch>,
    pub loops: Vec<Loop>,
    /// Where the current attempt goes when it gives up.
    pub give_up: Option<Block>,
}

pub fn translate(shape: &Shape, function: &mut ir::Function, context: &mut FunctionBuilderContext) {
    function.signature = signature(1);
    let mut builder = FunctionBuilder::new(function, context);
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let mut translator = Translator {
        frame: builder.block_params(entry)[0],
        builder,
        signatures: Default::default(),
        next_op: 0,
        has_logic: shape
            .steps
            .iter()
            .any(|step| matches!(step, Step::If | Step::For(_) | Step::Inline(_))),
        has_tail_calls: shape.steps.iter().any(|step| {
            matches!(step, Step::Runtime(Entry::TailCall | Entry::TailCondition | Entry::Fragment))
        }),
        start: None,
        operands: Vec::new(),
        branches: Vec::new(),
        loops: Vec::new(),
        give_up: None,
    };
    translator.prologue(shape);
    for &step in &shape.steps {
        translator.step(step);
        translator.next_op += u32::from(step.uses_op());
    }
    let result = translator.pop_word();
    translator.builder.ins().return_(&[result]);
    translator.builder.seal_all_blocks();
    // This says only how wide an address is, in which the CPUs agree.
    let configuration = target::isa(target::Cpu::HOST, target::Effort::Quick).frontend_config();
    translator.builder.finalize(configuration);
}

impl Translator<'_> {
    fn prologue(&mut self, shape: &Shape) {
        if shape.locals != 0 {
            let locals = self.stack_space(shape.locals * 8);
            self.store(locals, self.frame, offset::area(Area::Locals));
        }
        if shape.steps.iter().any(|step| matches!(step, Step::Restart(_))) {
            let ((start, turns), none) = (self.block_with(I64), self.constant(0));
            self.finish_at(start, none);
            self.start = Some((start, turns));
        }
    }

    fn step(&mut self, step: Step) {
        let result = match step {
            Step::Absent => Operand::Word(self.constant(0)),
            Step::Null => Operand::Null,
            Step::Boolean(boolean) => {
                Operand::Boolean(self.constant(if boolean { word::TRUE } else { word::FALSE }))
            }
            Step::Immediate(bits) => Operand::Constant(f64::from_bits(bits)),
            Step::Number => self.number_literal(),
            Step::String => self.string_literal(),
            Step::Runtime(entry)
                if self.has_logic
                    && let Some(result) = self.inline_entry(entry) =>
            {
                result
            }
            Step::Runtime(entry) => {
                let arguments = self.pop_words(entry.arity());
                let result = self.call_runtime(entry, &arguments);
                if entry.gives_boolean() { Operand::Boolean(result) } else { Operand::Word(result) }
            }
            Step::Inline(entry) => {
                self.inline_entry(entry).unwrap_or_else(|| self.inline_operator(entry))
            }
            Step::Load(var) => Operand::Word(self.variable(var)),
            Step::Force(var) => self.force(var),
            Step::Store(slot) => {
                let value = self.pop_word();
                return self.set_variable(Var::new(Area::Locals, slot), value);
            }
            Step::Duplicate => *self.operands.last().expect("there is an operand"),
            Step::Discard => return self.operands.truncate(self.operands.len() - 1),
            Step::If => return self.start_if(),
            Step::Else => return self.start_else(),
            Step::EndIf => self.end_if(),
            Step::For(slot) => return self.start_loop(slot),
            Step::Filter => return self.filter(),
            Step::EndFor => return self.end_loop(),
            Step::Attempt => return self.start_attempt(),
            Step::TryVariable(var) => self.try_variable(var),
            Step::TryOperator(entry) => self.try_operator(entry),
            Step::OrDelay => self.end_attempt(),
            Step::CallWith(count) => {
                let (arguments, function) = (self.spill_arguments(count), self.pop_word());
                Operand::Word(self.call_runtime(Entry::CallWith, &[function, arguments]))
            }
            Step::Recurse(count) => self.recurse(count),
            Step::Restart(count) => self.restart(count),
        };
        self.operands.push(result);
    }

    pub fn pop(&mut self) -> Operand {
        self.operands.pop().expect("there is an operand")
    }

    pub fn pop_word(&mut self) -> ir::Value {
        let operand = self.pop();
        self.word(operand)
    }

    fn pop_words(&mut self, count: usize) -> smallvec::SmallVec<[ir::Value; 4]> {
        let mut words: smallvec::SmallVec<_> = (0..count).map(|_| self.pop_word()).collect();
        words.reverse();
        words
    }

    pub fn constant(&mut self, word: u64) -> ir::Value {
        self.builder.ins().iconst(I64, word as i64)
    }

    pub fn load(&mut self, base: ir::Value, offset: i32) -> ir::Value {
        self.builder.ins().load(I64, MemFlagsData::trusted(), base, offset)
    }

    fn store(&mut self, value: ir::Value, base: ir::Value, offset: i32) {
        self.builder.ins().store(MemFlagsData::trusted(), value, base, offset);
    }

    pub fn add(&mut self, value: ir::Value, amount: i64) -> ir::Value {
        let amount = self.constant(amount as u64);
        self.builder.ins().iadd(value, amount)
    }

    pub fn compare(&mut self, condition: IntCC, value: ir::Value, with: u64) -> ir::Value {
        let with = self.constant(with);
        self.builder.ins().icmp(condition, value, with)
    }

    pub fn is_thunk(&mut self, word: ir::Value) -> ir::Value {
        self.compare(IntCC::UnsignedLessThanOrEqual, word, word::PAYLOAD)
    }

    fn stack_space(&mut self, bytes: u32) -> ir::Value {
        let slot = self.builder.create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            bytes,
            3,
        ));
        self.builder.ins().stack_addr(I64, slot, 0)
    }

    /// The address of the current step's op. Loading the site anew is cheaper than keeping it.
    fn op(&mut self) -> ir::Value {
        let site = self.load(self.frame, offset::SITE);
        self.add(site, offset::op(self.next_op).into())
    }

    /// A base address and an offset.
    pub fn op_operand(&mut self) -> (ir::Value, i32) {
        (self.load(self.frame, offset::SITE), offset::op(self.next_op) + offset::OPERAND)
    }

    /// Follows a link of the module's data.
    fn follow(&mut self, base: ir::Value, offset: i32) -> ir::Value {
        let distance = self.builder.ins().load(I32, MemFlagsData::trusted(), base, offset);
        let distance = self.builder.ins().sextend(I64, distance);
        self.builder.ins().iadd(base, distance)
    }

    fn string_literal(&mut self) -> Operand {
        let (site, offset) = self.op_operand();
        let target = self.follow(site, offset);
        Operand::Word(self.add(target, word::tagged(word::STRING, offset as u64) as i64))
    }

    pub fn variable(&mut self, var: Var) -> ir::Value {
        let area = self.load(self.frame, offset::area(var.area()));
        self.load(area, var.index() as i32 * 8)
    }

    pub fn set_variable(&mut self, var: Var, value: ir::Value) {
        let area = self.load(self.frame, offset::area(var.area()));
        self.store(value, area, var.index() as i32 * 8);
    }

    fn call(&mut self, code: ir::Value, arguments: &[ir::Value]) -> ir::Value {
        let signature = *self.signatures[arguments.len()]
            .get_or_insert_with(|| self.builder.import_signature(signature(arguments.len())));
        let call = self.builder.ins().call_indirect(signature, code, arguments);
        self.builder.inst_results(call)[0]
    }

    /// If the entry fails, it does not return here.
    pub fn call_runtime(&mut self, entry: Entry, operands: &[ir::Value]) -> ir::Value {
        let mut arguments = smallvec::SmallVec::<[_; 6]>::from_slice(&[self.frame, self.op()]);
        arguments.extend_from_slice(operands);
        let evaluation = self.load(self.frame, offset::EVALUATION);
        let code = self.load(evaluation, offset::entry(entry));
        self.call(code, &arguments)
    }

    fn spill_arguments(&mut self, count: u32) -> ir::Value {
        let words = self.pop_words(count as usize);
        let space = self.stack_space(count.max(1) * 8);
        (0..).zip(words).for_each(|(index, word)| self.store(word, space, index * 8));
        space
    }

    /// What the runtime's `Frame::run` does, for a callee with the same site and captures.
    fn recurse(&mut self, count: u32) -> Operand {
        let (frame, arguments) = (self.frame, self.spill_arguments(count));
        let callee = self.stack_space(offset::FRAME_SIZE);
        self.store(arguments, callee, offset::area(Area::Arguments));
        self.store(frame, callee, offset::PARENT);
        let [evaluation, site, ..] =
            [offset::EVALUATION, offset::SITE, offset::LANDING, offset::area(Area::Captures)].map(
                |field| {
                    let inherited = self.load(frame, field);
                    self.store(inherited, callee, field);
                    inherited
                },
            );
        let (op, nothing) = (self.add(site, offset::op(self.next_op).into()), self.constant(0));
        self.store(op, frame, offset::AT);
        self.store(nothing, callee, offset::AT);
        let budget = self.load(frame, offset::BUDGET);
        let budget = self.add(budget, -1);
        self.store(budget, callee, offset::BUDGET);

        self.check_depth(evaluation, callee, budget);

        let slot = self.follow(site, offset::SITE_CODE);
        let distance = self.load(slot, offset::SITE_CODE);
        let code = self.builder.ins().iadd(slot, distance);
        let code = self.add(code, offset::SITE_CODE.into());
        let result = self.call(code, &[callee]);
        if !self.has_tail_calls {
            return Operand::Word(result);
        }
        let tag_shift = self.constant(word::TAG_SHIFT.into());
        let tag = self.builder.ins().ushr(result, tag_shift);
        let is_tail_call = self.compare(IntCC::Equal, tag, word::TAIL_CALL);
        Operand::Word(self.unless(is_tail_call, result, |this| {
            this.call_runtime(Entry::FinishTailCalls, &[result])
        }))
    }

    /// What the runtime's `Frame::check_depth` does.
    fn check_depth(&mut self, evaluation: ir::Value, position: ir::Value, budget: ir::Value) {
        let tripwire = self.load(evaluation, offset::TRIPWIRE);
        // Each is negative if its limit is passed.
        let room = self.builder.ins().isub(position, tripwire);
        let either = self.builder.ins().bor(budget, room);
        let is_tripped = self.compare(IntCC::SignedLessThan, either, 0);
        self.call_runtime_if(is_tripped, Entry::Interrupt, &[]);
    }

    fn call_runtime_if(&mut self, rare: ir::Value, entry: Entry, operands: &[ir::Value]) {
        let (slow, next) = (self.cold_block(), self.builder.create_block());
        self.builder.ins().brif(rare, slow, &[], next, &[]);
        self.builder.switch_to_block(slow);
        self.call_runtime(entry, operands);
        self.builder.ins().jump(next, &[]);
        self.builder.switch_to_block(next);
    }

    fn restart(&mut self, count: u32) -> Operand {
        for (index, word) in (0..).zip(self.pop_words(count as usize)) {
            self.set_variable(Var::new(Area::Arguments, index), word);
        }
        let (start, turns) = self.start.expect("the prologue made the block");
        let (turns, mask) = (self.add(turns, 1), self.constant(TURNS_BETWEEN_CHECKS - 1));
        let since_check = self.builder.ins().band(turns, mask);
        let is_due = self.compare(IntCC::Equal, since_check, 0);
        self.call_runtime_if(is_due, Entry::LongLoop, &[turns]);
        self.builder.ins().jump(start, &[turns.into()]);
        // The enclosing branch still expects an operand, in code that is never reached.
        let unreachable = self.builder.create_block();
        self.builder.switch_to_block(unreachable);
        Operand::Null
    }
}
