//! Numbers. `libm` keeps results the same on every machine.

use jitsonnet_runtime::{Array, Eval, Frame, Lazy, Value, number, ops};

use crate::declare::{Label, builtins};

builtins! {
    // The absolute value of 0 is -0 in go-jsonnet, and prints so.
    "abs"("n") => |n: f64| if n > 0.0 { n } else { -n },
    "acos"("x") => libm::acos,
    "asin"("x") => libm::asin,
    "atan"("x") => libm::atan,
    "atan2"("y", "x") => libm::atan2,
    "avg"("arr") => average,
    "ceil"("x") => f64::ceil,
    "clamp"("x", "minVal", "maxVal") => clamp,
    "cos"("x") => libm::cos,
    // Programs get e this way, and `libm` misses its last digit.
    "exp"("x") => |x: f64| if x == 1.0 { std::f64::consts::E } else { libm::exp(x) },
    "exponent"("x") => |x: f64| f64::from(libm::frexp(x).1),
    "floor"("x") => number::floor,
    "hypot"("x|a", "y|b") => hypotenuse,
    "isDecimal"("x") => |x: f64| x.fract() != 0.0,
    "isEven"("x") => is_even,
    "isInteger"("x") => |x: f64| x.fract() == 0.0,
    "isOdd"("x") => |x: f64| !is_even(x),
    "log"("x") => number::log,
    "log10"("x") => |x: f64| number::log(x) / number::log(10.0),
    "log2"("x") => |x: f64| number::log(x) / number::log(2.0),
    "mantissa"("x") => |x: f64| libm::frexp(x).0,
    "max"("a", "b") => |a: f64, b: f64| if a > b { a } else { b },
    "min"("a", "b") => |a: f64, b: f64| if a < b { a } else { b },
    "mod"("a", "b") => ops::percent,
    "modulo"("x|a", "y|b") => ops::modulo,
    "pow"("x", "n") => number::power,
    "round"("x") => f64::round,
    "sign"("n") => |n: f64| if n == 0.0 { 0.0 } else { n.signum() },
    "sin"("x") => libm::sin,
    "sqrt"("x") => f64::sqrt,
    "sum"("arr") => sum,
    "tan"("x") => libm::tan,
}

/// The fraction is ignored. Numbers beyond 2^53 are all even.
fn is_even(number: f64) -> bool {
    number.abs() > 1e18 || number as i64 % 2 == 0
}

/// Scaling by the longer side rounds as go-jsonnet does.
fn hypotenuse(x: f64, y: f64) -> f64 {
    let (short, long) = (x.abs().min(y.abs()), x.abs().max(y.abs()));
    if long == 0.0 {
        return 0.0;
    }
    let ratio = short / long;
    long * (1.0 + ratio * ratio).sqrt()
}

fn clamp<'v>(
    cx: &Frame<'v>,
    value: Value<'v>,
    least: Value<'v>,
    most: Lazy<'v>,
) -> Eval<Value<'v>> {
    if ops::compare(cx, value, least)?.is_lt() {
        return Ok(least);
    }
    let most = most.force(cx)?;
    Ok(if ops::compare(cx, value, most)?.is_gt() { most } else { value })
}

fn sum<'v>(cx: &Frame<'v>, array: Array<'v>) -> Eval<f64> {
    total(cx, array, Label("sum", "arr"))
}

fn average<'v>(cx: &Frame<'v>, array: Array<'v>) -> Eval<f64> {
    let label = Label("avg", "arr");
    if array.is_empty() {
        return Err(label.error(cx, "must not be empty"));
    }
    Ok(total(cx, array, label)? / array.len() as f64)
}

fn total<'v>(cx: &Frame<'v>, array: Array<'v>, label: Label) -> Eval<f64> {
    array.elements().iter().try_fold(0.0, |total, element| {
        let value = element.force(cx)?;
        Ok(total + value.as_number().ok_or_else(|| label.must(cx, "hold only numbers", value))?)
    })
}
