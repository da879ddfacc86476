//! Which op of one dump is which op of the next. The two share no handles, and their values are numbered afresh.
//!
//! Locations decide where there are any. Otherwise each function's ops are aligned as a diff aligns lines, in rounds
//! that ask for less and less: the same computation all the way up, the same operands, the same attributes, the same name.

use crate::ir::{Definition, Ir, List, Loc, LocKind, Op, Traits};
use crate::sort::SharedSort;
use cranelift_entity::SecondaryMap;
use imara_diff::{Algorithm, Diff, InternedInput};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::{BuildHasher, Hash};

/// Of a fused location's parts; and of the old ops that a new one is said to stem from.
const MOST_SOURCES: usize = 8;

/// An op goes by its place: its number in the order of the text, where the module is 0.
#[derive(Default)]
pub(super) struct Matching {
    /// An op that lives on.
    pub kept: Vec<Pair>,
    /// An op that is gone, and one that took its place.
    pub heirs: Vec<Pair>,
}

#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub old: usize,
    pub new: usize,
    pub is_guess: bool,
}

/// Hashes of one op. Each covers all that those before it cover.
#[derive(Clone, Copy, Default)]
struct Keys {
    /// Of the symbols around it.
    home: u64,
    name: u64,
    attrs: u64,
    operands: u64,
    computation: u64,
}

struct Side<'a> {
    ir: &'a Ir,
    ops: Vec<Op>,
    places: SecondaryMap<Op, usize>,
    keys: Vec<Keys>,
    partners: Vec<Option<usize>>,
}

/// Ops of both sides that lie between the same matches.
type Gap = [Vec<usize>; 2];

struct Matcher<'a> {
    sides: [Side<'a>; 2],
    matching: Matching,
}

fn hash(item: impl Hash) -> u64 {
    FxBuildHasher.hash_one(item)
}

/// Both must be of one context.
pub(super) fn match_ops(old: &Ir, new: &Ir) -> Matching {
    let mut matcher = Matcher { sides: [Side::new(old), Side::new(new)], matching: Matching::default() };
    matcher.keep(0, 0, false);
    let mut homes = IndexMap::<u64, Gap, FxBuildHasher>::default();
    for (side, Side { keys, .. }) in matcher.sides.iter().enumerate() {
        (1..keys.len()).for_each(|place| homes.entry(keys[place].home).or_default()[side].push(place));
    }
    let gaps: Vec<_> = homes.into_values().flat_map(|home| matcher.match_home(home)).collect();
    matcher.find_heirs_by_location();
    matcher.guess_heirs(&gaps);
    matcher.matching
}

