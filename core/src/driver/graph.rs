//! The use-def graph as a file.

use super::{Module, Report};
use crate::formats::PrintOptions;
use crate::ir::{Ir, Op, Traits};
use crate::session::scene::Scene;
use crate::session::{Position, Session};
use crate::text::Names;
use crate::views::Inspection;
use crate::views::graph::{self, GraphOptions};
use serde_json::json;
use std::fmt::Write;

/// A picture with more is of no use. DOT and JSON have them all.
const MOST_DRAWN_NODES: usize = 3_000;
const PAGE_SIZE: [i32; 2] = [1_400, 1_000];

/// One for each operand that is an op's result: the op that defines it, the user, and the operand's index.
fn uses(ir: &Ir) -> impl Iterator<Item = (Op, Op, usize)> {
    ir.preorder(ir.module(), |_| true).flat_map(move |user| {
        ir.operands(user).iter().enumerate().filter_map(move |(index, &value)| Some((ir.producer(value)?, user, index)))
    })
}

impl Module {
    /// `docs/command.md` lists the fields.
    pub fn graph_json(&self) -> String {
        let ir = &self.ir;
        let names = Names::readable(ir);
        let op = |op: Op| {
            let results: Vec<_> = ir.results(op).into_iter().map(|value| names.format(ir, value)).collect();
            let mentioned = ir.mentioned_symbols(op).into_iter().filter(|&name| Some(name) != ir.symbol_name(op));
            let symbols: Vec<_> = ir.used_symbol(op).into_iter().chain(mentioned).map(|name| ir.text(name)).collect();
            json!({
                "id": op.as_u32(),
                "name": ir.op_name(op),
                "parent": ir.parent(op).filter(|_| op != ir.module()).map(Op::as_u32),
                "line": ir.source.line(ir.span(op).start),
                "results": results,
                "symbol": ir.symbol_name(op).map(|name| ir.text(name)),
                "uses_symbols": symbols,
                "opaque": ir.is_opaque(op),
                "inferred": ir.has(op, Traits::AS_WRITTEN),
            })
            .to_string()
        };
        let a_use = |(definition, user, operand): (Op, Op, usize)| {
            json!({ "definition": definition.as_u32(), "user": user.as_u32(), "operand": operand }).to_string()
        };
        let ops: Vec<_> = ir.preorder(ir.module(), |_| true).map(op).collect();
        let uses: Vec<_> = uses(ir).map(a_use).collect();
        format!("{{\"ops\": [\n{}\n], \"uses\": [\n{}\n]}}\n", ops.join(",\n"), uses.join(",\n"))
    }

    /// For Graphviz. An op with regions is a node in a cluster with its contents.
    pub fn graph_dot(&self) -> String {
        let ir = &self.ir;
        let names = Names::readable(ir);
        let mut dot = String::from("digraph {\n  node [shape=box, style=rounded, fontname=monospace];\n");
        ir.children(ir.module()).for_each(|op| write_dot_nodes(ir, &names, op, &mut dot));
        for user in ir.preorder(ir.module(), |_| true) {
            for &value in ir.operands(user) {
                let from =
                    ir.producer(value).map_or(format!("value{}", value.as_u32()), |op| format!("op{}", op.as_u32()));
                _ = writeln!(dot, "  {from} -> op{};", user.as_u32());
            }
        }
        dot + "}\n"
    }

    /// As the page draws it. The report tells what is left out.
    pub fn graph_svg(&self) -> (String, Report) {
        let session = Session::of_module(self.ir.clone());
        let scene = Scene::new(&session, Position::default());
        let options = GraphOptions { room: PAGE_SIZE, most_nodes: MOST_DRAWN_NODES, ..GraphOptions::default() };
        let view = graph::graph_view(&session, &scene, None, &Inspection::default(), &options, PrintOptions::default());
        (graph::svg::write(&view), Report::warnings(&view.notes))
    }
}

fn write_dot_nodes(ir: &Ir, names: &Names, op: Op, dot: &mut String) {
    let quoted =
        |text: &str| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " "));
    let results: Vec<_> = ir.results(op).into_iter().map(|value| names.format(ir, value)).collect();
    let symbol =
        ir.symbol_name(op).or(ir.used_symbol(op)).map(|name| format!(" @{}", ir.text(name))).unwrap_or_default();
    let label =
        format!("{}{}{}{symbol}", results.join(", "), if results.is_empty() { "" } else { " = " }, ir.op_name(op));
    let style = if ir.is_opaque(op) { ", style=\"rounded,dashed\"" } else { "" };
    let has_contents = ir.blocks_in(op).next().is_some();
    if has_contents {
        _ = writeln!(dot, "  subgraph cluster{} {{", op.as_u32());
    }
    _ = writeln!(dot, "  op{} [label={}{style}];", op.as_u32(), quoted(&label));
    for block in ir.blocks_in(op) {
        for argument in ir.arguments(block) {
            _ = writeln!(
                dot,
                "  value{} [label={}, shape=ellipse];",
                argument.as_u32(),
                quoted(&names.format(ir, argument))
            );
        }
        ir.block_ops(block).for_each(|inner| write_dot_nodes(ir, names, inner, dot));
    }
    if has_contents {
        *dot += "  }\n";
    }
}
