//! Structured ops whose name says what `linalg.generic` would have to write out.

use super::payload::Payload;
use super::verify::{verify_operands, verify_structure};
use super::{STRUCTURED, parse_operands, print_operands};
use crate::diagnostic::{Diagnostic, counted};
use crate::dialects::iterators::{MAPS, maps_attr, read_maps};
use crate::ir::affine::{AffineExpr, AffineMap};
use crate::ir::signature::{AttrSpec, Constraint, INTEGERS, MEMREF, maybe, one, required};
use crate::ir::{
    Context, InsertionPoint, Interfaces, Ir, List, Loc, NewOp, Op, OpDef, OpInfo, Structure, Type, Value, format_shape,
};
use crate::rewrite::Rewriter;
use crate::text::{Parsed, Parser, Printer, Syntax};

/// MLIR's generic form shows the maps that it has cached on an op.
const CACHED_MAPS: &str = "linalg.memoized_indexing_maps";

const CAST: AttrSpec = maybe(
    "cast",
    Constraint::new("`#linalg.type_fn<cast_signed>`, as other casts are unsupported", |cx, attr| {
        cx.format_attr(attr) == "#linalg.type_fn<cast_signed>"
    }),
);

const CONTRACTION: OpDef =
    OpDef { syntax: Syntax::Custom { parse, print }, verify: Some(|ir, op| verify(ir, op, 2)), ..STRUCTURED };
const MOVEMENT: OpDef = OpDef { verify: Some(|ir, op| verify(ir, op, 1)), ..CONTRACTION };

pub(crate) static MATMUL: OpDef = OpDef {
    name: "linalg.matmul",
    summary: "Adds a matrix product to its output: `C[i, j] += A[i, k] * B[k, j]`.",
    example: "linalg.matmul ins(%A, %A : memref<4x4xf32>, memref<4x4xf32>) outs(%C : memref<4x4xf32>)",
    attrs: &[maybe("indexing_maps", MAPS), CAST],
    interfaces: Interfaces { structured: Some(with_written_maps), ..STRUCTURED.interfaces },
    ..CONTRACTION
};

pub(crate) static BATCH_MATMUL: OpDef = OpDef {
    name: "linalg.batch_matmul",
    summary: "A matrix product for each index of a first dimension: `C[b, i, j] += A[b, i, k] * B[b, k, j]`.",
    example: "linalg.batch_matmul ins(%As, %As : memref<2x4x4xf32>, memref<2x4x4xf32>) outs(%Cs : memref<2x4x4xf32>)",
    attrs: MATMUL.attrs,
    interfaces: Interfaces { structured: Some(with_written_maps), ..STRUCTURED.interfaces },
    ..CONTRACTION
};

pub(crate) static MATVEC: OpDef = OpDef {
    name: "linalg.matvec",
    summary: "Adds the product of a matrix and a vector to its output: `y[i] += A[i, k] * x[k]`.",
    example: "linalg.matvec ins(%A, %X : memref<4x4xf32>, memref<4xf32>) outs(%Y : memref<4xf32>)",
    interfaces: Interfaces { structured: Some(|_, _| formula("ik", ["i k", "k", "i"])), ..STRUCTURED.interfaces },
    ..CONTRACTION
};

pub(crate) static DOT: OpDef = OpDef {
    name: "linalg.dot",
    summary: "Adds the dot product of two vectors to its output: `s[] += x[k] * y[k]`.",
    example: "linalg.dot ins(%X, %Y : memref<4xf32>, memref<4xf32>) outs(%S : memref<f32>)",
    interfaces: Interfaces { structured: Some(|_, _| formula("k", ["k", "k", ""])), ..STRUCTURED.interfaces },
    ..CONTRACTION
};

pub(crate) static CONV_1D: OpDef = OpDef {
    name: "linalg.conv_1d",
    summary: "Slides a filter along a vector: `out[i] += in[i + k] * filter[k]`. Neighbouring tiles read overlapping input.",
    example: "linalg.conv_1d ins(%signal, %X : memref<7xf32>, memref<4xf32>) outs(%Y : memref<4xf32>)",
    interfaces: Interfaces { structured: Some(|_, _| formula("ik", ["i+k", "k", "i"])), ..STRUCTURED.interfaces },
    ..CONTRACTION
};

pub(crate) static CONV_2D: OpDef = OpDef {
    name: "linalg.conv_2d",
    summary: "Slides a filter over a matrix: `out[i, j] += in[i + k, j + l] * filter[k, l]`.",
    example: "linalg.conv_2d ins(%image, %A : memref<7x7xf32>, memref<4x4xf32>) outs(%C : memref<4x4xf32>)",
    interfaces: Interfaces {
        structured: Some(|_, _| formula("ijkl", ["i+k j+l", "k l", "i j"])),
        ..STRUCTURED.interfaces
    },
    ..CONTRACTION
};