impl<'a> Side<'a> {
    fn new(ir: &'a Ir) -> Side<'a> {
        let ops = ir.all_ops();
        let mut places = SecondaryMap::with_capacity(ir.op_slots());
        ops.iter().enumerate().for_each(|(place, &op)| places[op] = place);
        let mut keys = vec![Keys::default(); ops.len()];
        let symbol = |op: Op| ir.symbol_name(op).or_else(|| ir.as_name(ir.attr(op, "sym_name")?));
        for (place, &op) in ops.iter().enumerate().skip(1) {
            let parent = ir.parent(op).unwrap_or(ops[0]);
            let outer = keys[places[parent]].home;
            let home = symbol(parent).filter(|_| parent != ops[0]).map_or(outer, |name| hash((outer, name)));
            let name = hash((home, ir.op_name(op), symbol(op), ir.results(op).len(), ir.regions(op).len()));
            // An opaque op's text has its types, and those of its values depend on their uses.
            let types = if ir.has(op, Traits::AS_WRITTEN) { List::new() } else { ir.types(&ir.results(op)) };
            let attrs = hash((name, ir.attr_dictionary(op), types));
            let with_operands = |of_producer: fn(&Keys) -> u64| {
                ir.operands(op).iter().fold(attrs, |so_far, &value| {
                    let (owner, first, key): (_, _, fn(&Keys) -> u64) = match ir.definition(value) {
                        Definition::Result(producer) => (producer, ir.result(producer), of_producer),
                        Definition::Argument(block) => {
                            (ir.block_owner(block).unwrap_or(op), ir.first_argument(block), |keys| keys.name)
                        }
                        Definition::Forward => return so_far,
                    };
                    hash((so_far, key(&keys[places[owner]]), value.as_u32() - first.as_u32()))
                })
            };
            let operands = with_operands(|keys| keys.attrs);
            keys[place] = Keys { home, name, attrs, operands, computation: with_operands(|keys| keys.computation) };
        }
        Side { ir, partners: vec![None; ops.len()], ops, places, keys }
    }

    fn loc(&self, place: usize) -> Option<Loc> {
        Some(self.ir.loc(self.ops[place])).filter(|&loc| loc != Loc::Unknown)
    }

    /// It is alike for `arith.mulf` and `llvm.fmul`, and for `arith.addi` and `llvm.add`, in one function.
    fn mnemonic_key(&self, place: usize) -> u64 {
        let (ir, op) = (self.ir, self.ops[place]);
        let mut letters: List<_> =
            ir.op_name(op).bytes().rev().take_while(|&it| it != b'.').filter(|&it| it != b'i').collect();
        letters.shared_sort();
        hash((self.keys[place].home, letters, ir.symbol_name(op)))
    }

    fn is_free(&self, place: usize) -> bool {
        self.partners[place].is_none()
    }

    fn free(&self) -> impl Iterator<Item = usize> {
        (0..self.ops.len()).filter(|&place| self.is_free(place))
    }

    /// The location, and those that it was fused or inlined from.
    fn location_parts(&self, place: usize) -> List<Loc> {
        let mut parts = List::from_iter(self.loc(place));
        let mut next = 0;
        while let Some(&Loc::Compound(compound)) = parts.get(next).filter(|_| parts.len() < MOST_SOURCES) {
            match self.ir.loc_kind(compound) {
                LocKind::Fused(inner) | LocKind::Tagged(_, inner) => {
                    parts.extend(inner.iter().copied().take(MOST_SOURCES))
                }
                LocKind::CallSite { callee, caller } => parts.extend([*callee, *caller]),
                LocKind::File { .. } | LocKind::Named(..) => {}
            }
            next += 1;
        }
        parts
    }
}

impl Matcher<'_> {
    fn keep(&mut self, old: usize, new: usize, may_be_guess: bool) {
        let [before, after] = &mut self.sides;
        let is_located = before.loc(old).is_some() && before.loc(old) == after.loc(new);
        let is_guess = may_be_guess && !is_located && !after.ir.has(after.ops[new], Traits::SYMBOL);
        before.partners[old] = Some(new);
        after.partners[new] = Some(old);
        self.matching.kept.push(Pair { old, new, is_guess });
    }

    /// Returns what is left over.
    fn match_home(&mut self, home: Gap) -> Vec<Gap> {
        let is_same =
            |(&old, &new): (&usize, &usize)| self.sides[0].keys[old].computation == self.sides[1].keys[new].computation;
        if home[0].len() == home[1].len() && home[0].iter().zip(&home[1]).all(is_same) {
            home[0].iter().zip(&home[1]).for_each(|(&old, &new)| self.keep(old, new, false));
            return Vec::new();
        }
        let located = |side: &Side, place, key| side.loc(place).map(|loc| hash((key, loc)));
        self.match_in_any_order(&home, |side, place| located(side, place, side.keys[place].computation));
        self.match_in_any_order(&home, |side, place| located(side, place, side.keys[place].attrs));
        self.match_in_any_order(&home, |side, place| located(side, place, side.keys[place].name));
        let gaps = self.align(vec![home.clone()], |side, place| side.keys[place].computation);
        // These have moved.
        self.match_in_any_order(&home, |side, place| Some(side.keys[place].computation));
        let gaps = self.align(gaps, |side, place| side.keys[place].operands);
        // From here on, two locations that differ outweigh the likeness.
        let gaps = self.align(gaps, |side, place| hash((side.keys[place].attrs, side.loc(place))));
        self.align(gaps, |side, place| {
            // Two constants have nothing in common.
            let op = side.ops[place];
            let is_bare = side.ir.operands(op).is_empty() && side.ir.regions(op).is_empty();
            hash((if is_bare { side.keys[place].attrs } else { side.keys[place].name }, side.loc(place)))
        })
    }

    fn match_in_any_order(&mut self, home: &Gap, key: impl Fn(&Side, usize) -> Option<u64>) {
        let mut waiting = FxHashMap::<u64, Vec<usize>>::default();
        for &old in home[0].iter().rev().filter(|&&old| self.sides[0].is_free(old)) {
            key(&self.sides[0], old).into_iter().for_each(|key| waiting.entry(key).or_default().push(old));
        }
        for &new in &home[1] {
            let key = key(&self.sides[1], new).filter(|_| self.sides[1].is_free(new));
            if let Some(old) = key.and_then(|key| waiting.get_mut(&key)?.pop()) {
                self.keep(old, new, true);
            }
        }
    }

