//! Vector kernels as schedules leave them: they give the interpreter's bits, and are SIMD throughout.

use super::assert_runs_alike;
use super::fidelity::count;
use crate::source::Language;
use crate::tests::load;
use crate::tests::mlir_programs::joined;

const FLOAT_TYPES: [&str; 2] = ["f32", "f64"];

/// Reads `%a`, `%b` and so on from buffers of these shapes, computes `%r`, and writes that to a buffer. The buffers have
/// the dynamic strides that bufferization gives. The result is printed as bits, which show any other rounding.
fn kernel(float: &str, inputs: &[&str], output: &str, body: &str) -> String {
    let bits = float.replace('f', "i");
    let mut chance = fastrand::Rng::with_seed(1);
    let mut main = String::new();
    let mut reads = String::new();
    let mut parameters = Vec::new();
    for (shape, name) in inputs.iter().zip('a'..).chain([(&output, 'o')]) {
        let sizes: Vec<usize> = shape.split('x').map(|size| size.parse().unwrap()).collect();
        let each = |word: &str| vec![word; sizes.len()].join(", ");
        let lanes = sizes.iter().product();
        let numbers = joined((0..lanes).map(|_| format!("{:.9}", chance.f64() * 8.0 - 4.0)), ", ");
        let vector = format!("vector<{shape}x{float}>");
        let buffer = format!("memref<{shape}x{float}>");
        let open = format!("memref<{shape}x{float}, strided<[{}], offset: ?>>", each("?"));
        let corner = format!("[{}]", each("%zero"));
        let promise = format!("{{in_bounds = [{}]}}", each("true"));
        main += &format!(
            "%{name}_flat = arith.constant dense<[{numbers}]> : vector<{lanes}x{float}>
             %{name}_lanes = vector.shape_cast %{name}_flat : vector<{lanes}x{float}> to {vector}
             %{name}_buffer = memref.alloc() : {buffer}
             vector.transfer_write %{name}_lanes, %{name}_buffer{corner} {promise} : {vector}, {buffer}
             %{name}_in = memref.cast %{name}_buffer : {buffer} to {open}\n"
        );
        if name == 'o' {
            reads += &format!("{body}\nvector.transfer_write %r, %o_in{corner} {promise} : {vector}, {open}\n");
        }
        reads += &format!("%{name} = vector.transfer_read %{name}_in{corner}, %pad {promise} : {open}, {vector}\n");
        parameters.push((format!("%{name}_in"), open));
    }
    format!(
        "func.func private @kernel({}) -> vector<{output}x{float}> {{
           %zero = arith.constant 0 : index\n%pad = ub.poison : {float}
           {reads}return %o : vector<{output}x{float}>
         }}
         func.func @main() {{
           %zero = arith.constant 0 : index
           {main}%r = call @kernel({}) : ({}) -> vector<{output}x{float}>
           %bits = arith.bitcast %r : vector<{output}x{float}> to vector<{output}x{bits}>
           vector.print %bits : vector<{output}x{bits}>
           return
         }}",
        joined(parameters.iter().map(|(name, ty)| format!("{name}: {ty}")), ", "),
        joined(parameters.iter().map(|(name, _)| name.clone()), ", "),
        joined(parameters.iter().map(|(_, ty)| ty.clone()), ", "),
    )
}

/// `maps` has the loops, of `i`, `j` and `k`, that index each factor and the accumulator.
fn contraction(float: &str, sizes: [usize; 3], maps: [&str; 3]) -> String {
    let size_of = |dim: char| sizes["ijk".find(dim).unwrap()].to_string();
    let [a, b, c] = maps.map(|map| joined(map.chars().map(size_of), "x"));
    let maps = maps.map(|map| format!("affine_map<(i, j, k) -> ({})>", joined(map.chars().map(String::from), ", ")));
    let body = format!(
        r#"%r = vector.contract {{indexing_maps = [{}], iterator_types = ["parallel", "parallel", "reduction"]}}
           %a, %b, %c : vector<{a}x{float}>, vector<{b}x{float}> into vector<{c}x{float}>"#,
        maps.join(", ")
    );
    kernel(float, &[&a, &b, &c], &c, &body)
}

fn assert_alike(source: &str) {
    assert_runs_alike(&load(source, Language::Mlir));
}

fn occurrences(source: &str, instruction: &str) -> usize {
    count(source, Language::Mlir, "", instruction)
}

#[test]
fn contractions_round_as_in_the_interpreter() {
    for float in FLOAT_TYPES {
        for sizes in [[4, 8, 1], [8, 8, 1], [4, 16, 4], [3, 6, 5]] {
            for maps in [["ik", "kj", "ij"], ["ki", "kj", "ij"], ["ik", "jk", "ij"], ["ki", "jk", "ji"]] {
                assert_alike(&contraction(float, sizes, maps));
            }
        }
    }
}

