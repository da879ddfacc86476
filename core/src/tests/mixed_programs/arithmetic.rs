//! Constants and arithmetic, on scalars and vectors alike.

use super::{Kind, Type, Writer, joined};

impl Writer {
    pub(super) fn constant(&mut self, ty: &Type) -> String {
        let numbers = match ty.element {
            "i1" => "true false",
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
        let op = match (self.dice.below(8), ty.is_float()) {
            (4, true) => format!("{} {a} : {ty}", self.dice.word("arith.negf math.absf math.sqrt")),
            (4, false) if ty.element != "i1" => {
                // With its last two bits so, a divisor is neither 0 nor -1.
                let (one, rest) = (self.temporary(constant("1", ty)), self.temporary(constant("-3", ty)));
                let odd = self.temporary(format!("arith.ori {b}, {one} : {ty}"));
                let divisor = self.temporary(format!("arith.andi {odd}, {rest} : {ty}"));
                format!("arith.{} {a}, {divisor} : {ty}", self.dice.word("divsi remsi ceildivsi floordivsi"))
            }
            (5, _) => format!("arith.select {}, {a}, {b} : {}, {ty}", self.condition(ty), ty.of("i1")),
            (6, _) => self.conversion(ty),
            (_, true) => format!("arith.{} {a}, {b} : {ty}", self.dice.word("addf subf mulf divf maximumf minimumf")),
            _ => format!("arith.{} {a}, {b} : {ty}", self.dice.word("addi subi muli maxsi minsi andi ori xori")),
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

    fn conversion(&mut self, to: &Type) -> String {
        let (op, from) = self.dice.pick(match to.element {
            "i1" => &[("trunci", "i32"), ("trunci", "i64")][..],
            "i32" => &[("trunci", "i64"), ("extsi", "i1"), ("index_cast", "index")],
            "i64" => &[("extsi", "i32"), ("extsi", "i1"), ("index_cast", "index")],
            "index" => &[("index_cast", "i32"), ("index_cast", "i64")],
            _ => &[("sitofp", "i32"), ("sitofp", "i64"), ("sitofp", "i1")],
        });
        format!("arith.{op} {} : {} to {to}", self.value(&to.of(from)), to.of(from))
    }
}

fn constant(lanes: &str, ty: &Type) -> String {
    match ty.kind {
        Kind::Scalar if ty.element == "i1" => format!("arith.constant {lanes}"),
        Kind::Scalar => format!("arith.constant {lanes} : {ty}"),
        _ => format!("arith.constant dense<{lanes}> : {ty}"),
    }
}
