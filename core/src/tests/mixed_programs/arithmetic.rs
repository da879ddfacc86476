//! Constants and arithmetic, on scalars and vectors alike.

use super::NUMBERS;
use super::{Kind, Type, Writer, joined};
use std::cmp::Ordering;

/// These give the same bits everywhere.
const EXACT_FUNCTIONS: &str =
    "arith.negf math.absf math.sqrt math.rsqrt math.floor math.ceil math.round math.roundeven math.trunc";

impl Writer {
    pub(super) fn constant(&mut self, ty: &Type) -> String {
        let numbers = match ty.element {
            "i1" => "true false",
            "i8" => "3 0 1 -1 2 7 -5 127 -128",
            "i16" => "3 0 1 -1 2 7 -5 32767 -32768",
            "f16" => "1.5 0.0 -0.0 1.0 -1.0 2.0 0.1 -7.25 6.0e4 0x7C00 0x7E00",
            "bf16" => "1.5 0.0 -0.0 1.0 -1.0 2.0 0.1 -7.25 3.0e30 0x7F80 0x7FC0",
            "i32" => "3 0 1 -1 2 7 -5 2147483647 -2147483648",
            "f32" => "1.5 0.0 -0.0 1.0 -1.0 2.0 0.1 -7.25 3.0e30 0x7F800000 0x7FC00000",
            "f64" => "1.5 0.0 -0.0 1.0 -1.0 2.0 0.1 -7.25 3.0e300 0xFFF0000000000000 0x7FF8000000000000",
            _ => "3 0 1 -1 2 7 -5 4294967297 9223372036854775807 -9223372036854775808",
        };
        let shape = if self.dice.below(3) == 0 { &[] } else { &ty.shape[..] };
        let lanes = self.lanes(numbers, shape);
        self.define(ty, constant(&lanes, ty))
    }

    fn lanes(&mut self, numbers: &str, shape: &[usize]) -> String {
        let Some((&rows, rest)) = shape.split_first() else { return self.dice.word(numbers).into() };
        format!("[{}]", joined((0..rows).map(|_| self.lanes(numbers, rest)), ", "))
    }

    pub(super) fn index(&mut self, number: usize) -> String {
        self.temporary(format!("arith.constant {number} : index"))
    }

    /// An index from 0 up to the bound, which may be computed.
    pub(super) fn index_below(&mut self, bound: usize) -> String {
        if self.dice.below(2) == 0 {
            let number = self.dice.below(bound);
            return self.index(number);
        }
        let (any, low_bits, bound) = (self.value(&Type::scalar("index")), self.index(255), self.index(bound));
        let positive = self.temporary(format!("arith.andi {any}, {low_bits} : index"));
        self.temporary(format!("arith.remsi {positive}, {bound} : index"))
    }

    /// Adds a value of this type to the scope.
    pub(super) fn arithmetic(&mut self, ty: &Type) {
        let (a, b) = (self.value(ty), self.value(ty));
        let op = match (self.dice.below(12), ty.is_float()) {
            (8, true) => self.float_function(ty, &a, &b),
            (8 | 11, false) if ty.element != "i1" && ty.element != "index" => {
                match self.dice.word("ipowi absi ctlz cttz ctpop ipowi") {
                    "ipowi" if ty.shape.is_empty() => format!("math.ipowi {a}, {} : {ty}", self.below_eight(ty, &b)),
                    "ipowi" => format!("math.absi {a} : {ty}"),
                    op => format!("math.{op} {a} : {ty}"),
                }
            }
            (9, false) if ty.element != "i1" => {
                format!("arith.{} {a}, {} : {ty}", self.dice.word("shli shrsi shrui"), self.below_eight(ty, &b))
            }
            (4, true) => format!("{} {a} : {ty}", self.dice.word(EXACT_FUNCTIONS)),
            (4, false) if ty.element != "i1" => {
                // With its last two bits so, a divisor is neither 0 nor -1.
                let (one, rest) = (self.temporary(constant("1", ty)), self.temporary(constant("-3", ty)));
                let odd = self.temporary(format!("arith.ori {b}, {one} : {ty}"));
                let divisor = self.temporary(format!("arith.andi {odd}, {rest} : {ty}"));
                format!(
                    "arith.{} {a}, {divisor} : {ty}",
                    self.dice.word("divsi remsi ceildivsi floordivsi divui remui ceildivui")
                )
            }
            (5, _) => format!("arith.select {}, {a}, {b} : {}, {ty}", self.condition(ty), ty.of("i1")),
            (6, _) => self.conversion(ty),
            (10, _) => {
                let (poison, never) =
                    (self.temporary(format!("ub.poison : {ty}")), self.temporary("arith.constant false"));
                format!("arith.select {never}, {poison}, {a} : {ty}")
            }
            (_, true) => {
                format!("arith.{} {a}, {b} : {ty}", self.dice.word("addf subf mulf divf maximumf minimumf remf"))
            }
            _ => format!(
                "arith.{} {a}, {b} : {ty}",
                self.dice.word("addi subi muli maxsi minsi maxui minui andi ori xori")
            ),
        };
        self.define(ty, op);
    }

