//! Lowering a random transfer, in either way, must not change what it reads or writes.

use super::mlir_programs::{joined, numbered_buffer, print_buffer};
use super::stepping::check_stepping;
use super::{load, seeded};
use crate::dialects::vector;
use crate::formats::parse_pipeline;
use crate::source::Language;
use crate::{interpret, limits, passes};
use proptest::prelude::*;

#[derive(Debug)]
pub struct Case {
    /// Each dimension's size, and the transfer's start in it.
    buffer: Vec<(i64, i64)>,
    /// Each axis's size, and the dimension that it runs along unless it is a broadcast.
    axes: Vec<(i64, Option<usize>)>,
    is_read: bool,
    /// The bits that a mask is drawn from.
    mask: Option<u64>,
    is_dynamic: bool,
    promises_bounds: bool,
}

pub fn case() -> impl Strategy<Value = Case> {
    let dims = Just(vec![0, 1, 2]).prop_shuffle();
    let axes = prop::collection::vec((1..5_i64, prop::bool::weighted(0.8)), 0..4);
    (prop::collection::vec((1..5_i64, -2..4_i64), 0..4), dims, axes, any::<(bool, Option<u64>, bool, bool)>()).prop_map(
        |(buffer, mut dims, axes, (is_read, mask, is_dynamic, promises_bounds))| {
            dims.retain(|&dim| dim < buffer.len());
            let axes = axes.into_iter().map(|(size, runs)| (size, runs.then(|| dims.pop()).flatten()));
            let axes: Vec<_> = axes.filter(|(_, along)| is_read || along.is_some()).collect();
            // Only a dimension that an axis runs along may be left.
            let is_run_along = |dim| axes.iter().any(|&(_, along)| along == Some(dim));
            let start = |(dim, (size, start)): (usize, (i64, i64))| {
                (size, if is_run_along(dim) { start } else { start.rem_euclid(size) })
            };
            Case {
                buffer: buffer.into_iter().enumerate().map(start).collect(),
                axes,
                is_read,
                mask,
                is_dynamic,
                promises_bounds,
            }
        },
    )
}

/// A constant of this shape, whose lanes are written in turn.
fn constant(name: &str, shape: &[i64], element: &str, lane: impl Fn(i64) -> String) -> String {
    let count: i64 = shape.iter().product();
    let lanes = joined((0..count).map(lane), ", ");
    let ty = format!("vector<{}{element}>", joined(shape.iter().map(|size| format!("{size}x")), ""));
    match shape {
        [] => format!("%{name} = arith.constant dense<{lanes}> : {ty}\n"),
        _ => format!(
            "%flat_{name} = arith.constant dense<[{lanes}]> : vector<{count}x{element}>
             %{name} = vector.shape_cast %flat_{name} : vector<{count}x{element}> to {ty}\n"
        ),
    }
}

impl Case {
    pub fn source(&self) -> String {
        let (shape, lanes): (Vec<_>, Vec<_>) =
            (self.buffer.iter().map(|dim| dim.0).collect(), self.axes.iter().map(|axis| axis.0).collect());
        let (mut text, memref) = numbered_buffer(0, &shape, self.is_dynamic);
        text += &joined(
            self.buffer
                .iter()
                .enumerate()
                .map(|(dim, (_, start))| format!("%s{dim} = arith.constant {start} : index\n")),
            "",
        );
        let mut running: Vec<_> = self.axes.iter().filter_map(|&(size, along)| Some((along?, size))).collect();
        running.sort();
        let mask = self.mask.filter(|_| !running.is_empty()).map_or("", |bits| {
            let shape: Vec<_> = running.iter().map(|axis| axis.1).collect();
            text += &constant("mask", &shape, "i1", |lane| (bits >> lane & 1 == 1).to_string());
            ", %mask"
        });
        let stays_inside = |&(size, along): &(i64, Option<usize>)| {
            along
                .map(|dim| self.buffer[dim])
                .is_none_or(|(extent, start)| self.promises_bounds && start >= 0 && start + size <= extent)
        };
        let attrs = format!(
            "{{in_bounds = [{}], permutation_map = affine_map<({}) -> ({})>}}",
            joined(self.axes.iter().map(stays_inside), ", "),
            joined((0..shape.len()).map(|dim| format!("d{dim}")), ", "),
            joined(self.axes.iter().map(|(_, along)| along.map_or("0".into(), |dim| format!("d{dim}"))), ", "),
        );
        let (start, vector) = (
            joined((0..shape.len()).map(|dim| format!("%s{dim}")), ", "),
            format!("vector<{}i64>", joined(lanes.iter().map(|size| format!("{size}x")), "")),
        );
        text += &if self.is_read {
            format!(
                "%padding = arith.constant -7 : i64
                 %read = vector.transfer_read %m0[{start}], %padding{mask} {attrs} : {memref}, {vector}
                 vector.print %read : {vector}\n"
            )
        } else {
            let written = constant("written", &lanes, "i64", |lane| (1000 + lane).to_string());
            format!(
                "{written}vector.transfer_write %written, %m0[{start}]{mask} {attrs} : {vector}, {memref}\n{}",
                print_buffer(0, &shape, &memref)
            )
        };
        format!("func.func @main() {{\n{text}return\n}}")
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn both_lowerings_keep_the_result(case in case()) {
        let ir = load(&case.source(), Language::Mlir);
        let before = interpret::run(&ir, limits::PAGE_RUN_STEPS, None);
        prop_assert_eq!(before.trap, None);
        for (name, most_axes) in [("lower-vector-transfers", None), ("convert-vector-to-scf", Some(1))] {
            check_stepping(ir.clone(), &parse_pipeline(name).unwrap(), &before.output);
            let mut lowered = ir.clone();
            passes::configure(name, &[]).unwrap().run(&mut lowered, None).unwrap();
            let transfers = lowered.all_ops().into_iter().filter(|&op| lowered.is(op, &vector::TRANSFER_READ) || lowered.is(op, &vector::TRANSFER_WRITE));
            prop_assert!(transfers.map(|op| vector::Transfer::of(&lowered, op).axes.len()).max() <= most_axes);
        }
    }
}