    fn align(&mut self, gaps: Vec<Gap>, key: impl Fn(&Side, usize) -> u64) -> Vec<Gap> {
        let mut left = Vec::new();
        for mut gap in gaps {
            (0..2).for_each(|side| gap[side].retain(|&place| self.sides[side].is_free(place)));
            if gap.iter().any(Vec::is_empty) {
                continue;
            }
            let mut input = InternedInput::default();
            input.update_before(gap[0].iter().map(|&place| key(&self.sides[0], place)));
            input.update_after(gap[1].iter().map(|&place| key(&self.sides[1], place)));
            let diff = Diff::compute(Algorithm::Myers, &input);
            let old = (0..).zip(&gap[0]).filter(|&(index, _)| !diff.is_removed(index));
            let new = (0..).zip(&gap[1]).filter(|&(index, _)| !diff.is_added(index));
            old.zip(new).for_each(|((_, &old), (_, &new))| self.keep(old, new, true));
            let part =
                |side: usize, range: std::ops::Range<u32>| gap[side][range.start as usize..range.end as usize].into();
            left.extend(diff.hunks().map(|hunk| [part(0, hunk.before), part(1, hunk.after)]));
        }
        left
    }

    /// A pattern gives what it makes the location of the op that it replaces.
    fn find_heirs_by_location(&mut self) {
        let [before, after] = &self.sides;
        let mut gone = FxHashMap::<Loc, List<usize>>::default();
        for (old, loc) in before.free().filter_map(|old| Some((old, before.loc(old)?))) {
            let alike = gone.entry(loc).or_default();
            alike.extend((alike.len() < MOST_SOURCES).then_some(old));
        }
        for new in after.free() {
            for alike in after.location_parts(new).iter().filter_map(|loc| gone.get(loc)) {
                self.matching.heirs.extend(alike.iter().map(|&old| Pair { old, new, is_guess: alike.len() > 1 }));
            }
        }
    }

    /// Without locations, an heir is named much like the old op, feeds what that fed, or stands where it stood.
    fn guess_heirs(&mut self, gaps: &[Gap]) {
        let [before, after] = &self.sides;
        let mut counterparts = before.partners.clone();
        self.matching.heirs.iter().for_each(|pair| counterparts[pair.old] = Some(pair.new));
        let mut guess = |counterparts: &mut [Option<usize>], old: usize, new: usize| {
            let is_open = before.loc(old).is_none() || after.loc(new).is_none();
            if counterparts[old].is_none() && after.is_free(new) && is_open {
                counterparts[old] = Some(new);
                let symbol = before.ir.symbol_name(before.ops[old]);
                let is_guess = symbol.is_none() || symbol != after.ir.symbol_name(after.ops[new]);
                self.matching.heirs.push(Pair { old, new, is_guess });
            }
        };
        let symbol_key =
            |side: &Side, place: usize| Some((side.keys[place].home, side.ir.symbol_name(side.ops[place])?));
        let symbols: FxHashMap<_, _> = after.free().filter_map(|new| Some((symbol_key(after, new)?, new))).collect();
        for (old, &new) in before.free().filter_map(|old| Some((old, symbols.get(&symbol_key(before, old)?)?))) {
            guess(&mut counterparts, old, new);
        }
        let is_last = |side: &Side, place: usize| side.ir.next_op(side.ops[place]).is_none();
        for [old, new] in gaps {
            match (old.last(), new.last()) {
                (Some(&old), Some(&new)) if is_last(before, old) && is_last(after, new) => {
                    guess(&mut counterparts, old, new)
                }
                _ => {}
            }
        }
        let mut namesakes = IndexMap::<_, Gap, FxBuildHasher>::default();
        for (index, side) in self.sides.iter().enumerate() {
            side.free().for_each(|place| namesakes.entry(side.mnemonic_key(place)).or_default()[index].push(place));
        }
        for [old, new] in namesakes.values().filter(|[old, new]| old.len() == new.len()) {
            old.iter().zip(new).for_each(|(&old, &new)| guess(&mut counterparts, old, new));
        }
        for old in (0..before.ops.len()).rev() {
            let Some(new) = counterparts[old] else { continue };
            let [were, are] = [before.ir.operands(before.ops[old]), after.ir.operands(after.ops[new])];
            for (&was, &is) in were.iter().zip(are).filter(|_| were.len() == are.len()) {
                if let Some((gone, heir)) = before.ir.producer(was).zip(after.ir.producer(is)) {
                    guess(&mut counterparts, before.places[gone], after.places[heir]);
                }
            }
        }
        for [old, new] in gaps.iter().filter(|[old, new]| old.len() == new.len()) {
            let is_no_symbol = |(old, _): &(&usize, &usize)| !before.ir.has(before.ops[**old], Traits::SYMBOL);
            old.iter().zip(new).filter(is_no_symbol).for_each(|(&old, &new)| guess(&mut counterparts, old, new));
        }
    }
}