pub(crate) static FILL: OpDef = OpDef {
    name: "linalg.fill",
    summary: "Writes one value into every element of a buffer.",
    example: "linalg.fill ins(%x : f64) outs(%m : memref<2xf64>)",
    verify: Some(|ir, op| match ir.types(ir.operands(op))[..] {
        [value, buffer] if value != ir.element(buffer) => Err("needs a value of its output's element type".into()),
        _ => verify(ir, op, 1),
    }),
    interfaces: Interfaces {
        structured: Some(|ir, op| over_output(ir, op, |rank| AffineMap::picking(rank, []))),
        ..STRUCTURED.interfaces
    },
    ..MOVEMENT
};

pub(crate) static COPY: OpDef = OpDef {
    name: "linalg.copy",
    summary: "Copies one buffer into another of the same shape, element by element.",
    example: "linalg.copy ins(%A : memref<4x4xf32>) outs(%C : memref<4x4xf32>)",
    attrs: &[CAST],
    interfaces: Interfaces {
        structured: Some(|ir, op| over_output(ir, op, AffineMap::identity)),
        ..STRUCTURED.interfaces
    },
    ..MOVEMENT
};

pub(crate) static TRANSPOSE: OpDef = OpDef {
    name: "linalg.transpose",
    summary: "Copies a buffer with its dimensions reordered: dimension `d` of the output is dimension `permutation[d]` of the input.",
    example: "linalg.transpose ins(%A : memref<4x4xf32>) outs(%C : memref<4x4xf32>) permutation = [1, 0]",
    operands: &[one("input", MEMREF), one("output", MEMREF)],
    attrs: &[required("permutation", INTEGERS)],
    verify: Some(|ir, op| {
        let mut sorted = ir.integers(op, "permutation").to_vec();
        sorted.sort();
        if !sorted.into_iter().eq(0..ir.rank(ir.operand_type(op, 1)) as i64) {
            return Err("needs a `permutation` that names each dimension once".into());
        }
        if ir.element(ir.operand_type(op, 0)) != ir.element(ir.operand_type(op, 1)) {
            return Err("needs its input and output to have one element type".into());
        }
        let [from, to] = [0, 1].map(|operand| ir.shape(ir.operand_type(op, operand)).unwrap_or_default());
        if to.is_empty() {
            return Err("needs a buffer with at least one dimension".into());
        }
        verify(ir, op, 1)?;
        let permuted: Vec<_> = ir.integers(op, "permutation").iter().map(|&dim| from[dim as usize]).collect();
        if permuted != to {
            let wanted = format_shape(&permuted);
            let given = format_shape(to);
            return Err(format!(
                "needs its output to have the shape {wanted}, not {given}; `memref.cast` can make a size `?`"
            ));
        }
        Ok(())
    }),
    interfaces: Interfaces {
        structured: Some(|ir, op| {
            let permutation = ir.integers(op, "permutation");
            let place_of = |dim| permutation.iter().position(|&source| source == dim as i64);
            over_output(ir, op, |rank| AffineMap::picking(rank, (0..rank).filter_map(place_of)))
        }),
        ..STRUCTURED.interfaces
    },
    ..MOVEMENT
};

/// `loops` names each loop by a letter. A subscript is a sum of those, and a loop that the output lacks is a reduction.
fn formula(loops: &str, subscripts: [&str; 3]) -> Structure {
    let sum = |subscript: &str| {
        subscript
            .chars()
            .filter_map(|name| loops.find(name))
            .fold(AffineExpr::Constant(0), |sum, dim| sum + AffineExpr::Dim(dim))
    };
    let map = |operand: &str| AffineMap {
        dims: loops.len(),
        symbols: 0,
        results: operand.split_whitespace().map(sum).collect(),
    };
    Structure {
        maps: subscripts.map(map).into(),
        is_reduction: loops.chars().map(|name| !subscripts[2].contains(name)).collect(),
    }
}

fn over_output(ir: &Ir, op: Op, input_map: impl Fn(usize) -> AffineMap) -> Structure {
    let rank = ir.rank(ir.operand_type(op, 1));
    Structure { maps: vec![input_map(rank), AffineMap::identity(rank)], is_reduction: vec![false; rank] }
}

/// The two products may write out maps of their own, to transpose or broadcast an input.
fn usual_product(def: &OpInfo) -> Option<Structure> {
    match def {
        _ if def == &MATMUL => Some(formula("ijk", ["i k", "k j", "i j"])),
        _ if def == &BATCH_MATMUL => Some(formula("bijk", ["b i k", "b k j", "b i j"])),
        _ => None,
    }
}

fn with_written_maps(ir: &Ir, op: Op) -> Structure {
    let usual = usual_product(ir.info(op)).expect("only products have this interface");
    Structure { maps: ir.attr(op, "indexing_maps").and_then(|maps| read_maps(ir, maps)).unwrap_or(usual.maps), ..usual }
}

