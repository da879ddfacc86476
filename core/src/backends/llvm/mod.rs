//! Writes a module of the LLVM dialect as LLVM IR. Little is left to do: constants move to where they are used, and
//! block arguments become `phi`s.

mod instructions;
mod intrinsics;
mod syntax;

use crate::dialects::builtin;
use crate::passes::road;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Diagnostic;
use crate::dialects::llvm::{self, ADDRESS_OF, FUNC, GLOBAL, ellipsis, global_type, is_llvm, is_variadic, linkage};
use crate::ir::dominance::unreachable_blocks;
use crate::ir::{Block, Ir, Op, Traits, Value};
use crate::limits;
use crate::source::Span;
use syntax::{result_type, symbol, ty, types};

#[derive(Default)]
pub(crate) struct Line {
    pub text: String,
    /// The op that it stands for.
    pub op: Option<Op>,
    /// Where it mentions values.
    pub values: Vec<(Span, Value)>,
}

fn misfit(ir: &Ir) -> Option<Diagnostic> {
    let mut numbers = 0_i64;
    ir.payload(ir.module()).skip(1).find_map(|op| {
        let has_opaque_attr =
            || ir.info(op).attrs.iter().filter_map(|spec| ir.attr(op, &spec.name)).any(|it| ir.is_opaque_attr(it));
        let obstacle = ir
            .opaque_obstacle(op)
            .or_else(|| has_opaque_attr().then(|| "Toyground does not know all its types".into()));
        if let Some(why) = obstacle {
            return Some(Diagnostic::error(ir.span(op), format!("{why}, so this cannot be written as LLVM IR")));
        }
        numbers = numbers.saturating_add(syntax::written_numbers(ir, op));
        let why = match ir.parent(op) == Some(ir.module()) {
            _ if ir.has(op, Traits::SYMBOL_TABLE) => "it has no modules inside modules",
            _ if !is_llvm(ir, op) => return Some(too_early(ir, op)),
            true if !ir.has(op, Traits::SYMBOL) => "it must stand in a function",
            _ if ir.symbol_text(op).starts_with("llvm.") => "LLVM keeps the names that start with `llvm.` for itself",
            _ if numbers > limits::LLVM_IR_NUMBERS => {
                let message =
                    format!("here the constants go past the limit of {} numbers for LLVM IR", limits::LLVM_IR_NUMBERS);
                return Some(Diagnostic::error(ir.span(op), message));
            }
            _ => return None,
        };
        Some(Diagnostic::error(ir.span(op), format!("`{}` cannot be written as LLVM IR: {why}", ir.op_name(op))))
    })
}

fn too_early(ir: &Ir, op: Op) -> Diagnostic {
    let why = match road::fate(ir, op).pass() {
        _ if ir.is(op, &builtin::UNREALIZED_CAST) => road::why_cast_stays(ir, op).0,
        Some(pass) => format!("`{}` must lower it first", pass.name),
        None => "one of your patterns must lower it first".into(),
    };
    let error = Diagnostic::error(ir.span(op), format!("`{}` cannot be written as LLVM IR: {why}", ir.op_name(op)));
    road::with_advice(ir, error)
}

pub(crate) fn export(ir: &Ir) -> Result<Vec<Line>, Diagnostic> {
    misfit(ir).map_or(Ok(()), Err)?;
    let (names, numbered, labels, intrinsics, lines) = Default::default();
    let mut writer = Writer { ir, names, numbered, labels, intrinsics, lines };
    ir.children(ir.module()).filter(|&op| ir.is(op, &GLOBAL)).for_each(|global| writer.global(global));
    ir.children(ir.module()).filter(|&op| ir.is(op, &FUNC)).for_each(|function| writer.function(function));
    for declaration in std::mem::take(&mut writer.intrinsics) {
        writer.gap();
        writer.lines.push(Line { text: declaration, ..Line::default() });
    }
    Ok(writer.lines)
}

struct Writer<'a> {
    ir: &'a Ir,
    /// For each value of the current function: `%3`, or the constant itself.
    names: FxHashMap<Value, String>,
    /// Those that have a number, in its order.
    numbered: Vec<Value>,
    labels: FxHashMap<Block, String>,
    /// The declarations of those that were called.
    intrinsics: BTreeSet<String>,
    lines: Vec<Line>,
}

/// One way into a block.
struct Edge<'a> {
    from: String,
    arguments: &'a [Value],
}

impl<'a> Writer<'a> {
    fn gap(&mut self) {
        self.lines.extend(self.lines.last().map(|_| Line::default()));
    }

    fn line(&mut self, op: Op, text: String) {
        let mention = |(start, _)| {
            let digits = text[start + 1..].split(|c: char| !c.is_ascii_digit()).next()?;
            Some((Span::new(start, start + 1 + digits.len()), *self.numbered.get(digits.parse::<usize>().ok()?)?))
        };
        let values = text.match_indices('%').filter_map(mention).collect();
        self.lines.push(Line { text, op: Some(op), values });
    }

    fn global(&mut self, op: Op) {
        let ir = self.ir;
        let value = self.ir.attr(op, "value");
        let (linkage, contents) = match linkage(ir, op) {
            _ if llvm::is_declaration(ir, op) => ("external ".into(), String::new()),
            linkage => {
                let contents = value.map_or("undef".into(), |value| syntax::constant(ir, value, global_type(ir, op)));
                (syntax::linkage(linkage), format!(" {contents}"))
            }
        };
        let kind = if ir.attr(op, "constant").is_some() { "constant" } else { "global" };
        let name = symbol(ir.symbol_text(op));
        let ty = ty(ir, global_type(ir, op));
        let kind = format!("{} {kind}", syntax::address_space(llvm::global_space(ir, op)));
        let kind = kind.trim_start();
        self.line(op, format!("{name} = {linkage}{kind} {ty}{contents}{}", syntax::alignment(ir, op)));
    }

