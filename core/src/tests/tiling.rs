//! Tiling a random `linalg.generic` must not change what it computes.

use super::mlir_programs::{joined, numbered_buffer, print_buffer};
use super::stepping::check_stepping;
use super::{load, seeded};
use crate::formats::parse_pipeline;
use crate::source::Language;
use crate::{interpret, limits, passes};
use proptest::prelude::*;

/// A subscript: a factor for each loop, a constant, and perhaps a modulus.
type Subscript = (Vec<i64>, i64, Option<i64>);

#[derive(Debug)]
pub(super) struct Case {
    extents: Vec<i64>,
    input: Vec<Subscript>,
    output: Vec<Subscript>,
    /// Whether the block's update of the output is a sum, or depends on the order of iterations.
    is_sum: bool,
    is_dynamic: bool,
}

fn subscripts(depth: usize) -> impl Strategy<Value = Vec<Subscript>> {
    let single = (0..depth).prop_map(move |only| ((0..depth).map(|iv| i64::from(iv == only)).collect(), 0, None));
    let linear = (prop::collection::vec(0..3_i64, depth), 0..3_i64, Just(None));
    let awkward = (prop::collection::vec(-1..2_i64, depth), Just(15), prop::option::of(2..4_i64));
    prop::collection::vec(prop_oneof![8 => single, 4 => linear, 1 => awkward], 0..3)
}

pub(super) fn case() -> impl Strategy<Value = Case> {
    (1..4_usize).prop_flat_map(|depth| {
        (prop::collection::vec(1..6_i64, depth), subscripts(depth), subscripts(depth), any::<bool>(), any::<bool>())
            .prop_map(|(extents, input, output, is_sum, is_dynamic)| Case {
                // Only where the sizes are dynamic is an op tiled although a loop runs no iteration.
                extents: extents.into_iter().map(|extent| if is_dynamic { extent % 5 } else { extent }).collect(),
                input,
                output,
                is_sum,
                is_dynamic,
            })
    })
}

pub(super) fn tiling_pass() -> impl Strategy<Value = String> {
    let order = (Just(vec![0, 1, 2]).prop_shuffle(), 0..4_usize).prop_map(|(order, kept)| order[..kept].to_vec());
    (prop::collection::vec(0..7_i64, 1..4), order).prop_map(|(sizes, order)| {
        format!("linalg-tile{{tile-sizes={} interchange={}}}", joined(sizes, ","), joined(order, ","))
    })
}

impl Case {
    pub(super) fn source(&self) -> String {
        let depth = self.extents.len();
        let all_loops: Vec<Subscript> =
            (0..depth).map(|only| ((0..depth).map(|d| i64::from(d == only)).collect(), 0, None)).collect();
        let operands = [&all_loops, &self.input, &self.output];
        let mut text = String::new();
        let (mut types, mut maps) = (Vec::new(), Vec::new());
        for (number, subscripts) in operands.into_iter().enumerate() {
            let shape: Vec<_> = subscripts.iter().map(|subscript| self.size_for(subscript)).collect();
            let (buffer, memref) = numbered_buffer(number, &shape, self.is_dynamic);
            text += &buffer;
            types.push((memref, shape));
            let ivs = joined((0..depth).map(|iv| format!("d{iv}")), ", ");
            maps.push(format!("affine_map<({ivs}) -> ({})>", joined(subscripts.iter().map(show), ", ")));
        }
        let old = if self.is_sum { "%old" } else { "%tripled" };
        let tripled =
            if self.is_sum { "" } else { "%three = arith.constant 3 : i64\n%tripled = arith.muli %old, %three : i64" };
        let (maps, kinds, last) = (joined(maps, ", "), joined(vec!["\"reduction\""; depth], ", "), depth - 1);
        let [(first, _), (second, _), (output, output_shape)] = &types[..] else { unreachable!() };
        let print = print_buffer(2, output_shape, output);
        format!(
            "func.func @main() {{\n{text}
             linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} ins(%m0, %m1 : {first}, {second}) outs(%m2 : {output}) {{
             ^bb0(%a: i64, %b: i64, %old: i64):
               %index = linalg.index {last} : index
               %turn = arith.index_cast %index : index to i64
               %product = arith.muli %a, %b : i64
               %term = arith.xori %product, %turn : i64
               {tripled}
               %new = arith.addi {old}, %term : i64
               linalg.yield %new : i64
             }}\n{print}return\n}}"
        )
    }

    fn size_for(&self, (factors, constant, modulus): &Subscript) -> i64 {
        let largest: i64 =
            factors.iter().zip(&self.extents).map(|(factor, extent)| factor.max(&0) * (extent - 1)).sum();
        modulus.unwrap_or((largest + constant + 1).max(0))
    }
}

fn show((factors, constant, modulus): &Subscript) -> String {
    let sum = format!(
        "{constant}{}",
        joined(factors.iter().enumerate().map(|(iv, factor)| format!(" + d{iv} * {factor}")), "")
    );
    modulus.map_or(sum.clone(), |modulus| format!("({sum}) mod {modulus}"))
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn tiling_and_then_lowering_or_vectorizing_keeps_the_result(
        case in case(),
        tilings in prop::collection::vec(tiling_pass(), 0..3),
        lowering in prop::sample::select(vec![
            "convert-linalg-to-loops",
            "convert-linalg-to-affine-loops,lower-affine",
            "linalg-vectorize{vector-size=2}",
            "linalg-vectorize{vector-size=3},lower-vector-transfers",
        ]),
    ) {
        let ir = load(&case.source(), Language::Mlir);
        let before = interpret::run(&ir, limits::PAGE_RUN_STEPS, None);
        prop_assert_eq!(before.trap, None);
        check_stepping(ir, &parse_pipeline(&format!("{},{lowering}", tilings.join(","))).unwrap(), &before.output);
    }

    #[test]
    fn a_sum_over_plain_subscripts_is_never_declined(case in case(), size in 1..7_i64) {
        let is_plain = |(factors, _, modulus): &Subscript| modulus.is_none() && factors.iter().all(|&factor| factor >= 0);
        prop_assume!(case.input.iter().chain(&case.output).all(is_plain));
        let mut ir = load(&Case { is_sum: true, ..case }.source(), Language::Mlir);
        let pass = passes::configure("linalg-tile", &[("tile-sizes".into(), format!("{size},2,3"))]).unwrap();
        prop_assert_eq!(pass.run(&mut ir, None), Ok(Vec::new()));
        let is_dead = |&op: &crate::ir::Op| ir.results(op).iter().any(|&result| !ir.is_used(result));
        prop_assert!(!ir.all_ops().iter().any(is_dead), "tiling left a dead op behind");
    }
}
