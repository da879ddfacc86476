//! `vector.print`, by way of `printf`, so that the result needs no library but C's.

use super::library::{self, PRINTF};
use super::{lowered, require_lanewise, rows};
use crate::dialects::llvm::build;
use crate::dialects::vector;
use crate::ir::{List, Op, Value};
use crate::rewrite::conversion::replace_converted;
use crate::rewrite::{Match, Pattern, Rewriter, Term};

/// A longer vector is printed by several calls.
const MOST_NUMBERS_A_CALL: usize = 16;

pub(super) static LOWER_PRINT: Pattern = Pattern::new(
    "LowerVectorPrint",
    "Turns a print into a call of `printf`, with its brackets and commas in the format.",
    lower_print,
);

fn lower_print(rw: &mut Rewriter, op: Op) -> Match {
    let operand = rw.operands(op).first().copied();
    operand.map_or(Ok(()), |value| require_lanewise(rw, op, rw.ty(value)))?;
    let printf = PRINTF.declare(rw, op)?;
    let mut output = Output { op, printf, format: String::new(), numbers: List::new(), calls: 0 };
    if let Some(value) = operand {
        output.value(rw, value);
    }
    output.format += &match rw.attr(op, "stringLiteral").and_then(|attr| rw.as_name(attr)) {
        Some(text) => rw.text(text).replace('%', "%%"),
        None => vector::punctuation(rw, op).1.into(),
    };
    output.flush(rw);
    rw.explain(
        "This {} becomes {} of C's `printf`, whose format is a global string.",
        &[op.into(), Term::Count(output.calls, "call")],
    );
    replace_converted(rw, op, &[]);
    Ok(())
}

/// What the next call will print.
struct Output {
    op: Op,
    printf: Op,
    format: String,
    numbers: List<Value>,
    calls: usize,
}

impl Output {
    fn value(&mut self, rw: &mut Rewriter, value: Value) {
        let ty = rw.ty(value);
        let element = rw.element(rw.ty(value));
        let conversion = if rw.is_float(element) {
            "%g"
        } else if rw.is_index(element) {
            "%llu"
        } else {
            "%lld"
        };
        let value = lowered(rw, value);
        let Some(shape) = rw.shape(ty).map(|shape| if shape.is_empty() { vec![1] } else { shape.to_vec() }) else {
            return self.number(rw, conversion, value);
        };
        let rows_starting_at =
            |lane: i64| (0..shape.len()).filter(|&dim| lane % shape[dim..].iter().product::<i64>() == 0).count();
        rows::for_each_lane(rw, value, |rw, lane, number| {
            self.format += if lane == 0 { "" } else { ", " };
            self.format += &"( ".repeat(rows_starting_at(lane));
            self.number(rw, conversion, number);
            self.format += &" )".repeat(rows_starting_at(lane + 1));
        });
    }

    fn number(&mut self, rw: &mut Rewriter, conversion: &str, number: Value) {
        if self.numbers.len() == MOST_NUMBERS_A_CALL {
            self.flush(rw);
        }
        self.format += conversion;
        self.numbers.push(library::printable(rw, number));
    }

    fn flush(&mut self, rw: &mut Rewriter) {
        self.numbers.insert(0, library::string(rw, self.op, None, &std::mem::take(&mut self.format)));
        build::call(rw, self.printf, &std::mem::take(&mut self.numbers));
        self.calls += 1;
    }
}
