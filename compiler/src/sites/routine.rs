//! From a shape to the routine that the runtime steps through until the shape has machine code.

use jitsonnet_runtime::abi::{Action, Area, Entry, Instruction, Routine, Var, word};

use super::{Shape, Step};

/// The cursor, its end and the collector.
const LOOP_WORDS: i32 = 3;
const CALLS: [Action; 5] =
    [Action::Call0, Action::Call1, Action::Call2, Action::Call3, Action::Call4];

#[derive(Default)]
pub struct Assembler {
    instructions: Vec<Instruction>,
    /// The jumps that wait for the end of a branch, and the first instruction of each open loop.
    open: Vec<u32>,
    next_op: u32,
    operands: i32,
    most_operands: i32,
}

impl Assembler {
    /// Appends the shape's routine to `bytes`, and leaves their length a whole number of words.
    pub fn assemble(&mut self, shape: &Shape, bytes: &mut Vec<u8>) {
        self.instructions.clear();
        (self.next_op, self.most_operands) = (0, 0);
        for &step in &shape.steps {
            self.step(step);
            self.next_op += u32::from(step.uses_op());
        }
        self.add(Action::Return, -1);
        debug_assert!(self.operands == 0 && self.open.is_empty());
        let words = shape.locals + self.most_operands as u32;
        bytes.extend_from_slice(bytemuck::bytes_of(&Routine { locals: shape.locals, words }));
        bytes.extend_from_slice(bytemuck::cast_slice(&self.instructions));
        bytes.resize(bytes.len().next_multiple_of(8), 0);
    }

    fn step(&mut self, step: Step) {
        match step {
            Step::Absent => self.word(0),
            Step::Null => self.word(word::NULL),
            Step::Boolean(boolean) => self.word(if boolean { word::TRUE } else { word::FALSE }),
            Step::Immediate(bits) => self.word(word::number(f64::from_bits(bits))),
            Step::Number | Step::String => _ = self.add(Action::Constant, 1),
            Step::Runtime(entry) | Step::Inline(entry) => self.entry(CALLS[entry.arity()], entry),
            Step::Load(var) => self.variable(Action::Load, var, 1),
            Step::Force(var) => self.variable(Action::Force, var, 1),
            Step::Store(slot) => self.variable(Action::Store, Var::new(Area::Locals, slot), -1),
            Step::Duplicate => _ = self.add(Action::Duplicate, 1),
            Step::Discard => _ = self.add(Action::Discard, -1),
            Step::If => self.open_jump(Action::JumpUnless, -1),
            Step::Else => {
                let condition = self.close();
                // The other branch starts without this one's result.
                self.open_jump(Action::Jump, -1);
                self.land(condition);
            }
            Step::EndIf => {
                let jump = self.close();
                self.land(jump);
            }
            Step::For(slot) => {
                self.add(Action::StartLoop, LOOP_WORDS - 1);
                self.open_jump(Action::Next, 1);
                self.step(Step::Store(slot));
            }
            Step::Filter => {
                let header = *self.open.last().expect("a loop is open");
                self.add(Action::JumpUnless, -1).operand = header;
            }
            Step::EndFor => {
                let header = self.close();
                self.add(Action::Jump, -LOOP_WORDS).operand = header;
                self.land(header);
            }
            Step::Attempt => {}
            Step::TryVariable(var) => self.variable(Action::TryVariable, var, 1),
            Step::TryOperator(entry) => self.entry(Action::TryOperator, entry),
            Step::OrDelay => _ = self.add(Action::OrDelay, 0),
            Step::CallWith(count) => {
                self.add(Action::CallWith, -(count as i32)).count = count as u16
            }
            Step::Recurse(count) => {
                self.add(Action::Recurse, 1 - count as i32).count = count as u16
            }
            Step::Restart(count) => {
                self.add(Action::Restart, 1 - count as i32).count = count as u16
            }
        }
    }

    /// `growth` is how many operands the instruction leaves, less those that it takes.
    fn add(&mut self, action: Action, growth: i32) -> &mut Instruction {
        self.operands += growth;
        self.most_operands = self.most_operands.max(self.operands);
        let op = self.next_op;
        self.instructions.push(Instruction { action, entry: 0, count: 0, op, operand: 0 });
        self.instructions.last_mut().expect("one was just added")
    }

    fn word(&mut self, word: u64) {
        let instruction = self.add(Action::Word, 1);
        (instruction.op, instruction.operand) = (word as u32, (word >> 32) as u32);
    }

    fn entry(&mut self, action: Action, entry: Entry) {
        self.add(action, 1 - entry.arity() as i32).entry = entry as u8;
    }

    fn variable(&mut self, action: Action, var: Var, growth: i32) {
        self.add(action, growth).operand = bytemuck::cast(var);
    }

    fn open_jump(&mut self, action: Action, growth: i32) {
        self.open.push(self.instructions.len() as u32);
        self.add(action, growth);
    }

    fn close(&mut self) -> u32 {
        self.open.pop().expect("a branch or a loop is open")
    }

    /// Points a jump at the instruction that comes next.
    fn land(&mut self, jump: u32) {
        self.instructions[jump as usize].operand = self.instructions.len() as u32;
    }
}
