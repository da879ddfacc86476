//! Random MLIR programs that mix all the dialects above LLVM. None traps, or does what MLIR leaves undefined.

mod arithmetic;
mod buffers;
mod control;
mod hazards;
mod vectors;
mod views;

pub use hazards::BEYOND_MLIR_OPT;

use super::dice::{Dice, dice};
use super::mlir_programs::joined;
use proptest::prelude::*;
use std::fmt::{Display, Formatter};

const NUMBERS: &str = "i64 f64 i32 f32 index i8 i16 f16 bf16";

pub fn mixed_program() -> impl Strategy<Value = String> {
    dice(1000).prop_map(|dice| Writer { dice, ..Writer::default() }.program())
}

#[derive(Clone, PartialEq)]
struct Type {
    kind: Kind,
    /// A buffer has this shape even if its type does not say so.
    shape: Vec<usize>,
    element: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Scalar,
    Vector,
    Buffer,
    DynamicBuffer,
    StridedBuffer,
}

impl Type {
    fn scalar(element: &'static str) -> Type {
        Type { kind: Kind::Scalar, shape: Vec::new(), element }
    }

    fn vector(shape: &[usize], element: &'static str) -> Type {
        Type { kind: Kind::Vector, shape: shape.into(), element }
    }

    fn of(&self, element: &'static str) -> Type {
        Type { element, ..self.clone() }
    }

    fn is_float(&self) -> bool {
        self.element.contains('f')
    }

    fn bits(&self) -> u32 {
        self.element.trim_start_matches(char::is_alphabetic).parse().unwrap_or(64)
    }

    fn is_buffer(&self) -> bool {
        !matches!(self.kind, Kind::Scalar | Kind::Vector)
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter) -> std::fmt::Result {
        let (element, rank) = (self.element, self.shape.len());
        let (sizes, unknown) = (joined(self.shape.iter().map(|size| format!("{size}x")), ""), "?x".repeat(rank));
        match self.kind {
            Kind::Scalar => write!(f, "{element}"),
            Kind::Vector => write!(f, "vector<{sizes}{element}>"),
            Kind::Buffer => write!(f, "memref<{sizes}{element}>"),
            Kind::DynamicBuffer => write!(f, "memref<{unknown}{element}>"),
            Kind::StridedBuffer => {
                write!(f, "memref<{unknown}{element}, strided<[{}], offset: ?>>", joined(vec!["?"; rank], ", "))
            }
        }
    }
}

#[derive(Default)]
struct Writer {
    dice: Dice,
    text: String,
    names: usize,
    scope: Vec<(String, Type)>,
    /// The parameters and results of `@f0` and so on.
    functions: Vec<[Vec<Type>; 2]>,
    /// How many regions lie between here and the function.
    depth: usize,
    /// Most values of a program have one element type, so that they meet.
    favourite: &'static str,
}

impl Writer {
    fn program(mut self) -> String {
        self.favourite = self.dice.word(NUMBERS);
        self.scratch_functions();
        for _ in 0..self.dice.below(3) {
            self.function();
        }
        self.line("func.func @main() {");
        self.statements(10);
        for (name, ty) in self.scope.clone().iter().rev().take(4) {
            self.print(name, ty);
        }
        self.text + "return\n}\n"
    }

    fn statements(&mut self, most: usize) {
        for _ in 0..=self.dice.below(most) {
            match self.dice.below(if self.depth < 2 { 15 } else { 10 }) {
                0 | 1 => {
                    let ty = self.number_type();
                    (0..=self.dice.below(4)).for_each(|_| self.arithmetic(&ty));
                }
                2 => self.vector_op(),
                3 => self.transfer(),
                4 => self.buffer_op(),
                5 => self.linalg_op(),
                6 => self.call(),
                7 => self.lane_op(),
                8 => self.view_op(),
                9 => self.contraction(),
                10 | 11 => self.hazard(),
                _ => self.control(),
            }
            if let Some((name, ty)) = self.scope.last().cloned().filter(|_| self.dice.below(3) == 1) {
                self.print(&name, &ty);
            }
        }
    }

    fn print(&mut self, name: &str, ty: &Type) {
        match ty.is_buffer() {
            true => self.print_buffer(name, ty),
            false => self.line(format!("vector.print {name} : {ty}")),
        }
    }

    fn line(&mut self, text: impl Display) {
        self.text += &format!("{text}\n");
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%x{}", self.names)
    }

    /// An op whose result only the caller will use.
    fn temporary(&mut self, op: impl Display) -> String {
        let name = self.name();
        self.line(format!("{name} = {op}"));
        name
    }

    fn define(&mut self, ty: &Type, op: impl Display) -> String {
        let name = self.temporary(op);
        self.scope.push((name.clone(), ty.clone()));
        name
    }

    /// Mostly one of the latest values of this type, and else a new one.
    fn value(&mut self, ty: &Type) -> String {
        let known = self.scope.iter().rev().filter(|(_, other)| other == ty).map(|(name, _)| name.clone());
        match known.take(4).collect::<Vec<_>>() {
            known if !known.is_empty() && self.dice.below(4) < 3 => self.dice.pick(&known),
            _ if ty.is_buffer() => self.new_buffer(ty),
            _ => self.constant(ty),
        }
    }

    fn values(&mut self, types: &[Type]) -> Vec<String> {
        types.iter().map(|ty| self.value(ty)).collect()
    }

    fn element(&mut self) -> &'static str {
        if self.dice.below(4) < 3 { self.favourite } else { self.dice.word(NUMBERS) }
    }

    fn number_type(&mut self) -> Type {
        let element = if self.dice.below(12) == 11 { "i1" } else { self.element() };
        if self.dice.below(3) < 2 { Type::scalar(element) } else { self.vector_type().of(element) }
    }

    fn any_types(&mut self, most: usize) -> Vec<Type> {
        let count = self.dice.below(most + 1);
        (0..count).map(|_| if self.dice.below(4) < 3 { self.number_type() } else { self.buffer_type() }).collect()
    }
}
