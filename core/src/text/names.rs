//! What values and blocks are called in text: MLIR's own numbering, or names that a learner can follow between passes.

use crate::ir::{Block, Definition, Ir, Label, Name, Op, Region, Traits, Value};
use crate::text::List;
use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt::Write;

#[derive(Clone, Default)]
pub(crate) struct Names {
    /// The results of one op share the name of the first, unless each has a hint or a name from the source.
    values: SecondaryMap<Value, ValueName>,
    blocks: SecondaryMap<Block, u32>,
    /// Of the blocks that go by their label in the source, and not by their number.
    labels: SecondaryMap<Block, Option<Name>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum ValueName {
    #[default]
    Unknown,
    Number(u32),
    Text(Name),
}

#[derive(Clone, Copy, PartialEq)]
enum Scheme {
    Custom,
    /// No hints, and no number comes twice.
    Generic,
    /// Keeps the names that are there, and only settles clashes.
    Readable,
}

impl Names {
    /// MLIR's names for the custom or the generic form.
    pub fn exact(ir: &Ir, is_generic: bool) -> Names {
        Namer::run(ir, Names::default(), if is_generic { Scheme::Generic } else { Scheme::Custom })
    }

    /// Names from the source where there are any. A value keeps its name for life, and an erased one still has it.
    pub fn readable(ir: &Ir) -> Names {
        Namer::run(ir, Names { values: lifelong_names(ir), ..Names::default() }, Scheme::Readable)
    }

    /// For the earlier of two IRs that are shown as one: a block that survives goes by its later number, and one that
    /// does not by a number that is free there.
    pub fn with_later_blocks(&self, ir: &Ir, later_ir: &Ir, later: &Names) -> Names {
        let survivors: FxHashSet<Block> =
            later_ir.all_ops().into_iter().flat_map(|op| later_ir.blocks_in(op)).collect();
        let mut names = self.clone();
        for &region in ir.all_ops().into_iter().flat_map(|op| ir.regions(op)) {
            let home =
                ir.region_blocks(region).find(|block| survivors.contains(block)).and_then(|it| later_ir.region_of(it));
            let Some(home) = home else { continue };
            let mut free = later_ir.region_blocks(home).count() as u32..;
            for block in ir.region_blocks(region) {
                if survivors.contains(&block) {
                    names.labels[block] = later.labels[block];
                }
                names.blocks[block] =
                    if survivors.contains(&block) { later.blocks[block] } else { free.next().unwrap_or(0) };
            }
        }
        names
    }

    pub fn knows(&self, value: Value) -> bool {
        self.values[value] != ValueName::Unknown
    }

    /// `^bb1`, or `^label`.
    pub fn format_block(&self, ir: &Ir, block: Block) -> String {
        match self.labels[block] {
            Some(label) => format!("^{}", ir.text(label)),
            None => format!("^bb{}", self.blocks[block]),
        }
    }

    /// `%name`, or `%name#1` for one of several results.
    pub fn format(&self, ir: &Ir, value: Value) -> String {
        let mut text = String::new();
        self.write_use(ir, value, &mut text);
        text
    }

    pub(super) fn write_use(&self, ir: &Ir, value: Value, out: &mut String) {
        self.write_group(ir, value, out);
        let Some(op) = ir.producer(value) else { return };
        let results = ir.result_range(op);
        let shares = |other: u32| results.contains(&other) && self.is_shared(value, Value::from_u32(other));
        if shares(value.as_u32() + 1) || shares(value.as_u32().wrapping_sub(1)) {
            // Mostly all results are one group, however many they are.
            let mut first = if shares(results.start) { results.start } else { value.as_u32() };
            while shares(first.wrapping_sub(1)) {
                first -= 1;
            }
            _ = write!(out, "#{}", value.as_u32() - first);
        }
    }

    /// Whether two results of one op go by one name.
    pub(super) fn is_shared(&self, a: Value, b: Value) -> bool {
        self.values[a] == self.values[b]
    }

