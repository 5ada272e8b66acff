//! Inline arithmetic. Each path handles finite numbers only, and leaves all else to the runtime.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I8, I64};
use cranelift_codegen::ir::{self, Block, InstBuilder, MemFlagsData};
use jitsonnet_runtime::abi::{Entry, Var, word};
use jitsonnet_runtime::number;

use super::translate::{Operand, Translator};

fn comparison(entry: Entry) -> Option<FloatCC> {
    Some(match entry {
        Entry::Less => FloatCC::LessThan,
        Entry::LessOrEqual => FloatCC::LessThanOrEqual,
        Entry::Greater => FloatCC::GreaterThan,
        Entry::GreaterOrEqual => FloatCC::GreaterThanOrEqual,
        Entry::Equal => FloatCC::Equal,
        Entry::NotEqual => FloatCC::NotEqual,
        _ => return None,
    })
}

/// A constant that integer division can take.
fn whole(operand: Operand) -> Option<u64> {
    let Operand::Constant(number) = operand else { return None };
    number::whole_divisor(number)
}

impl Translator<'_> {
    /// The operand as the runtime takes it.
    pub fn word(&mut self, operand: Operand) -> ir::Value {
        match operand {
            Operand::Word(word) | Operand::Boolean(word) | Operand::BoxedNumber(word) => word,
            Operand::Null => self.constant(word::NULL),
            Operand::Constant(number) => self.constant(word::number(number)),
            Operand::Number(number) => {
                let bits = self.builder.ins().bitcast(I64, MemFlagsData::new(), number);
                self.builder.ins().bnot(bits)
            }
            Operand::Flag(flag) => {
                let bit = self.builder.ins().uextend(I64, flag);
                self.add(bit, word::FALSE as i64)
            }
        }
    }

    fn unbox(&mut self, word: ir::Value) -> ir::Value {
        let bits = self.builder.ins().bnot(word);
        self.builder.ins().bitcast(F64, MemFlagsData::new(), bits)
    }

    pub fn number_literal(&mut self) -> Operand {
        let (site, offset) = self.op_operand();
        Operand::BoxedNumber(self.load(site, offset))
    }

    fn number_or(&mut self, operand: Operand, otherwise: Block) -> ir::Value {
        let word = match operand {
            Operand::Number(number) => return number,
            Operand::Constant(number) => return self.builder.ins().f64const(number),
            Operand::BoxedNumber(word) => return self.unbox(word),
            other => self.word(other),
        };
        let is_number = self.compare(IntCC::UnsignedGreaterThanOrEqual, word, word::FIRST_NUMBER);
        self.require(is_number, otherwise, &[]);
        self.unbox(word)
    }

    /// Division by zero is caught here too, since its result is not finite.
    fn finite_result_or(
        &mut self,
        entry: Entry,
        operands: [Operand; 2],
        otherwise: Block,
    ) -> ir::Value {
        let [left, right] = operands.map(|operand| self.number_or(operand, otherwise));
        let result = match entry {
            Entry::Percent => {
                let divisor = whole(operands[1]).expect("an inline remainder has a whole divisor");
                return self.remainder_or(left, divisor, otherwise);
            }
            Entry::Add => self.builder.ins().fadd(left, right),
            Entry::Subtract => self.builder.ins().fsub(left, right),
            Entry::Multiply => self.builder.ins().fmul(left, right),
            Entry::Divide => self.builder.ins().fdiv(left, right),
            _ => unreachable!("{entry:?} is not arithmetic"),
        };
        // Next to the largest number, this much is lost in rounding.
        let is_small =
            |operand| matches!(operand, Operand::Constant(number) if f64::abs(number) < 1e290);
        if matches!(entry, Entry::Add | Entry::Subtract) && operands.into_iter().any(is_small) {
            return result;
        }
        // Zero for a finite number, and NaN otherwise.
        let difference = self.builder.ins().fsub(result, result);
        let is_finite = self.builder.ins().fcmp(FloatCC::Ordered, difference, difference);
        self.require(is_finite, otherwise, &[]);
        result
    }

    /// For a dividend that `number::natural` accepts, which is found in the same way.
    fn remainder_or(&mut self, dividend: ir::Value, divisor: u64, otherwise: Block) -> ir::Value {
        let flags = MemFlagsData::new();
        let shift = self.builder.ins().f64const(number::INTEGER_SHIFT);
        let shifted = self.builder.ins().fadd(dividend, shift);
        let bits = self.builder.ins().bitcast(I64, flags, shifted);
        let integer = self.add(bits, -(number::INTEGER_SHIFT.to_bits() as i64));
        let is_small = self.compare(IntCC::UnsignedLessThan, integer, number::NATURAL_LIMIT);
        self.require(is_small, otherwise, &[]);
        let restored = self.builder.ins().fsub(shifted, shift);
        let [restored, original] =
            [restored, dividend].map(|number| self.builder.ins().bitcast(I64, flags, number));
        let is_whole = self.builder.ins().icmp(IntCC::Equal, restored, original);
        self.require(is_whole, otherwise, &[]);
        let divisor = self.constant(divisor);
        let remainder = self.builder.ins().urem(integer, divisor);
        self.builder.ins().fcvt_from_sint(F64, remainder)
    }

    pub fn inline_operator(&mut self, entry: Entry) -> Operand {
        let (right, left, slow) = (self.pop(), self.pop(), self.cold_block());
        // Only `+` and `%` can give anything but a number.
        let (merge, result) = self.block_with(match entry {
            Entry::Add | Entry::Percent => I64,
            _ if comparison(entry).is_some() => I8,
            _ => F64,
        });
        let fast = match comparison(entry) {
            Some(condition) => {
                let [left, right] = [left, right].map(|operand| self.number_or(operand, slow));
                self.builder.ins().fcmp(condition, left, right)
            }
            None => self.finite_result_or(entry, [left, right], slow),
        };
        let fast = if matches!(entry, Entry::Add | Entry::Percent) {
            self.word(Operand::Number(fast))
        } else {
            fast
        };
        self.builder.ins().jump(merge, &[fast.into()]);

        self.builder.switch_to_block(slow);
        let words = [self.word(left), self.word(right)];
        let word = self.call_runtime(entry, &words);
        let (value, result) = match entry {
            Entry::Add | Entry::Percent => (word, Operand::Word(result)),
            _ if comparison(entry).is_some() => (self.flag(word), Operand::Flag(result)),
            _ => (self.unbox(word), Operand::Number(result)),
        };
        self.finish_at(merge, value);
        result
    }

    pub fn start_attempt(&mut self) {
        self.give_up = Some(self.cold_block());
    }

    pub fn try_variable(&mut self, var: Var) -> Operand {
        let (lazy, give_up) = (self.variable(var), self.give_up.expect("an attempt is open"));
        let is_other = self.compare(IntCC::UnsignedLessThan, lazy, word::FIRST_NUMBER);
        Operand::BoxedNumber(self.unless(is_other, lazy, |this| {
            let is_thunk = this.is_thunk(lazy);
            this.require(is_thunk, give_up, &[]);
            // A thunk's first word is its value once it has one, and never looks like a number before.
            let state = this.load(lazy, 0);
            this.number_or(Operand::Word(state), give_up);
            state
        }))
    }

    pub fn try_operator(&mut self, entry: Entry) -> Operand {
        let (right, left, give_up) =
            (self.pop(), self.pop(), self.give_up.expect("an attempt is open"));
        if entry == Entry::Percent && whole(right).is_none() {
            let words = [self.word(left), self.word(right)];
            let remainder = self.call_runtime(Entry::TryRemainder, &words);
            return Operand::Number(self.number_or(Operand::Word(remainder), give_up));
        }
        Operand::Number(self.finite_result_or(entry, [left, right], give_up))
    }

    pub fn end_attempt(&mut self) -> Operand {
        let (number, (merge, result)) = (self.pop_word(), self.block_with(I64));
        self.builder.ins().jump(merge, &[number.into()]);
        self.builder.switch_to_block(self.give_up.take().expect("an attempt is open"));
        let thunk = self.call_runtime(Entry::Delay, &[]);
        self.finish_at(merge, thunk);
        Operand::Word(result)
    }
}
