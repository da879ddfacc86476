//! Tidies a finished function: drops what nothing reads, picks an order, nests what is read at once, and renumbers the locals.

use super::code::{Argument, Function, Instr, Kind, Local, LocalName, Statement};
use super::schedule::schedule;
use crate::sort::SharedSort;
use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A deeper expression is harder to read than two lines.
const MOST_NESTING: usize = 3;
/// With more locals than this, those whose lives do not overlap are merged, and lose their names.
const MOST_NAMED_LOCALS: usize = 2_000;

pub(super) fn tidy(mut function: Function) -> Function {
    let reads = drop_unread(&mut function);
    fuse_splats(&mut function, &reads);
    schedule(&mut function, &reads);
    nest(&mut function, &reads);
    renumber(&mut function);
    function
}

impl Statement {
    /// Visits each local that it reads or sets.
    fn for_each_local(&mut self, visit: &mut impl FnMut(&mut Local)) {
        for argument in &mut self.arguments {
            match argument {
                Argument::Local(local) => visit(local),
                Argument::Nested(inner) => inner.for_each_local(visit),
                Argument::Constant(..) => {}
            }
        }
        self.results.iter_mut().for_each(visit);
    }

    pub fn read_locals(&self) -> impl Iterator<Item = Local> {
        self.arguments.iter().filter_map(|it| if let Argument::Local(local) = it { Some(*local) } else { None })
    }

    fn depth(&self) -> usize {
        let depth_of = |it: &Argument| if let Argument::Nested(inner) = it { inner.depth() } else { 0 };
        1 + self.arguments.iter().map(depth_of).max().unwrap_or(0)
    }
}

/// Returns how often each local is still read.
fn drop_unread(function: &mut Function) -> SecondaryMap<Local, u32> {
    let mut reads = SecondaryMap::<Local, u32>::new();
    function.body.iter().flat_map(Statement::read_locals).for_each(|local| reads[local] += 1);
    let mut verdicts = Vec::with_capacity(function.body.len());
    for statement in function.body.iter().rev() {
        let is_needed = !statement.is_removable || statement.results.iter().any(|&result| reads[result] > 0);
        statement.read_locals().filter(|_| !is_needed).for_each(|local| reads[local] -= 1);
        verdicts.push(is_needed);
    }
    function.body.retain(|_| verdicts.pop() == Some(true));
    reads
}

/// A load that only a splat reads becomes one instruction with it, which needs no shuffle.
fn fuse_splats(function: &mut Function, reads: &SecondaryMap<Local, u32>) {
    let loads = code![i32_load, i64_load, f32_load, f64_load];
    let splats = code![i32x4_splat, i64x2_splat, f32x4_splat, f64x2_splat];
    let mut places = SecondaryMap::<Local, Option<(usize, u32)>>::new();
    let mut body = Vec::<Statement>::with_capacity(function.body.len());
    for statement in std::mem::take(&mut function.body) {
        match (&statement.instr, &statement.arguments[..]) {
            (&Instr::Access(code, offset), _) if loads.contains(&code) => {
                places[statement.results[0]] = Some((body.len(), offset));
            }
            (Instr::Plain(code), &[Argument::Local(scalar)]) if splats.contains(code) && reads[scalar] == 1 => {
                if let Some((at, offset)) = places[scalar] {
                    let (kind, name) = function.locals[scalar].clone();
                    body[at].instr =
                        Instr::Access(code![v128_load32_splat, v128_load64_splat][kind.bytes() / 8], offset);
                    function.locals[statement.results[0]].1 = name;
                    body[at].results = statement.results;
                    continue;
                }
            }
            _ => {}
        }
        body.push(statement);
    }
    function.body = body;
}

fn nest(function: &mut Function, reads: &SecondaryMap<Local, u32>) {
    // The body is rewritten in place, and the first `kept` statements are done.
    let body = &mut function.body;
    let mut kept = 0_usize;
    for at in 0..body.len() {
        let mut statement = std::mem::take(&mut body[at]);
        let is_copy = statement.instr == Instr::Copy;
        for argument in statement.arguments.iter_mut().rev() {
            let Argument::Local(local) = *argument else { continue };
            let is_passing = reads[local] == 1 && (is_copy || function.locals[local].1 == LocalName::Temporary);
            // Only a copy sets a local that other statements set too.
            let is_source = |last: &Statement| {
                last.results[..] == [local] && last.instr != Instr::Copy && last.depth() < MOST_NESTING
            };
            if is_passing && body[..kept].last().is_some_and(is_source) {
                kept -= 1;
                let mut source = std::mem::take(&mut body[kept]);
                source.results.clear();
                *argument = Argument::Nested(Box::new(source));
            }
        }
        body[kept] = statement;
        kept += 1;
    }
    body.truncate(kept);
}

/// The first and the last statement during which each local holds something. One that lives into a loop lives through it.
fn lives(function: &mut Function) -> SecondaryMap<Local, Option<(usize, usize)>> {
    let mut ends = vec![0; function.body.len()];
    let mut open = Vec::new();
    for (at, statement) in function.body.iter().enumerate() {
        match statement.instr {
            Instr::Block(_) | Instr::Loop(_) | Instr::If => open.push(at),
            Instr::End => ends[open.pop().unwrap_or(0)] = at,
            _ => {}
        }
    }
    let mut lives = SecondaryMap::<Local, Option<(usize, usize)>>::new();
    let mut loops = Vec::<usize>::new();
    for (at, statement) in function.body.iter_mut().enumerate() {
        loops.retain(|&start| ends[start] > at);
        loops.extend(matches!(statement.instr, Instr::Loop(_)).then_some(at));
        statement.for_each_local(&mut |&mut local| {
            let (first, last) = lives[local].unwrap_or((at, at));
            let entered = loops.iter().find(|&&start| start > first);
            lives[local] = Some((first, last.max(entered.map_or(at, |&start| ends[start]))));
        });
    }
    lives
}

/// Leaves only the locals that are in use. Engines allow a function some tens of thousands, so a large one shares them.
fn renumber(function: &mut Function) {
    let lives = lives(function);
    let mut used: Vec<_> =
        lives.iter().skip(function.parameters).filter_map(|(local, life)| Some(((*life)?, local))).collect();
    used.shared_sort();
    // Behind a `br_table`, the order of the statements does not tell which values are alive.
    let may_share =
        used.len() > MOST_NAMED_LOCALS && !function.body.iter().any(|it| matches!(it.instr, Instr::BrTable(_)));
    let mut locals: PrimaryMap<Local, _> = function.locals.values().take(function.parameters).cloned().collect();
    let mut renamed: Vec<_> = function.locals.keys().collect();
    let mut busy: [BinaryHeap<Reverse<(usize, Local)>>; Kind::V128 as usize + 1] = Default::default();
    for ((first, last), local) in used {
        let (kind, name) = function.locals[local].clone();
        let free =
            busy[kind as usize].peek().filter(|Reverse((until, _))| may_share && *until < first).map(|it| it.0.1);
        if let Some(free) = free {
            busy[kind as usize].pop();
            locals[free].1 = LocalName::Temporary;
        }
        renamed[local.index()] = free.unwrap_or_else(|| locals.push((kind, name)));
        busy[kind as usize].push(Reverse((last, renamed[local.index()])));
    }
    function
        .body
        .iter_mut()
        .for_each(|statement| statement.for_each_local(&mut |local| *local = renamed[local.index()]));
    function.locals = locals;
}
