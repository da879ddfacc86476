//! Lists such as `[%i, 4]`, whose entries are numbers or values. An op stores one as an `array<i64: …>` attribute in
//! which [`DYNAMIC`] stands for the next of its operands.

use super::arith;
use crate::interpret::{Machine, Trap};
use crate::ir::{DYNAMIC, Ir, List, Mixed, Op, Value};
use crate::rewrite::Rewriter;
use crate::text::{Parsed, Parser, Printer};

impl Mixed {
    /// The value, or a new constant.
    pub fn to_value(self, rw: &mut Rewriter) -> Value {
        self.as_value().unwrap_or_else(|| arith::index(rw, self.number()))
    }

    pub fn evaluate(self, machine: &Machine) -> Result<i64, Trap> {
        self.as_value().map_or(Ok(self.number()), |value| machine.int(value))
    }
}

pub(crate) fn evaluate(machine: &Machine, list: &[Mixed]) -> Result<Vec<i64>, Trap> {
    list.iter().map(|entry| entry.evaluate(machine)).collect()
}

/// Makes values of numbers, with one constant for each number however often it is asked for.
#[derive(Default)]
pub(crate) struct IndexConstants(rustc_hash::FxHashMap<i64, Value>);

impl IndexConstants {
    pub fn value(&mut self, rw: &mut Rewriter, entry: Mixed) -> Value {
        entry.as_value().unwrap_or_else(|| *self.0.entry(entry.number()).or_insert_with(|| entry.to_value(rw)))
    }
}

pub(crate) fn numbers(list: &[Mixed]) -> List<i64> {
    list.iter().map(|entry| entry.number()).collect()
}

pub(crate) fn values(list: &[Mixed]) -> List<Value> {
    list.iter().filter_map(|entry| entry.as_value()).collect()
}

/// The list that the op keeps in this attribute and this slot of operands.
pub(crate) fn list_of(ir: &Ir, op: Op, attr: &str, slot: usize) -> List<Mixed> {
    Mixed::join(ir.integers(op, attr), ir.segment(op, slot))
}

pub(super) fn verify_list(ir: &Ir, op: Op, attr: &str, slot: usize) -> Result<(), String> {
    let wanted = ir.integers(op, attr).iter().filter(|&&number| number == DYNAMIC).count();
    match ir.segment(op, slot).len() {
        given if given == wanted => Ok(()),
        given => Err(format!("needs an operand for each dynamic entry of `{attr}`: {wanted}, not {given}")),
    }
}

pub(super) fn parse_list(p: &mut Parser) -> Parsed<List<Mixed>> {
    p.bracketed("[]", |p| match p.at_value() {
        true => Ok(Mixed::Dynamic(p.operand()?.value)),
        false => p.integer_within(-i64::MAX..=i64::MAX).map(Mixed::Static),
    })
}

pub(super) fn print_list(p: &mut Printer, list: &[Mixed]) {
    p.text("[").mixed(list).text("]");
}
