//! What a value holds, in a few characters: `3`, `[[1, 2], [3, 4]]`, `8x8 [[0, 1, 2, …`.

use crate::dialects::llvm;
use crate::interpret::{Array, Datum, Held, next_index};
use crate::ir::{Ir, Scalar, Type, format_shape};
use crate::views::contents::cell_of_type;

/// No element starts beyond this length.
const ROOM: usize = 28;

pub(super) fn format(ir: &Ir, ty: Type, held: Held) -> String {
    let mut brief = Brief { ir, text: String::new() };
    let (is_whole, shape) = match held {
        Held::Remnant(array) => (brief.array(ty, array), Some(&array.shape)),
        Held::Whole(datum @ Datum::Array(array)) => (brief.datum(ty, datum), Some(&array.shape)),
        Held::Whole(datum @ Datum::MemRef(view)) => (brief.datum(ty, datum), Some(&view.shape)),
        Held::Whole(datum) => (brief.datum(ty, datum), None),
    };
    match shape.filter(|shape| !shape.is_empty()) {
        _ if is_whole.is_some() => brief.text,
        Some(shape) => format!("{} {}…", format_shape(shape), brief.text),
        None => brief.text + "…",
    }
}

/// Each method returns `None` once it has run out of room.
struct Brief<'a> {
    ir: &'a Ir,
    text: String,
}

impl Brief<'_> {
    fn datum(&mut self, ty: Type, datum: &Datum) -> Option<()> {
        match datum {
            Datum::Scalar(scalar) => self.word(&cell_of_type(self.ir, ty, *scalar)),
            Datum::Array(array) => self.array(ty, array),
            Datum::MemRef(view) if view.check_alive().is_err() => self.word("freed"),
            Datum::MemRef(view) => {
                let scalars = view.of_scalars();
                let elements = view.buffer.elements.borrow();
                let element = |index: &[i64]| elements.get(usize::try_from(scalars.position(index)).ok()?).copied();
                self.elements(ty, &scalars.shape, &|index| element(index).or(Some(Scalar::Undefined)))
            }
            Datum::Struct(members) => {
                self.word("{")?;
                for (index, member) in (0..).zip(members.iter()) {
                    self.text += if index > 0 { ", " } else { "" };
                    self.datum(llvm::member_type(self.ir, ty, &[index]).unwrap_or(ty), member)?;
                }
                self.text.push('}');
                Some(())
            }
        }
    }

    fn array(&mut self, ty: Type, array: &Array) -> Option<()> {
        self.elements(ty, &array.shape, &|index| array.elements.get(array.position(index)).copied())
    }

    fn elements(&mut self, ty: Type, shape: &[i64], element: &dyn Fn(&[i64]) -> Option<Scalar>) -> Option<()> {
        if shape.contains(&0) {
            return self.word("[]");
        }
        let mut index = vec![0; shape.len()];
        let mut rows_begun = shape.len();
        loop {
            self.word(&("[".repeat(rows_begun) + &cell_of_type(self.ir, ty, element(&index)?)))?;
            let has_more = next_index(&mut index, shape);
            rows_begun = index.iter().rev().take_while(|&&subscript| subscript == 0).count();
            self.text += &"]".repeat(rows_begun);
            if !has_more {
                return Some(());
            }
            self.text += ", ";
        }
    }

    fn word(&mut self, word: &str) -> Option<()> {
        (self.text.len() <= ROOM).then(|| self.text += word)
    }
}
