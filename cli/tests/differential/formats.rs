//! Format strings, with values to match.

use crate::generator::Generator;
use crate::scope::Scope;
use crate::tree::{Tree, sequence};
use crate::types::Type;

impl Generator {
    pub fn format(&mut self, scope: &Scope, fuel: usize) -> Tree {
        let by_name = self.chance(25);
        let scope = if by_name { &scope.enter_object() } else { scope };
        let count = self.pick(&[0, 1, 1, 1, 1, 2, 2, 3]);
        let (mut text, mut values) = (String::new(), Vec::new());
        for index in 0..count {
            text += self.filler();
            text.push('%');
            if by_name {
                text += &format!("(k{index})");
            }
            text += &self.modifiers(!by_name, &mut values);
            let conversion = self.pick(b"sssssdddiuoxXeEfffFgGc");
            text.push(conversion.into());
            let fuel = self.share(fuel, count);
            let value = match conversion {
                _ if self.faulty && self.chance(10) => self.draw("fault", scope, 0),
                b's' => self.expression(&Type::Any, scope, fuel),
                b'c' => self.draw("glyph", scope, 0),
                _ => self.expression(&Type::Number, scope, fuel),
            };
            values.push(if by_name {
                sequence![format!("k{index}"), self.pick(&[": ", ":: "]), value]
            } else {
                value
            });
        }
        text += self.filler();
        if self.faulty && self.chance(10) {
            text += self.pick(&["%", "%s", "%z", "%(", "%5", "%(missing)s", "%."]);
        }

        let values = match values.len() {
            _ if by_name => sequence!["{ ", Tree::list(values, ", "), " }"],
            1 if !text.contains('s') && self.chance(50) => values.remove(0),
            _ => sequence!["[", Tree::list(values, ", "), "]"],
        };
        // A literal format can be parsed ahead of time; the last form hides it.
        match self.rng.u8(..10) {
            0..6 => sequence![format!("('{text}' % "), values, ")"],
            6 => sequence![format!("std.format('{text}', "), values, ")"],
            7 => sequence!["std.format(vals=", values, format!(", str='{text}')")],
            _ => sequence![format!("(std.join('', ['{text}']) % "), values, ")"],
        }
    }

    fn filler(&mut self) -> &'static str {
        self.pick(&["", "", "", "", " ", "a=", "%%", "é", "😀|", "\\n"])
    }

    /// Flags, width, precision and length. Each `*` adds its number to `values`.
    fn modifiers(&mut self, allow_star: bool, values: &mut Vec<Tree>) -> String {
        if self.chance(40) {
            return String::new();
        }
        let mut text: String = "#0- +".chars().filter(|_| self.chance(20)).collect();
        text += self.pick(&["", "", "1", "3", "5", "8", "12", "20", "*"]);
        text += self.pick(&["", "", "", ".", ".0", ".1", ".2", ".3", ".6", ".10", ".*"]);
        text += self.pick(&["", "", "", "", "", "", "", "", "", "h", "l", "L"]);
        if !allow_star {
            return text.replace('*', "4");
        }
        for _ in text.matches('*') {
            values.push(self.rng.u8(..10).to_string().into());
        }
        text
    }
}