    pub(super) fn write_group(&self, ir: &Ir, value: Value, out: &mut String) {
        out.push('%');
        match self.values[value] {
            ValueName::Unknown => out.push('?'),
            ValueName::Number(number) => _ = write!(out, "{number}"),
            ValueName::Text(name) => out.push_str(ir.text(name)),
        }
    }
}

/// For each block, its label in the source, unless that could be taken for the name of another.
pub(crate) fn readable_labels(ir: &Ir, region: Region) -> List<Option<Name>> {
    let mut taken = FxHashSet::default();
    let unique = |block| ir.block_label(block).filter(|&label| taken.insert(label));
    let labels: List<_> = ir.region_blocks(region).map(unique).collect();
    let entry_clashes = labels.first() == Some(&None) && taken.iter().any(|&label| ir.text(label) == "bb0");
    let has_numbers = entry_clashes || labels.iter().skip(1).any(Option::is_none);
    let is_number = |label| ir.text(label).strip_prefix("bb").is_some_and(|rest| rest.parse::<u32>().is_ok());
    labels.into_iter().map(|label| label.filter(|&label| !(has_numbers && is_number(label)))).collect()
}

/// Values are named in order of creation, and every snapshot holds all values created before it. So each snapshot
/// gives a value the same name.
fn lifelong_names(ir: &Ir) -> SecondaryMap<Value, ValueName> {
    #[derive(Default)]
    struct Function {
        next_number: u32,
        suffixes: FxHashMap<Name, u32>,
    }
    let mut names = SecondaryMap::<Value, ValueName>::with_capacity(ir.value_slots().len());
    let mut functions = FxHashMap::<Option<Name>, Function>::default();
    for value in ir.value_slots() {
        let Some(owner) = ir.owner(value) else { continue };
        if ir.producer(value).is_some() && value != ir.result(owner) && !has_own_name(ir, value) {
            names[value] = names[Value::from_u32(value.as_u32() - 1)];
            continue;
        }
        let home = std::iter::once(owner).chain(ir.ancestors(owner)).find(|&op| ir.has(op, Traits::FUNCTION));
        let function = functions.entry(home.and_then(|home| ir.symbol_name(home))).or_default();
        let stem = match ir.label(value) {
            Label::HeirOf(old) => {
                names[value] = names[old];
                continue;
            }
            Label::Named(name) => {
                names[value] = ir.text(name).parse().map_or(ValueName::Text(name), |number: u32| {
                    function.next_number = function.next_number.max(number.saturating_add(1));
                    ValueName::Number(number)
                });
                function.suffixes.entry(name).or_insert(1);
                continue;
            }
            Label::CopyOf(name) => Some(name),
            Label::None => hint(ir, owner, value),
        };
        names[value] = match stem {
            None => {
                function.next_number = function.next_number.wrapping_add(1);
                ValueName::Number(function.next_number.wrapping_sub(1))
            }
            Some(stem) => {
                let suffix = function.suffixes.entry(stem).or_insert(0);
                *suffix += 1;
                ValueName::Text(if *suffix == 1 {
                    stem
                } else {
                    ir.name(&format!("{}_{}", ir.text(stem), *suffix - 1))
                })
            }
        };
    }
    names
}

/// Of a result other than the first: whether it is named apart from the one before it, as in `%a, %b = …`.
fn has_own_name(ir: &Ir, result: Value) -> bool {
    let previous = Value::from_u32(result.as_u32() - 1);
    let is_named_apart = ir.source_name(result).is_some_and(|name| Some(name) != ir.source_name(previous));
    is_named_apart || hint_as_written(ir, result).is_some()
}

fn hint(ir: &Ir, owner: Op, value: Value) -> Option<Name> {
    Some(ir.name(&ir.info(owner).name_hint?(ir, owner, value)?))
}

/// The text of an opaque op has its names in every scheme.
fn hint_as_written(ir: &Ir, value: Value) -> Option<Name> {
    hint(ir, ir.owner(value).filter(|&owner| ir.has(owner, Traits::AS_WRITTEN))?, value)
}

#[derive(Clone, Copy, Default)]
struct Counters {
    number: u32,
    argument: u32,
    clash: u32,
}

struct Namer<'a> {
    ir: &'a Ir,
    scheme: Scheme,
    names: Names,
    counters: Counters,
    in_scope: FxHashSet<ValueName>,
    /// What `in_scope` holds, in order of arrival.
    arrivals: Vec<ValueName>,
}

