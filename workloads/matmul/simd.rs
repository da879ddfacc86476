//! `payload.mlir` under `schedule.mlir`, in Rust with SIMD intrinsics. `cargo xtask bench --wasm` compiles it for WebAssembly.

use std::arch::wasm32::{f32x4, f32x4_add, f32x4_extract_lane, f32x4_mul, f32x4_splat, v128};
use std::array;

const SIZE: usize = 256;
const TILE_ROWS: usize = 4;
const TILE_COLUMNS: usize = 8;
const LANES: usize = 4;

type Matrix = [[f32; SIZE]; SIZE];

#[link(wasm_import_module = "toyground")]
unsafe extern "C" {
    safe fn print_general(number: f64);
}

#[unsafe(export_name = "main")]
pub extern "C" fn run() {
    let mut input = zeros();
    for (row, elements) in input.iter_mut().enumerate() {
        for (column, element) in elements.iter_mut().enumerate() {
            *element = (((row * 7 + column * 2) % 13) as i32 - 5) as f32;
        }
    }
    let mut square = zeros();
    multiply(&input, &input, &mut square);
    print_general(square.as_flattened().iter().sum::<f32>().into());
}

fn zeros() -> Box<Matrix> {
    vec![[0.0; SIZE]; SIZE].try_into().expect("it has SIZE rows")
}

fn multiply(left: &Matrix, right: &Matrix, result: &mut Matrix) {
    for (left, result) in left.as_chunks::<TILE_ROWS>().0.iter().zip(result.as_chunks_mut::<TILE_ROWS>().0) {
        for part in 0..SIZE / TILE_COLUMNS {
            let mut tile = result.each_ref().map(|row| load(row, part));
            for k in 0..SIZE {
                let factors = load(&right[k], part);
                for (sums, left) in tile.iter_mut().zip(left) {
                    let factor = f32x4_splat(left[k]);
                    *sums = array::from_fn(|at| f32x4_add(sums[at], f32x4_mul(factor, factors[at])));
                }
            }
            result.iter_mut().zip(tile).for_each(|(row, sums)| store(row, part, sums));
        }
    }
}

/// LLVM makes one `v128.load` of four neighbouring lanes, and likewise a store.
fn load(row: &[f32; SIZE], part: usize) -> [v128; TILE_COLUMNS / LANES] {
    let lanes = row[part * TILE_COLUMNS..][..TILE_COLUMNS].as_chunks::<LANES>().0;
    array::from_fn(|at| f32x4(lanes[at][0], lanes[at][1], lanes[at][2], lanes[at][3]))
}

fn store(row: &mut [f32; SIZE], part: usize, vectors: [v128; TILE_COLUMNS / LANES]) {
    let lanes = row[part * TILE_COLUMNS..][..TILE_COLUMNS].as_chunks_mut::<LANES>().0;
    for (lanes, vector) in lanes.iter_mut().zip(vectors) {
        *lanes = [
            f32x4_extract_lane::<0>(vector),
            f32x4_extract_lane::<1>(vector),
            f32x4_extract_lane::<2>(vector),
            f32x4_extract_lane::<3>(vector),
        ];
    }
}
