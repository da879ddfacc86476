//! The ops that are a small loop nest over vectors: at each point they multiply their inputs' lanes, and combine the
//! product with a lane of the accumulator.

use super::arithmetic::{KIND, combiner, kind_name, verify_kind};
use super::{SCALAR_OR_VECTOR, VECTOR, shape};
use crate::diagnostic::Diagnostic;
use crate::dialects::iterators;
use crate::interpret::{Array, Datum, Machine, ScalarOp, Semantics, Trap, for_each_index};
use crate::ir::affine::{AffineExpr, AffineMap};
use crate::ir::signature::{AttrSpec, Constraint, INTEGERS, defaulted, one, optional, required};
use crate::ir::{Context, Ir, List, NewOp, Op, OpDef, Scalar, Traits, Type, Value, element_count};
use crate::limits;
use crate::rewrite::Rewriter;
use crate::text::Operand;
use crate::text::{Parser, Syntax};

const DEFAULT_KIND: AttrSpec = defaulted("kind", KIND, "#vector.kind<add>");

const CONTRACTION: OpDef = OpDef {
    results: &[one("result", SCALAR_OR_VECTOR)],
    traits: Traits::SPECULATABLE,
    semantics: Semantics::Compute(run),
    ..OpDef::DEFAULT
};

pub(crate) static CONTRACT: OpDef = OpDef {
    name: "vector.contract",
    summary: "Adds products of two vectors' lanes to an accumulator, as its maps say. A matrix product is one of these.",
    example: "%dot = vector.contract {\n  \
              indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],\n  \
              iterator_types = [\"reduction\"]\n} %v, %v, %x : vector<4xf64>, vector<4xf64> into f64",
    operands: &[one("first factor", VECTOR), one("second factor", VECTOR), one("accumulator", SCALAR_OR_VECTOR)],
    attrs: &[
        required("indexing_maps", iterators::MAPS),
        required(
            "iterator_types",
            Constraint::new(iterators::WANTED, |cx, attr| iterators::read(cx, "vector", attr).is_some()),
        ),
        DEFAULT_KIND,
    ],
    syntax: Syntax::Custom {
        parse: |p, new| {
            iterators::parse_leading(p, new, "vector")?;
            p.format(new, CONTRACT_FORMAT)
        },
        print: |p, op| {
            let ir = p.ir;
            p.format(op, " ", &[])
                .text("{indexing_maps = ")
                .attr(ir.required(op, "indexing_maps", |_, maps| Some(maps)));
            iterators::print(p.text(", "), &reduced_loops(ir, op))
                .text(", kind = #vector.kind<")
                .text(kind_name(ir, op));
            p.text(">}").format(op, CONTRACT_FORMAT, &["indexing_maps", "iterator_types", "kind"]);
        },
    },
    verify: Some(verify_contract),
    ..CONTRACTION
};

const CONTRACT_FORMAT: &str = " {0}, {1}, {2}{attrs} : {type 0}, {type 1} into {result}";