    /// Compares two values of this type.
    pub(super) fn condition(&mut self, ty: &Type) -> String {
        let (op, predicates) = match ty.is_float() {
            true => ("cmpf", "olt oeq ogt oge ole one ord ueq ugt uge ult ule une uno true false"),
            false => ("cmpi", "slt eq ne sle sgt sge ult ule ugt uge"),
        };
        let (predicate, a, b) = (self.dice.word(predicates), self.value(ty), self.value(ty));
        self.define(&ty.of("i1"), format!("arith.{op} {predicate}, {a}, {b} : {ty}"))
    }

    fn below_eight(&mut self, ty: &Type, integer: &str) -> String {
        let seven = self.temporary(constant("7", ty));
        self.temporary(format!("arith.andi {integer}, {seven} : {ty}"))
    }

    /// Only those on which all libraries agree. Which zero is the larger, and which sign a NaN has, is open.
    fn float_function(&mut self, ty: &Type, a: &str, b: &str) -> String {
        let number = self.dice.word("1.5 -2.0");
        let plain = self.temporary(constant(number, ty));
        match self.dice.word("maxnumf minnumf copysign fma fpowi") {
            "copysign" => format!("math.copysign {a}, {plain} : {ty}"),
            "fma" if ty.bits() > 16 => format!("math.fma {a}, {b}, {plain} : {ty}"),
            "fpowi" if ty.bits() > 16 && ty.shape.is_empty() => {
                let exponent = self.dice.word("2 0 1 3 -1");
                format!("math.fpowi {a}, {} : {ty}, i32", self.temporary(format!("arith.constant {exponent} : i32")))
            }
            "minnumf" => format!("arith.minnumf {a}, {plain} : {ty}"),
            _ => format!("arith.maxnumf {plain}, {a} : {ty}"),
        }
    }

    fn conversion(&mut self, to: &Type) -> String {
        let from = to.of(if self.dice.below(8) == 7 { "i1" } else { self.dice.word(NUMBERS) });
        let source = self.value(&from);
        let is_index = [&from, to].map(|ty| ty.element == "index");
        let op = match (from.is_float(), to.is_float(), from.bits().cmp(&to.bits())) {
            (false, false, _) if is_index[0] != is_index[1] => self.dice.word("index_cast index_castui"),
            _ if is_index.contains(&true) => "",
            (false, false, Ordering::Less) => self.dice.word("extsi extui"),
            (false, false, Ordering::Greater) => "trunci",
            (true, true, Ordering::Less) => "extf",
            // LLVM takes these two by way of `f32`, and so rounds twice.
            (_, true, _) if to.bits() == 16 && from.bits() > 16 && from.element != "f32" => "",
            (true, true, Ordering::Greater) => "truncf",
            (false, true, _) => self.dice.word("sitofp uitofp"),
            (true, false, _) if to.element != "i1" => return self.whole_part(&from, &source, to),
            _ => "",
        };
        match op {
            "" => format!(
                "arith.select {}, {}, {} : {}, {to}",
                self.condition(to),
                self.value(to),
                self.value(to),
                to.of("i1")
            ),
            _ => format!("arith.{op} {source} : {from} to {to}"),
        }
    }

    /// The float is first brought to between 0.5 and 100, so that it fits any integer and is no NaN.
    fn whole_part(&mut self, from: &Type, float: &str, to: &Type) -> String {
        let [least, most] = ["0.5", "100.0"].map(|bound| self.temporary(constant(bound, from)));
        let raised = self.temporary(format!("arith.maxnumf {float}, {least} : {from}"));
        let fitting = self.temporary(format!("arith.minnumf {raised}, {most} : {from}"));
        let op =
            if from.bits() == to.bits() { self.dice.word("bitcast fptosi") } else { self.dice.word("fptosi fptoui") };
        format!("arith.{op} {fitting} : {from} to {to}")
    }
}

fn constant(lanes: &str, ty: &Type) -> String {
    match ty.kind {
        Kind::Scalar if ty.element == "i1" => format!("arith.constant {lanes}"),
        Kind::Scalar => format!("arith.constant {lanes} : {ty}"),
        _ => format!("arith.constant dense<{lanes}> : {ty}"),
    }
}