impl Namer<'_> {
    fn run(ir: &Ir, names: Names, scheme: Scheme) -> Names {
        let (counters, in_scope, arrivals) = Default::default();
        let mut namer = Namer { ir, scheme, names, counters, in_scope, arrivals };
        ir.regions(ir.module()).iter().for_each(|&region| namer.name_region(region));
        namer.names
    }

    /// A whole region is named before the regions inside it, each of which starts from the state that it leaves.
    fn name_region(&mut self, region: Region) {
        let ir = self.ir;
        let outer_arrivals = self.arrivals.len();
        let mut inner_regions = Vec::new();
        if self.scheme == Scheme::Readable {
            for (block, label) in ir.region_blocks(region).zip(readable_labels(ir, region)) {
                self.names.labels[block] = label;
            }
        }
        for (number, block) in ir.region_blocks(region).enumerate() {
            self.names.blocks[block] = number as u32;
            for argument in ir.arguments(block) {
                self.names.values[argument] = self.next_name(argument, number == 0);
            }
            for op in ir.block_ops(block) {
                let mut group = None;
                for result in ir.results(op) {
                    group.take_if(|_| self.has_hints(op) && hint(ir, op, result).is_some());
                    group.take_if(|_| self.scheme == Scheme::Readable && has_own_name(ir, result));
                    self.names.values[result] = *group.get_or_insert_with(|| self.next_name(result, false));
                }
                inner_regions.extend(ir.regions(op).iter().map(|&inner| (op, inner)));
            }
        }
        let counters = self.counters;
        for (op, inner) in inner_regions.into_iter().rev() {
            // The regions of an opaque op may share one list of arguments, so they must name those alike.
            if self.scheme != Scheme::Generic || ir.has(op, Traits::AS_WRITTEN) {
                self.counters = counters;
            }
            self.name_region(inner);
        }
        self.arrivals.drain(outer_arrivals..).for_each(|name| _ = self.in_scope.remove(&name));
    }

    fn has_hints(&self, op: Op) -> bool {
        self.scheme == Scheme::Custom || self.ir.has(op, Traits::AS_WRITTEN)
    }

    fn next_name(&mut self, value: Value, is_entry_argument: bool) -> ValueName {
        let ir = self.ir;
        let may_have_hint = is_entry_argument || matches!(ir.definition(value), Definition::Result(_));
        let hinted = ir.owner(value).filter(|&owner| may_have_hint && self.has_hints(owner));
        let wanted = match hinted.and_then(|owner| hint(ir, owner, value)) {
            _ if self.scheme == Scheme::Readable => self.names.values[value],
            Some(hint) => ValueName::Text(hint),
            None if is_entry_argument => {
                self.counters.argument += 1;
                ValueName::Text(ir.name(&format!("arg{}", self.counters.argument - 1)))
            }
            None => {
                self.counters.number += 1;
                return ValueName::Number(self.counters.number - 1);
            }
        };
        let mut name = wanted;
        while !self.in_scope.insert(name) {
            let stem = if let ValueName::Text(stem) = wanted { ir.text(stem) } else { "v" };
            name = ValueName::Text(ir.name(&format!("{stem}_{}", self.counters.clash)));
            self.counters.clash += 1;
        }
        self.arrivals.push(name);
        name
    }
}