pub(crate) static OUTER_PRODUCT: OpDef = OpDef {
    name: "vector.outerproduct",
    summary: "Each lane of one vector times each of another, or times one number. With an accumulator, each product \
              is added to a lane of that, and rounded once.",
    example: "%table = vector.outerproduct %v, %v : vector<4xf64>, vector<4xf64>",
    operands: &[one("first factor", VECTOR), one("second factor", SCALAR_OR_VECTOR), optional("accumulator", VECTOR)],
    attrs: &[DEFAULT_KIND],
    syntax: Syntax::Custom {
        parse: |p, new| {
            let start = p.here();
            let operands = p.separated(Parser::operand)?;
            p.attrs(new)?;
            p.expect(":")?;
            p.types_of(operands.get(..2).ok_or_else(|| Diagnostic::error(start, "expected two factors"))?)?;
            new.operands = Operand::values(&operands);
            new.results.push(outer_type(p.cx, &p.ir.types(&new.operands)));
            Ok(())
        },
        // MLIR prints the attributes only beside an accumulator, and then all of them.
        print: |p, op| {
            let ir = p.ir;
            p.text(" ").values(ir.operands(op));
            if !ir.segment(op, 2).is_empty() {
                let mut attrs: Vec<_> =
                    ir.attrs(op).iter().copied().filter(|&(name, _)| ir.text(name) != "kind").collect();
                attrs.push((ir.name("kind"), ir.keyword_attr("vector.kind", kind_name(ir, op))));
                p.text(" ").attr(ir.dictionary_attr(attrs));
            }
            p.format(op, " : {type 0}, {type 1}", &[]);
        },
    },
    verify: Some(|ir, op| {
        let types = ir.types(ir.operands(op));
        let is_second_fit = ir.is_scalar(types[1]) || ir.rank(types[1]) == 1;
        if ir.rank(types[0]) != 1 || !is_second_fit || ir.element(types[0]) != ir.element(types[1]) {
            return Err("needs a vector of one dimension, and another or a number, of one element type".into());
        }
        let wanted = outer_type(ir, &types);
        if ir.result_type(op) != wanted || types.get(2).is_some_and(|&accumulator| accumulator != wanted) {
            return Err(format!("needs its accumulator and its result to be `{}`", ir.format_type(wanted)));
        }
        if element_count(shape(ir, wanted)).is_none_or(|lanes| lanes > limits::TENSOR_ELEMENTS) {
            return Err(format!("makes a vector past the limit of {} elements", limits::TENSOR_ELEMENTS));
        }
        verify_kind(ir, op)
    }),
    ..CONTRACTION
};

fn outer_type(cx: &Context, operands: &[Type]) -> Type {
    cx.vector_type(&[shape(cx, operands[0]), shape(cx, operands[1])].concat(), cx.element(operands[0]))
}

const REDUCED_DIMS: &str = "reduction_dims";
const MULTI_REDUCTION_FORMAT: &str = ", {0}, {1}{attrs} [{list reduction_dims}] : {type 0} to {result}";

pub(crate) static MULTI_REDUCTION: OpDef = OpDef {
    name: "vector.multi_reduction",
    summary: "Combines a vector's lanes along the listed dimensions, starting from an accumulator that has the others.",
    example: "%columns = vector.multi_reduction <add>, %grid, %v [0] : vector<2x4xf64> to vector<4xf64>",
    operands: &[one("source", VECTOR), one("accumulator", SCALAR_OR_VECTOR)],
    attrs: &[required("kind", KIND), required(REDUCED_DIMS, INTEGERS)],
    syntax: Syntax::Custom {
        parse: |p, new| {
            p.eat("#vector.kind");
            new.attrs.push(("kind", p.dialect_attr("vector.kind")?));
            p.format(new, MULTI_REDUCTION_FORMAT)
        },
        print: |p, op| {
            let kind = kind_name(p.ir, op);
            p.text(" <").text(kind).text(">").format(op, MULTI_REDUCTION_FORMAT, &["kind"]);
        },
    },
    verify: Some(|ir, op| {
        let source = ir.operand_type(op, 0);
        if ir.integers(op, REDUCED_DIMS).iter().any(|dim| !(0..ir.rank(source) as i64).contains(dim)) {
            return Err("names a dimension that its source lacks".into());
        }
        let nest = Contraction::of(ir, op);
        let kept: Vec<_> = nest.result_dims.iter().map(|&dim| nest.extents[dim]).collect();
        let wanted = if kept.is_empty() { ir.element(source) } else { ir.vector_type(&kept, ir.element(source)) };
        if ir.result_type(op) != wanted || ir.operand_type(op, 1) != wanted {
            return Err(format!("needs its accumulator and its result to be `{}`", ir.format_type(wanted)));
        }
        verify_kind(ir, op)
    }),
    ..CONTRACTION
};

fn reduced_loops(ir: &Ir, op: Op) -> Vec<bool> {
    ir.required(op, "iterator_types", |cx, attr| iterators::read(cx, "vector", attr))
}

