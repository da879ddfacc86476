//! Prints ops, their regions and their blocks.

use super::Printer;
use crate::ir::opaque::KEPT;
use crate::ir::print::Generic;
use crate::ir::signature::{Presence, SEGMENT_SIZES};
use crate::ir::{Block, Loc, Op, Region, Traits, Value};
use crate::sort::SharedSort;
use crate::text::{Assembly, Names};
use rustc_hash::FxHashMap;

/// What a region shows that its op's syntax might otherwise write or imply.
#[derive(Clone, Copy)]
pub(crate) struct RegionParts {
    pub entry_arguments: bool,
    pub terminator: bool,
}

impl RegionParts {
    pub const ALL: RegionParts = RegionParts { entry_arguments: true, terminator: true };
    pub const OPS: RegionParts = RegionParts { entry_arguments: false, terminator: true };

    /// For a loop or a conditional, whose terminator is implied unless the op has results.
    pub fn yielding(has_results: bool) -> RegionParts {
        RegionParts { entry_arguments: false, terminator: has_results }
    }
}

impl Printer<'_> {
    pub(super) fn ops(&mut self, ops: impl Iterator<Item = Op>) {
        let ir = self.ir;
        for op in ops {
            if !(self.style.compact && ir.stands_apart(op)) {
                self.op(op);
            }
        }
    }

    pub(super) fn op(&mut self, op: Op) {
        let ir = self.ir;
        let def = self.ir.info(op);
        self.line(op);
        let results = ir.results(op);
        let names = self.names;
        self.list(results.chunk_by(|&a, &b| names.is_shared(a, b)), |p, group| match group {
            [only] => p.value(*only),
            _ => p.mention(group[0], Names::write_group).text(":").display(group.len()),
        });
        self.text(if results.is_empty() { "" } else { " = " });
        let is_generic = match self.style.generic {
            Generic::None => false,
            Generic::All => true,
            Generic::These(chosen) => chosen(def),
        };
        if ir.has(op, Traits::AS_WRITTEN) {
            self.written_op(op);
        } else if is_generic
            || ir.is_opaque(op)
            || matches!(def.assembly, Assembly::Partial { can_print, .. } if !can_print(ir, op))
        {
            self.generic_op(op);
        } else {
            let parent = ir.parent(op).filter(|&parent| ir.has(parent, Traits::DEFAULT_DIALECT));
            let is_implied =
                op == ir.module() || parent.is_some_and(|parent| ir.info(parent).dialect() == def.dialect());
            self.text(if is_implied { &def.name[def.dialect().len() + 1..] } else { &def.name });
            match &def.assembly {
                Assembly::Format { format, .. } => _ = self.follow(op, format, &[]),
                Assembly::Custom { print, .. } | Assembly::Partial { print, .. } => print(self, op),
            }
        }
        self.location(ir.loc(op), true);
    }

    fn generic_op(&mut self, op: Op) {
        let ir = self.ir;
        let def = self.ir.info(op);
        self.attr(ir.string_attr(&def.name)).text("(").values(ir.operands(op)).text(")");
        if !ir.successors(op).is_empty() {
            self.text("[").list(ir.successors(op), |p, &block| p.block_name(block)).text("]");
        }
        if let Some(properties) = ir.attr(op, KEPT) {
            self.text(" <").attr(properties).text(">");
        }
        let is_present = |name, presence| {
            matches!(presence, Presence::Default(_)) || ir.attr(op, name).is_some() && !ir.is_opaque(op)
        };
        let declared =
            def.attrs.iter().map(|spec| (&*spec.name, spec.presence)).chain([(SEGMENT_SIZES, Presence::Optional)]);
        let mut properties: Vec<_> = declared.filter(|&(name, presence)| is_present(name, presence)).collect();
        properties.shared_sort_by_key(|&(name, _)| name);
        if !properties.is_empty() {
            self.text(" <{").list(&properties, |p, &(name, presence)| {
                match (ir.attr(op, name), presence) {
                    (Some(attr), _) => p.inner.entry(ir.name(name), attr),
                    (None, Presence::Default(default)) => _ = p.text(name).text(" = ").text(default),
                    (None, _) => {}
                }
                p
            });
            self.text("}>");
        }
        if !ir.regions(op).is_empty() {
            self.text(" (")
                .list(ir.regions(op), |p, &region| p.region_showing(op, region, RegionParts::ALL, true))
                .text(")");
        }
        let printed: Vec<_> = properties.iter().map(|&(name, _)| name).chain([KEPT]).collect();
        self.attrs(op, &printed).text(" : ").signature(op);
    }

    pub fn region(&mut self, op: Op, index: usize, parts: RegionParts) -> &mut Self {
        self.region_showing(op, self.ir.regions(op)[index], parts, false)
    }

    pub(super) fn region_showing(
        &mut self,
        op: Op,
        region: Region,
        parts: RegionParts,
        labels_empty_entry: bool,
    ) -> &mut Self {
        let ir = self.ir;
        let mut predecessors = FxHashMap::<Block, Vec<Block>>::default();
        for block in ir.region_blocks(region) {
            let successors = ir.next_blocks(block);
            successors.iter().for_each(|&successor| predecessors.entry(successor).or_default().push(block));
        }
        self.text("{");
        for (number, block) in ir.region_blocks(region).enumerate() {
            if number > 0 {
                self.block_label(op, block).predecessors(predecessors.get(&block).map_or(&[], Vec::as_slice));
            } else if parts.entry_arguments && !ir.arguments(block).is_empty()
                || labels_empty_entry && (ir.first_op(block).is_none() || ir.entrances(block) > 0)
            {
                self.block_label(op, block);
            }
            self.indent += 2;
            let is_implied = |&op: &Op| !parts.terminator && ir.has(op, Traits::TERMINATOR) && ir.attrs(op).is_empty();
            self.ops(ir.block_ops(block).filter(|op| !is_implied(op)));
            self.indent -= 2;
        }
        self.line(op).text("}")
    }

    fn block_label(&mut self, op: Op, block: Block) -> &mut Self {
        self.line(op).block_name(block);
        let arguments = self.ir.arguments(block);
        if !arguments.is_empty() {
            self.text("(")
                .list(arguments, |p, argument| p.typed_argument(argument).argument_location(argument))
                .text(")");
        }
        self.text(":")
    }

    fn predecessors(&mut self, blocks: &[Block]) {
        match blocks {
            [] => self.text("  // no predecessors"),
            [_] => self.text("  // pred: "),
            _ => self.text("  // ").display(blocks.len()).text(" preds: "),
        }
        .list(blocks, |p, &block| p.block_name(block));
    }

    /// `%a: f32`
    pub fn typed_argument(&mut self, argument: Value) -> &mut Self {
        let ty = self.ir.ty(argument);
        self.value(argument).text(": ").ty(ty)
    }

    pub fn argument_location(&mut self, argument: Value) -> &mut Self {
        self.location(self.ir.argument_loc(argument), false);
        self
    }

    fn location(&mut self, loc: Loc, may_be_alias: bool) {
        if self.style.locations {
            self.text(" loc(").inner.loc(loc, may_be_alias);
            self.text(")");
        }
    }
}
