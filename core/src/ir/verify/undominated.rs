//! Why a use is not dominated by its definition, and what would mend it.

use crate::diagnostic::Diagnostic;
use crate::ir::frontier::Frontiers;
use crate::ir::{Block, Ir, Label, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// A longer path is told by its ends.
const MOST_BLOCKS_TOLD: usize = 8;
const COMPLAINT: &str = "where its definition does not dominate it";

pub(crate) struct Undominated {
    pub user: Op,
    pub value: Value,
    /// A shortest way from the entry to the use that does not pass the definition. It is empty if the value is out of
    /// scope: it is defined in a region that the use lies outside.
    pub path: Vec<Block>,
    /// The one that the use would read comes first. There are none if no way leads from the definition to the use.
    pub arguments: Vec<MissingArgument>,
}

/// A block where the ways with the definition and those without it meet.
pub(crate) struct MissingArgument {
    pub block: Block,
    /// Each predecessor, and whether it has the value, or such an argument, to pass.
    pub sources: Vec<(Block, bool)>,
}

impl Diagnostic {
    pub fn is_of_dominance(&self) -> bool {
        self.message.ends_with(COMPLAINT)
    }
}

impl Undominated {
    pub fn new(ir: &Ir, user: Op, value: Value) -> Undominated {
        let mut found = Undominated { user, value, path: Vec::new(), arguments: Vec::new() };
        if let Some((entry, home, place)) = blocks_of(ir, user, value) {
            found.path = path_avoiding(ir, entry, home, place);
            found.arguments = missing_arguments(ir, entry, home, place);
        }
        found
    }

    /// The user is the op that defines the value, or is in one of its regions.
    fn is_in_definition(&self, ir: &Ir) -> bool {
        ir.producer(self.value).is_some_and(|it| it == self.user || ir.ancestors(self.user).any(|outer| outer == it))
    }

    pub fn diagnostic(&self, ir: &Ir) -> Diagnostic {
        let name = self.value_name(ir);
        let at_use = ir.span(self.user);
        let error = Diagnostic::error(at_use, format!("`{}` uses {name} {COMPLAINT}", ir.op_name(self.user)));
        let Some((owner, home)) = ir.owner(self.value).zip(ir.defining_block(self.value)) else { return error };
        let first_in_home = ir.first_op(home).filter(|_| ir.producer(self.value).is_none());
        let at_definition = ir.span(first_in_home.unwrap_or(owner));
        let whereabouts = match self.path.last() {
            _ if self.is_in_definition(ir) => "is a result of this op, which has no results until it is done".into(),
            None => "is defined here, in a region that the use lies outside".into(),
            Some(&place) if place == home => "is defined here, further down in the same block".into(),
            Some(_) if first_in_home.is_some() => {
                format!("is an argument of {}, which starts here", block_name(ir, home))
            }
            Some(_) => format!("is defined here, in {}", block_name(ir, home)),
        };
        let mut error = error.with_note(at_definition, format!("{name} {whereabouts}"));
        if self.path.last().is_none_or(|&place| place == home) && self.arguments.is_empty() {
            return error;
        }
        if self.path.last() != Some(&home) {
            let path = format_path(ir, &self.path);
            error = error.with_note(at_use, format!("the path {path} reaches the use without passing the definition"));
        }
        match self.arguments.first() {
            Some(argument) => {
                let start = ir.first_op(argument.block).map_or(at_use, |op| ir.span(op));
                error.with_note(start, self.remedy(ir, argument))
            }
            None => {
                error.with_note(at_use, "no path leads from the definition to the use, so no block argument can help")
            }
        }
    }

    fn remedy(&self, ir: &Ir, argument: &MissingArgument) -> String {
        let sources = |has_value| {
            let blocks = argument.sources.iter().filter(|source| source.1 == has_value).take(MOST_BLOCKS_TOLD);
            blocks.map(|source| block_name(ir, source.0)).collect::<Vec<_>>().join(" and ")
        };
        let block = block_name(ir, argument.block);
        let name = self.value_name(ir);
        let mut remedy = format!("give {block} an argument, and use that: pass {name} from {}", sources(true));
        if argument.sources.iter().any(|source| !source.1) {
            remedy += &format!(", and another value from {}", sources(false));
        }
        if let Some(earlier) = self.arguments.get(1) {
            let others = if self.arguments.len() > 2 { ", among others," } else { "" };
            remedy += &format!(". On the way, {}{others} needs such an argument too", block_name(ir, earlier.block));
        }
        remedy
    }

    fn value_name(&self, ir: &Ir) -> String {
        let first = ir.producer(self.value).map_or(self.value, |op| ir.result(op));
        match (ir.label(self.value), ir.label(first)) {
            (Label::Named(name), _) => format!("`%{}`", ir.text(name)),
            (_, Label::Named(name)) => format!("`%{}#{}`", ir.text(name), self.value.as_u32() - first.as_u32()),
            _ => "a value".into(),
        }
    }
}

/// In the region of the definition: the entry, the block of the definition, and the block that holds the use.
fn blocks_of(ir: &Ir, user: Op, value: Value) -> Option<(Block, Block, Block)> {
    let home = ir.defining_block(value)?;
    let region = ir.region_of(home)?;
    let mut around = std::iter::once(user).chain(ir.ancestors(user)).filter_map(|op| ir.block_of(op));
    let place = around.find(|&block| ir.region_of(block) == Some(region))?;
    Some((ir.entry_block(region)?, home, place))
}

fn path_avoiding(ir: &Ir, entry: Block, avoided: Block, goal: Block) -> Vec<Block> {
    let mut came_from = FxHashMap::from_iter([(entry, None)]);
    let mut pending = VecDeque::from([entry]);
    while let Some(block) = pending.pop_front() {
        for &next in ir.next_blocks(block).iter().filter(|_| block != avoided) {
            came_from.entry(next).or_insert_with(|| {
                pending.push_back(next);
                Some(block)
            });
        }
    }
    let mut path: Vec<Block> = std::iter::successors(Some(goal), |block| *came_from.get(block)?).collect();
    path.reverse();
    path
}

/// The arguments that SSA construction would place for a variable that is assigned only in `home`.
fn missing_arguments(ir: &Ir, entry: Block, home: Block, place: Block) -> Vec<MissingArgument> {
    let mut frontiers = Frontiers::new(ir, entry);
    let joins: FxHashSet<Block> = frontiers.iterated(&[home]).into_iter().collect();
    let tree = &frontiers.tree;
    // The block whose definition, or whose new argument, is the latest at the end of each block.
    let mut latest = FxHashMap::<Block, Block>::default();
    let mut predecessors = FxHashMap::<Block, Vec<Block>>::default();
    for &block in tree.preorder() {
        let inherited = tree.parent(block).and_then(|parent| latest.get(&parent).copied());
        let own = (block == home || joins.contains(&block)).then_some(block);
        latest.extend(own.or(inherited).map(|source| (block, source)));
        for &next in ir.next_blocks(block) {
            predecessors.entry(next).or_default().push(block);
        }
    }
    let at_use =
        if joins.contains(&place) { Some(place) } else { tree.parent(place).and_then(|it| latest.get(&it).copied()) };
    let mut arguments = Vec::new();
    let mut pending = VecDeque::from_iter(at_use.filter(|block| joins.contains(block)));
    while let Some(block) = pending.pop_front() {
        let Some(mut sources) = predecessors.remove(&block) else { continue };
        sources.dedup();
        pending.extend(sources.iter().filter_map(|source| latest.get(source)).filter(|&&earlier| earlier != home));
        let sources = sources.into_iter().map(|source| (source, latest.contains_key(&source))).collect();
        arguments.push(MissingArgument { block, sources });
    }
    arguments
}

fn block_name(ir: &Ir, block: Block) -> String {
    let number = || ir.region_of(block).and_then(|region| ir.region_blocks(region).position(|other| other == block));
    match ir.block_label(block) {
        Some(label) => format!("`^{}`", ir.text(label)),
        None => format!("`^bb{}`", number().unwrap_or(0)),
    }
}

fn format_path(ir: &Ir, path: &[Block]) -> String {
    let names = |blocks: &[Block]| blocks.iter().map(|&block| block_name(ir, block)).collect::<Vec<_>>().join(" → ");
    match path.len() {
        ..=MOST_BLOCKS_TOLD => names(path),
        length => {
            format!("{} → … → {}", names(&path[..MOST_BLOCKS_TOLD / 2]), names(&path[length - MOST_BLOCKS_TOLD / 2..]))
        }
    }
}