fn verify_contract(ir: &Ir, op: Op) -> Result<(), String> {
    let is_reduction = reduced_loops(ir, op);
    let maps = ir.required(op, "indexing_maps", iterators::read_maps);
    let is_fit = |(map, &operand): (&AffineMap, &Value)| {
        let is_own_dim =
            |(at, result): (usize, &AffineExpr)| result.as_dim().is_some() && !map.results[..at].contains(result);
        (map.dims, map.symbols, map.results.len()) == (is_reduction.len(), 0, ir.rank(ir.ty(operand)))
            && map.results.iter().enumerate().all(is_own_dim)
    };
    if maps.len() != 3 || !maps.iter().zip(ir.operands(op)).all(is_fit) {
        return Err("needs a map for each operand, which names a different loop for each of its dimensions".into());
    }
    let nest = Contraction::of(ir, op);
    let is_in_factors = |dim| nest.factors.iter().filter(|(_, dims)| dims.contains(&dim)).count();
    if (0..is_reduction.len())
        .any(|dim| is_in_factors(dim) == 0 || is_reduction[dim] == nest.result_dims.contains(&dim))
    {
        return Err("needs each loop to run along a factor, and just the parallel ones along its accumulator".into());
    }
    if !(0..is_reduction.len()).any(|dim| is_reduction[dim] && is_in_factors(dim) == 2) {
        return Err("needs a reduction that runs along both factors".into());
    }
    let has_extents =
        |value, dims: &[usize]| dims.iter().map(|&dim| nest.extents[dim]).eq(shape(ir, ir.ty(value)).iter().copied());
    if !nest.factors.iter().all(|(value, dims)| has_extents(*value, dims))
        || !has_extents(ir.operand(op, 2), &nest.result_dims)
    {
        return Err("has operands whose sizes differ along a loop".into());
    }
    let ty = ir.result_type(op);
    let [first, second] = [0, 1].map(|slot| ir.element(ir.operand_type(op, slot)));
    if ty != ir.operand_type(op, 2) || first != second || ir.is_vector(ty) && ir.rank(ty) == 0 {
        return Err("needs factors of one element type, and a result like its accumulator".into());
    }
    let [narrow, wide] = [first, ir.element(ty)].map(|ty| (ir.is_float(ty), ir.is_index(ty), ir.type_kind(ty).bits()));
    if first != ir.element(ty) && !(narrow.0 == wide.0 && !wide.1 && narrow.2 < wide.2) {
        return Err("with an accumulator that is not as wide as its factors, or wider, is unsupported".into());
    }
    verify_kind(ir, op)
}

/// Any of the three ops, as its loops.
pub(crate) struct Contraction {
    pub extents: List<i64>,
    /// One or two, each with the loop that each of its dimensions runs along.
    pub factors: List<(Value, List<usize>)>,
    pub result_dims: List<usize>,
    pub accumulator: Option<Value>,
    pub combiner: ScalarOp,
    /// The product is not rounded before it is added.
    pub is_fused: bool,
}

impl Contraction {
    pub fn of(ir: &Ir, op: Op) -> Contraction {
        let rank = |slot| ir.rank(ir.operand_type(op, slot));
        let mut dims: Vec<List<usize>> = if ir.is(op, &CONTRACT) {
            let maps = ir.required(op, "indexing_maps", iterators::read_maps);
            maps.iter().map(|map| map.results.iter().filter_map(AffineExpr::as_dim).collect()).collect()
        } else if ir.is(op, &OUTER_PRODUCT) {
            vec![(0..1).collect(), (1..=rank(1)).collect(), (0..=rank(1)).collect()]
        } else {
            let is_kept = |&dim: &usize| !ir.integers(op, REDUCED_DIMS).contains(&(dim as i64));
            vec![(0..rank(0)).collect(), (0..rank(0)).filter(is_kept).collect()]
        };
        let result_dims = dims.pop().unwrap_or_default();
        let factors: List<_> = ir.operands(op).iter().copied().zip(dims).collect();
        let mut extents = List::from_elem(
            1,
            factors.iter().flat_map(|(_, dims)| dims).chain(&result_dims).max().map_or(0, |last| last + 1),
        );
        for (value, dims) in &factors {
            dims.iter().zip(shape(ir, ir.ty(*value))).for_each(|(&dim, &size)| extents[dim] = size);
        }
        let accumulator = ir.operands(op).get(factors.len()).copied();
        let is_sum = kind_name(ir, op) == "add" && ir.is_float(ir.element(ir.result_type(op)));
        let combiner = combiner(ir, op).unwrap_or(ScalarOp::AddI);
        Contraction {
            extents,
            factors,
            result_dims,
            accumulator,
            combiner,
            is_fused: is_sum && ir.is(op, &OUTER_PRODUCT),
        }
    }