fn element_types(ir: &Ir, operands: &[Value]) -> List<Type> {
    ir.types(operands).into_iter().map(|ty| if ir.is_vector(ty) { ty } else { ir.element(ty) }).collect()
}

fn verify(ir: &Ir, op: Op, input_count: usize) -> Result<(), String> {
    verify_operands(ir, op)?;
    if (ir.segment(op, 0).len(), ir.outputs(op).len()) != (input_count, 1) {
        return Err(format!("needs {} and 1 output", counted(input_count, "input")));
    }
    if let (Some(usual), Some(written)) = (usual_product(ir.info(op)), ir.structure(op)) {
        let fits = |(map, usual): (&AffineMap, &AffineMap)| {
            let is_fit = |(at, subscript)| usual.results.contains(subscript) && !map.results[..at].contains(subscript);
            map.results.iter().enumerate().all(is_fit)
        };
        if !written.maps.iter().zip(&usual.maps).all(fits) {
            return Err("may only reorder or drop the subscripts of its usual maps".into());
        }
    }
    verify_structure(ir, op)?;
    let payload = Payload::new(ir, &element_types(ir, ir.operands(op)))?;
    match ir.body(op).is_some_and(|body| payload.is_in(ir, body)) {
        true => Ok(()),
        false => {
            Err("with a block other than the one that its name implies is unsupported; use `linalg.generic`".into())
        }
    }
}

/// A named op whose operands have one element type. Its attributes, if it needs any, are still to be added.
pub(crate) fn named(rw: &mut Rewriter, def: &'static OpDef, inputs: &[Value], output: Value) -> NewOp {
    let elements = element_types(rw, &[inputs, &[output]].concat());
    let payload = Payload::new(rw, &elements).expect("equal types need no conversion");
    let (region, body) = rw.create_body(&elements);
    rw.at(InsertionPoint::End(body), |rw| {
        payload.build(&rw.arguments(body), |new| {
            let op = rw.create(new);
            rw.results(op)
        });
    });
    let mut new = NewOp::new(def).segment(inputs).segment(&[output]).region(region);
    complete(rw, &mut new);
    new
}

/// Gives an op the attributes that its generic form has.
fn complete(cx: &Context, new: &mut NewOp) {
    let info = cx.registry.info(cx.registry.resolve(new.kind));
    let has_maps = new.attrs.iter().any(|&(name, _)| name == "indexing_maps")
        || new.other_attrs.iter().any(|&(name, _)| cx.text(name) == "indexing_maps");
    if let Some(usual) = usual_product(info).filter(|_| !has_maps) {
        new.attrs.push(("indexing_maps", maps_attr(cx, &usual.maps)));
    }
    if info == &TRANSPOSE {
        new.segments.clear();
    }
}

/// `indexing_maps = […] {attrs} ins(…) outs(…) permutation = […] {attrs}`, as far as the op has those.
fn parse(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let start = p.here();
    if usual_product(p.info(new)).is_some() && p.eat("indexing_maps") {
        p.expect("=")?;
        new.attrs.push(("indexing_maps", p.attr()?));
    }
    p.attrs(new)?;
    parse_operands(p, new)?;
    if p.info(new) == &TRANSPOSE {
        p.literal("permutation =")?;
        let permutation = p.bracketed("[]", Parser::integer)?;
        new.attrs.push(("permutation", p.cx.integers_attr(&permutation)));
    }
    p.attrs(new)?;
    new.results = p.arrow()?;
    complete(p.cx, new);

    let span = p.since(start);
    let loc = Loc::Source(start.start);
    let elements = element_types(&p.ir, &new.operands);
    let payload = Payload::new(p.cx, &elements)
        .map_err(|why| Diagnostic::error(span, format!("`{}` {why}", p.info(new).name)))?;
    let (region, body) = p.ir.create_body(&elements, loc);
    payload.build(&p.ir.arguments(body), |inner| {
        let op = p.ir.create_op(inner, loc, span);
        p.ir.insert(op, InsertionPoint::End(body));
        p.ir.results(op)
    });
    new.regions.push(region);
    Ok(())
}

fn print(p: &mut Printer, op: Op) {
    let ir = p.ir;
    if ir.is(op, &TRANSPOSE) {
        print_operands(p, op);
        p.text(" permutation = [").list(ir.integers(op, "permutation"), |p, dim| p.display(dim)).text("] ");
        p.attrs(op, &["permutation"]);
        return;
    }
    let usual = usual_product(ir.info(op)).map(|usual| maps_attr(ir, &usual.maps));
    if let Some(maps) = ir.attr(op, "indexing_maps").filter(|&maps| usual.is_some_and(|usual| usual != maps)) {
        p.text(" indexing_maps = ").attr(maps);
    }
    print_operands(p.attrs(op, &["indexing_maps", CACHED_MAPS]), op);
}