    fn function(&mut self, op: Op) {
        let ir = self.ir;
        let (inputs, results) = ir.function_signature(op);
        let head = format!("{} {}", result_type(ir, results), symbol(ir.symbol_text(op)));
        self.gap();
        let Some(entry) = ir.body(op) else {
            return self
                .line(op, format!("declare {head}({}{})", types(ir, inputs), ellipsis(inputs, is_variadic(ir, op))));
        };
        // A `phi` needs at least one way in.
        let unreachable: FxHashSet<_> = unreachable_blocks(ir, ir.regions(op)[0]).into_iter().collect();
        self.labels = ir.blocks_in(op).enumerate().map(|(number, block)| (block, format!("bb{number}"))).collect();
        let blocks: Vec<_> = ir.blocks_in(op).filter(|block| !unreachable.contains(block)).collect();
        self.name_values(&blocks);
        let arguments = self.typed_list(&ir.arguments(entry));
        self.line(op, format!("define {}{head}({arguments}) {{", syntax::linkage(linkage(ir, op))));
        let edges = self.edges(&blocks);
        for block in blocks {
            self.block(op, block, edges.get(&block).map_or(&[], Vec::as_slice));
        }
        self.line(op, "}".into());
    }

    /// LLVM wants its values numbered in the order of the text.
    fn name_values(&mut self, blocks: &[Block]) {
        let ir = self.ir;
        (self.names, self.numbered) = Default::default();
        for &block in blocks {
            for value in ir.arguments(block).into_iter().chain(ir.block_ops(block).flat_map(|op| ir.results(op))) {
                let name = match ir.producer(value).filter(|&op| is_inlined(ir, op)) {
                    Some(op) => syntax::inlined(ir, op),
                    None => {
                        self.numbered.push(value);
                        format!("%{}", self.numbered.len() - 1)
                    }
                };
                self.names.insert(value, name);
            }
        }
    }

    fn edges(&self, blocks: &[Block]) -> FxHashMap<Block, Vec<Edge<'a>>> {
        let ir = self.ir;
        let mut edges = FxHashMap::<_, Vec<_>>::default();
        for (&block, branch) in blocks.iter().filter_map(|block| Some((block, ir.last_op(*block)?))) {
            for (way, (&target, detour)) in ir.successors(branch).iter().zip(self.detours(branch)).enumerate() {
                let from = detour.unwrap_or_else(|| self.labels[&block].clone());
                edges.entry(target).or_default().push(Edge { from, arguments: ir.successor_operands(branch, way) });
            }
        }
        edges
    }

    /// A `phi` tells ways apart by the block that they come from. So if several ways of a branch lead to one block, each
    /// after the first goes through a block of its own.
    fn detours(&self, branch: Op) -> Vec<Option<String>> {
        let ir = self.ir;
        let mut seen = FxHashSet::default();
        let name = |way| if ir.has(branch, Traits::SWITCH) { format!("case{way}") } else { "else".into() };
        let detour = |(way, &target)| {
            Some(format!("{}.{}", self.labels[&ir.block_of(branch).filter(|_| !seen.insert(target))?], name(way)))
        };
        ir.successors(branch).iter().enumerate().map(detour).collect()
    }

    fn block(&mut self, function: Op, block: Block, edges: &[Edge]) {
        let ir = self.ir;
        // A block has no op of its own, so its label and its `phi`s go with the first op in it.
        let first =
            ir.block_ops(block).find(|&op| !is_inlined(ir, op)).filter(|_| !edges.is_empty()).unwrap_or(function);
        if !edges.is_empty() {
            self.gap();
        }
        self.line(first, format!("{}:", self.labels[&block]));
        for (index, argument) in ir.arguments(block).into_iter().enumerate().filter(|_| !edges.is_empty()) {
            let choice = |edge: &Edge| format!("[ {}, %{} ]", self.names[&edge.arguments[index]], edge.from);
            let choices = edges.iter().map(choice).collect::<Vec<_>>().join(", ");
            self.line(first, format!("  {} = phi {} {choices}", self.names[&argument], ty(ir, ir.ty(argument))));
        }
        for op in ir.block_ops(block).filter(|&op| !is_inlined(ir, op)) {
            let result = ir.results(op).first().map_or(String::new(), |result| format!("{} = ", self.names[result]));
            let instruction = self.instruction(op);
            self.line(op, format!("  {result}{instruction}"));
            for (detour, target) in self.detours(op).into_iter().zip(ir.successors(op)) {
                if let Some(detour) = detour {
                    self.line(op, format!("{detour}:"));
                    self.line(op, format!("  br label %{}", self.labels[target]));
                }
            }
        }
    }

    /// `double %3`
    fn typed(&self, value: Value) -> String {
        format!("{} {}", ty(self.ir, self.ir.ty(value)), self.names[&value])
    }

    fn typed_list(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.typed(value)).collect::<Vec<_>>().join(", ")
    }
}

/// Whether the op has no line, as its value is written wherever it is used.
fn is_inlined(ir: &Ir, op: Op) -> bool {
    ir.has(op, Traits::CONSTANT) || ir.is(op, &ADDRESS_OF)
}