    pub fn multiplier(&self, cx: &Context, ty: Type) -> ScalarOp {
        if cx.is_float(cx.element(ty)) { ScalarOp::MulF } else { ScalarOp::MulI }
    }
}

/// In row-major order of the loops, as the scalar loops that it stands for would.
fn run(machine: &mut Machine, op: Op) -> Result<Datum, Trap> {
    let ir = machine.ir;
    let ty = ir.result_type(op);
    let kind = ir.type_kind(ir.element(ty));
    let nest = Contraction::of(ir, op);
    machine.spend(element_count(&nest.extents).map_or(u64::MAX, |points| points as u64))?;
    let lanes = |value| machine.get(value).elements();
    let lane_at = |dims: &[usize], point: &[i64]| {
        dims.iter().fold(0, |lane, &dim| lane * nest.extents[dim] + point[dim]) as usize
    };
    let mut result = Array::cycling(shape(ir, ty), nest.accumulator.map_or(&[Scalar::Undefined], lanes));
    for_each_index(&nest.extents, |point| {
        let lane = |(value, dims): &(Value, List<usize>)| {
            lanes(*value).get(lane_at(dims, point)).copied().unwrap_or(Scalar::Undefined)
        };
        let mut terms: List<_> = nest.factors.iter().map(lane).collect();
        let total = &mut result.elements[lane_at(&nest.result_dims, point)];
        let product = if terms.len() == 2 { nest.multiplier(ir, ty).apply_in(kind, &terms)? } else { terms[0] };
        terms.push(*total);
        *total = match nest.accumulator {
            None => product,
            Some(_) if nest.is_fused => ScalarOp::Fma.apply_in(kind, &terms)?,
            Some(_) => nest.combiner.apply_in(kind, &[*total, product])?,
        };
        Ok::<_, Trap>(())
    })?;
    Ok(if ir.is_scalar(ty) { Datum::Scalar(result.elements[0]) } else { result.into() })
}

/// `dims` has, for each operand, the loops that it runs along.
pub(crate) fn contract(rw: &mut Rewriter, operands: [Value; 3], dims: [&[usize]; 3], depth: usize) -> Value {
    let maps = dims.map(|dims| AffineMap::picking(depth, dims.iter().copied()));
    let is_reduction: Vec<_> = (0..depth).map(|dim| !dims[2].contains(&dim)).collect();
    let new = NewOp::new(&CONTRACT).operands(&operands).attr("indexing_maps", iterators::maps_attr(rw, &maps));
    rw.value(new.attr("iterator_types", iterators::attr(rw, "vector", &is_reduction)).result(rw.ty(operands[2])))
}

/// Along those dimensions of the source that follow the accumulator's.
pub(crate) fn multi_reduction(rw: &mut Rewriter, kind: &str, source: Value, accumulator: Value) -> Value {
    let reduced: Vec<_> = (rw.rank(rw.ty(accumulator)) as i64..rw.rank(rw.ty(source)) as i64).collect();
    let new = NewOp::new(&MULTI_REDUCTION)
        .operands(&[source, accumulator])
        .attr("kind", rw.keyword_attr("vector.kind", kind));
    rw.value(new.attr(REDUCED_DIMS, rw.integers_attr(&reduced)).result(rw.ty(accumulator)))
}
