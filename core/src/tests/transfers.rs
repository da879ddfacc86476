//! Random transfers, against a model that looks at one lane at a time.

use super::mlir_programs::joined;
use super::stepping::check_stepping;
use super::{load, seeded};
use crate::formats::parse_pipeline;
use crate::interpret::{self, for_each_index};
use crate::limits;
use crate::source::Language;
use proptest::prelude::*;

const PADDING: i64 = -1;

/// One dimension of a buffer, and what a transfer does along it.
#[derive(Clone, Debug)]
struct Dimension {
    extent: i64,
    start: i64,
    lanes: i64,
    unmasked: i64,
}

/// The buffer's dimensions; and for each of the vector's, the one that it runs along or `None` for a broadcast.
fn transfer() -> impl Strategy<Value = (Vec<Dimension>, Vec<Option<usize>>)> {
    let dimension = (1..4_i64, -1..3_i64, 1..4_i64, 1..4_i64);
    let dimension = dimension.prop_map(|(extent, start, lanes, unmasked)| Dimension { extent, start, lanes, unmasked });
    (prop::collection::vec(dimension, 1..4), any::<bool>()).prop_flat_map(|(dims, broadcasts)| {
        let axes: Vec<_> = (0..dims.len()).map(Some).chain(broadcasts.then_some(None)).collect();
        (Just(dims), Just(axes).prop_shuffle())
    })
}

fn vector_shape(dims: &[Dimension], axes: &[Option<usize>]) -> Vec<i64> {
    axes.iter().map(|axis| axis.map_or(2, |dim| dims[dim].lanes)).collect()
}

/// Numbers each cell, reads, and prints the lanes. Without a broadcast, it then overwrites them and prints the cells.
fn program(dims: &[Dimension], axes: &[Option<usize>]) -> String {
    let each = |show: &dyn Fn(usize, &Dimension) -> String, between| {
        joined(dims.iter().enumerate().map(|(dim, it)| show(dim, it)), between)
    };
    let (shape, cells) = (vector_shape(dims, axes), dims.iter().map(|dim| dim.extent).product::<i64>());
    let (extents, lanes) = (each(&|_, dim| dim.extent.to_string(), "x"), shape.iter().product::<i64>());
    let (buffer, vector) = (format!("memref<{extents}xi32>"), format!("vector<{}xi32>", joined(shape, "x")));
    let results = joined(axes.iter().map(|axis| axis.map_or("0".into(), |dim| format!("d{dim}"))), ", ");
    let map = format!("{{permutation_map = affine_map<({}) -> ({results})>}}", each(&|dim, _| format!("d{dim}"), ", "));
    let constants = joined((-1..4).map(|n| format!("%c{n} = arith.constant {n} : index")), "\n");
    let (start, sizes) =
        (each(&|_, dim| format!("%c{}", dim.start), ", "), each(&|_, dim| format!("%c{}", dim.unmasked), ", "));
    let (mask_shape, numbers) = (each(&|_, dim| dim.lanes.to_string(), "x"), joined(0..cells, ", "));
    let write = format!(
        "%minus = arith.constant dense<{PADDING}> : {vector}
        vector.transfer_write %minus, %m[{start}], %mask {map} : {vector}, {buffer}"
    );
    let write = if axes.contains(&None) { "" } else { &write };
    format!(
        "module {{ func.func @main() {{
        {constants}
        %m = memref.alloca() : {buffer}
        %whole = vector.type_cast %m : {buffer} to memref<vector<{extents}xi32>>
        %numbers = arith.constant dense<[{numbers}]> : vector<{cells}xi32>
        %shaped = vector.shape_cast %numbers : vector<{cells}xi32> to vector<{extents}xi32>
        memref.store %shaped, %whole[] : memref<vector<{extents}xi32>>
        %padding = arith.constant {PADDING} : i32
        %mask = vector.create_mask {sizes} : vector<{mask_shape}xi1>
        %read = vector.transfer_read %m[{start}], %padding, %mask {map} : {buffer}, {vector}
        %lanes = vector.shape_cast %read : {vector} to vector<{lanes}xi32>
        vector.print %lanes : vector<{lanes}xi32>
        {write}
        %after = memref.load %whole[] : memref<vector<{extents}xi32>>
        %cells = vector.shape_cast %after : vector<{extents}xi32> to vector<{cells}xi32>
        vector.print %cells : vector<{cells}xi32>
        return
        }} }}"
    )
}

fn expected_output(dims: &[Dimension], axes: &[Option<usize>]) -> String {
    let (mut lanes, mut cells) = (Vec::new(), Vec::from_iter(0..dims.iter().map(|dim| dim.extent).product()));
    let visit = |lane: &[i64]| {
        let cell = dims.iter().enumerate().try_fold(0, |cell, (number, dim)| {
            let steps = lane[axes.iter().position(|&axis| axis == Some(number))?];
            let index = dim.start + steps;
            (steps < dim.unmasked && (0..dim.extent).contains(&index)).then_some(cell * dim.extent + index)
        });
        lanes.push(cell.unwrap_or(PADDING));
        if let Some(cell) = cell.filter(|_| !axes.contains(&None)) {
            cells[cell as usize] = PADDING;
        }
        Ok::<_, ()>(())
    };
    for_each_index(&vector_shape(dims, axes), visit).unwrap();
    format!("( {} )\n( {} )\n", joined(lanes, ", "), joined(cells, ", "))
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn each_lane_meets_its_cell_or_the_padding((dims, axes) in transfer()) {
        let (ir, expected) = (load(&program(&dims, &axes), Language::Mlir), expected_output(&dims, &axes));
        let run = interpret::run(&ir, limits::PAGE_RUN_STEPS, None);
        prop_assert_eq!((&run.output, run.trap), (&expected, None));
        check_stepping(ir, &parse_pipeline("canonicalize").unwrap(), &expected);
    }
}
