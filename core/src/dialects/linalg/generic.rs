//! The structured op that writes out its maps and its block, and the ops that stand in that block.

use super::verify::{verify_operands, verify_structure};
use super::{STRUCTURED, parse_operands, print_operands};
use super::{patterns, with_operands};
use crate::dialects::function;
use crate::dialects::iterators::{self, MAPS, maps_attr, read_maps};
use crate::interpret::Semantics;
use crate::ir::affine::AffineMap;
use crate::ir::signature::{self, Constraint, I64, STRING, maybe, one, required};
use crate::ir::{Context, Interfaces, Ir, NewOp, Op, OpDef, Region, Structure, Traits, Value};
use crate::rewrite::Rewriter;
use crate::text::{Parsed, Parser, Printer, RegionParts, Syntax};

const LEADING_ATTRS: [&str; 4] = ["doc", "indexing_maps", "iterator_types", "library_call"];

pub(crate) static GENERIC: OpDef = OpDef {
    name: "linalg.generic",
    summary: "A whole loop nest as one op. Its maps say which element of each operand an iteration sees, \
              and its block says what the iteration makes of them.",
    example: "linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = [\"parallel\"]}\n    \
              outs(%m : memref<2xf64>) {\n^bb0(%out: f64):\n  %square = arith.mulf %out, %out : f64\n  linalg.yield %square : f64\n}",
    attrs: &[
        required("indexing_maps", MAPS),
        required(
            "iterator_types",
            Constraint::new(iterators::WANTED, |cx, attr| iterators::read(cx, "linalg", attr).is_some()),
        ),
        maybe("doc", STRING),
        maybe("library_call", STRING),
    ],
    syntax: Syntax::Custom { parse, print },
    patterns: &[&patterns::BYPASS_CAST, &patterns::ERASE_IDENTITY],
    verify: Some(|ir, op| verify_operands(ir, op).and_then(|()| verify_structure(ir, op))),
    interfaces: Interfaces {
        structured: Some(|ir, op| Structure {
            maps: ir.required(op, "indexing_maps", read_maps),
            is_reduction: ir.required(op, "iterator_types", |cx, attr| iterators::read(cx, "linalg", attr)),
        }),
        ..STRUCTURED.interfaces
    },
    ..STRUCTURED
};

pub(crate) static INDEX: OpDef = OpDef {
    name: "linalg.index",
    summary: "The induction variable of one loop of the linalg op around it. Tiling adds the tile's origin, so that it keeps its meaning.",
    example: "%row = linalg.index 0 : index",
    results: &[one("result", signature::INDEX)],
    attrs: &[required("dim", I64)],
    traits: Traits::READS_PARENT,
    syntax: Syntax::Format(" {attr dim}{attrs} : {result}"),
    verify: Some(|ir, op| match ir.parent(op).and_then(|parent| ir.structure(parent)) {
        Some(structure) if indexed_dim(ir, op) < structure.depth() => Ok(()),
        Some(structure) => Err(format!("asks for a loop that its op does not have: there are {}", structure.depth())),
        None => Err("must stand directly in a linalg op".into()),
    }),
    semantics: Semantics::Compute(|machine, op| {
        let progress =
            machine.ir.parent(op).and_then(|parent| machine.progress_of(parent)).ok_or("no linalg op is running")?;
        Ok(progress.ivs[indexed_dim(machine.ir, op)].into())
    }),
    ..OpDef::DEFAULT
};

pub(crate) static YIELD: OpDef = OpDef {
    name: "linalg.yield",
    summary: "Ends one iteration of a linalg op. Each operand is stored into one of the outputs.",
    example: "linalg.yield %x : f64",
    verify: Some(|ir, op| match ir.parent(op).is_some_and(|parent| ir.is_structured(parent)) {
        true => Ok(()),
        false => Err("must stand directly in a linalg op".into()),
    }),
    ..function::YIELD
};

/// Which loop a `linalg.index` asks for.
pub(crate) fn indexed_dim(ir: &Ir, index: Op) -> usize {
    usize::try_from(ir.required(index, "dim", Context::as_integer)).unwrap_or(usize::MAX)
}

pub(crate) fn generic(cx: &Ir, structure: &Structure, inputs: &[Value], outputs: &[Value], body: Region) -> NewOp {
    let new = with_operands(cx, NewOp::new(&GENERIC), inputs, outputs).region(body);
    new.attr("indexing_maps", maps_attr(cx, &structure.maps))
        .attr("iterator_types", iterators::attr(cx, "linalg", &structure.is_reduction))
}

/// `{indexing_maps = […], iterator_types = […]} ins(…) outs(…) attrs = {…} { block }`
fn parse(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    iterators::parse_leading(p, new, "linalg")?;
    parse_operands(p, new)?;
    if new.operands.is_empty() {
        return Err(p.expected("`ins(…)` or `outs(…)`"));
    }
    if p.eat("attrs") {
        p.expect("=")?;
        p.attrs(new)?;
    }
    p.region(new, &[])?;
    new.results = p.arrow()?;
    Ok(())
}

fn print(p: &mut Printer, op: Op) {
    let ir = p.ir;
    let leading = LEADING_ATTRS.into_iter().filter_map(|name| Some((name, ir.attr(op, name)?)));
    p.text(" {").list(leading, |p, (name, attr)| {
        match iterators::read(ir, "linalg", attr).filter(|_| name == "iterator_types") {
            Some(kinds) => iterators::print(p, &kinds),
            None => p.text(name).text(" = ").attr(attr),
        }
    });
    print_operands(p.text("}"), op);
    p.attrs_after(" attrs =  ", op, &LEADING_ATTRS)
        .text(" ")
        .region(op, 0, RegionParts::ALL)
        .arrow(&ir.types(&ir.results(op)));
}

pub(crate) fn index(rw: &mut Rewriter, loop_dim: usize) -> Value {
    rw.value(NewOp::new(&INDEX).attr("dim", rw.i64_attr(loop_dim as i64)).result(rw.index_type()))
}

pub(crate) fn set_maps(rw: &mut Rewriter, generic: Op, maps: &[AffineMap]) {
    rw.set_attr(generic, "indexing_maps", maps_attr(rw, maps));
}

pub(crate) fn set_reductions(rw: &mut Rewriter, generic: Op, is_reduction: &[bool]) {
    rw.set_attr(generic, "iterator_types", iterators::attr(rw, "linalg", is_reduction));
}