#[test]
fn a_register_tile_is_whole_loads_products_and_sums() {
    // Four of the left factors fill a `v128`, and the other two are loaded alone.
    let source = contraction("f32", [6, 8, 1], ["ik", "kj", "ij"]);
    let instructions =
        ["v128.load32_splat", "f32x4.mul", "f32x4.add", "f32.load", "f32.mul", "replace_lane", "shuffle"];
    assert_eq!(instructions.map(|instruction| occurrences(&source, instruction)), [2, 12, 12, 0, 0, 0, 4]);
}

#[test]
fn outer_products_round_as_in_the_interpreter() {
    for float in FLOAT_TYPES {
        for operands in ["%a, %b", "%a, %b, %c"] {
            let body = format!("%r = vector.outerproduct {operands} : vector<4x{float}>, vector<10x{float}>");
            assert_alike(&kernel(float, &["4", "10", "4x10"], "4x10", &body));
        }
    }
}

#[test]
fn reductions_along_any_dimension_are_simd() {
    let cases = [("4x8x1", "2", "4x8"), ("4x8x4", "2", "4x8"), ("4x8x4", "1", "4x4"), ("4x8x4", "0, 2", "8")];
    for (shape, dims, result) in cases {
        let body = format!(
            "%squares = arith.mulf %a, %a : vector<{shape}xf32>
             %r = vector.multi_reduction <add>, %squares, %b [{dims}] : vector<{shape}xf32> to vector<{result}xf32>"
        );
        let source = kernel("f32", &[shape, result], result, &body);
        assert_alike(&source);
        assert_eq!(["f32.add", "f32.mul", "replace_lane"].map(|it| occurrences(&source, it)), [0; 3], "in:\n{source}");
    }
}

#[test]
fn transposes_and_broadcasts_move_the_right_lanes() {
    let sizes = ["4", "5", "8"];
    for float in FLOAT_TYPES {
        for order in [[0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
            let result = order.map(|dim| sizes[dim]).join("x");
            let body = format!(
                "%rows = vector.broadcast %b : vector<5x1x{float}> to vector<4x5x8x{float}>
                 %sum = arith.addf %a, %rows : vector<4x5x8x{float}>
                 %r = vector.transpose %sum, {order:?} : vector<4x5x8x{float}> to vector<{result}x{float}>"
            );
            assert_alike(&kernel(float, &["4x5x8", "5x1"], &result, &body));
        }
    }
}

#[test]
fn a_transpose_of_four_by_four_is_eight_shuffles() {
    let source =
        kernel("f32", &["4x4"], "4x4", "%r = vector.transpose %a, [1, 0] : vector<4x4xf32> to vector<4x4xf32>");
    assert_eq!(["shuffle", "replace_lane"].map(|instruction| occurrences(&source, instruction)), [8, 0]);
}

#[test]
fn a_bias_and_a_relu_are_simd() {
    let body = "%bias = vector.broadcast %b : vector<8xf32> to vector<4x8xf32>
        %sum = arith.addf %a, %bias : vector<4x8xf32>
        %floor = arith.constant dense<0.0> : vector<4x8xf32>
        %r = arith.maximumf %sum, %floor : vector<4x8xf32>";
    let source = kernel("f32", &["4x8", "8"], "4x8", body);
    assert_alike(&source);
    assert_eq!(["f32x4.pmax", "f32.load"].map(|instruction| occurrences(&source, instruction)), [8, 0]);
}

#[test]
fn a_clamp_to_a_constant_keeps_nans_and_the_order_of_zeros() {
    for (float, nan) in [("f32", "0x7FC00000"), ("f64", "0x7FF8000000000000")] {
        let ty = format!("vector<8x{float}>");
        let mut body = String::new();
        for (at, limit) in ["0.0", "-0.0", "6.0", "-1.5", nan].iter().enumerate() {
            body += &format!("%limit{at} = arith.constant dense<{limit}> : {ty}\n");
            for op in ["maximumf", "minimumf"] {
                body += &format!(
                    "%{op}{at} = arith.{op} %x, %limit{at} : {ty}\nvector.print %{op}{at} : {ty}
                     %swapped_{op}{at} = arith.{op} %limit{at}, %x : {ty}\nvector.print %swapped_{op}{at} : {ty}\n"
                );
            }
        }
        assert_alike(&format!(
            "func.func @main() {{
               %x = arith.constant dense<[0.0, -0.0, {nan}, 6.0, 7.0, -1.5, -2.0, 1.0e-40]> : {ty}
               {body}return
             }}"
        ));
    }
}

#[test]
fn a_load_is_not_put_off_past_a_store() {
    let body = "vector.transfer_write %b, %a_in[%zero] : vector<8xf32>, memref<8xf32, strided<[?], offset: ?>>
        %r = arith.subf %a, %b : vector<8xf32>";
    assert_alike(&kernel("f32", &["8", "8"], "8", body));
}
