//! A print of a vector becomes loops that print one lane at a time.

use super::write_if;
use crate::dialects::mixed::IndexConstants;
use crate::dialects::{arith, scf, vector};
use crate::interpret::IntPredicate;
use crate::ir::{InsertionPoint, List, Mixed, element_count};
use crate::rewrite::{Pattern, Term};

pub(super) static PRINT_LANES: Pattern = Pattern::new(
    "PrintLanes",
    "Turns the print of a vector into a loop for each dimension, around the print of a lane.",
    |rw, op| {
        let vector = rw
            .operands(op)
            .first()
            .copied()
            .filter(|&value| rw.is_vector(rw.ty(value)))
            .ok_or("it prints no vector")?;
        let shape = List::from_slice(rw.shape(rw.ty(vector)).filter(|shape| !shape.is_empty()).unwrap_or(&[1]));
        // LLVM can pick a lane at run time only from a vector of rank 1.
        let flat = vector::reshaped(rw, vector, &[element_count(&shape).unwrap_or(1)]);
        let mut constants = IndexConstants::default();
        let [zero, one] = [0, 1].map(|number| constants.value(rw, Mixed::Static(number)));
        let sizes: List<_> = shape.iter().map(|&size| constants.value(rw, Mixed::Static(size))).collect();
        let mut position = None;
        for size in sizes {
            vector::print_with(rw, None, "open");
            let (iv, body) = scf::build_for(rw, zero, size, one);
            vector::print_with(rw, None, "close");
            rw.set_insertion_point(body);
            let is_later = arith::compare_integers(rw, IntPredicate::Ne, iv, zero);
            write_if(rw, Some(is_later), |rw| vector::print_with(rw, None, "comma"));
            let start = position.map(|outer| arith::apply(rw, &arith::MULI, &[outer, size]));
            position = Some(start.map_or(iv, |start| arith::apply(rw, &arith::ADDI, &[start, iv])));
        }
        let lane = vector::lane_at(rw, flat, position.unwrap_or(zero));
        vector::print_with(rw, Some(lane), "no_punctuation");
        rw.set_insertion_point(InsertionPoint::Before(op));
        vector::print_with(rw, None, vector::punctuation(rw, op).0);
        rw.explain(
            "A nest of {} now prints {} lane by lane, with its brackets and commas.",
            &[Term::Count(shape.len(), "loop"), vector.into()],
        );
        rw.erase_op(op);
        Ok(())
    },
);
