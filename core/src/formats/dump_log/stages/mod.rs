//! Sorts dumps into stages.
//!
//! Neighbouring passes on functions all run on one function before the next, and with threads in any order. But each
//! function meets them in the pipeline's order. So a dump belongs to the first stage of its pass that comes after the
//! last one to have touched its unit, and starts a new stage if there is none.

mod placing;

use super::fingerprint::Fingerprinter;
use super::header::Header;
use super::nested::inner_dumps;
use super::units::{Head, Key, MODULE, Unit, lines};
use super::{Dump, Log, LogStage, Outcome, Patch};
use crate::limits;
use rustc_hash::{FxHashMap, FxHashSet};

/// Of more units with one name, only so many are compared with a dump.
const MOST_NAMESAKES: usize = 64;
const MOST_ERRORS_OF_STAGE: usize = 5;

const BORROWED: &str = "The log has only functions here. The rest of the module is taken from a later dump.";
const MADE_UP: &str = "The log has only functions here, so the rest of the module is missing.";
const REVEALED: &str =
    "The log shows parts of the module here for the first time, so they may be older than this pass.";
const ONLY_FUNCTIONS: &str =
    "The functions are as they were. The log does not show the rest of the module before this pass.";
const PARTIAL: &str = "The log has only functions after this pass. The rest of the module is as it was before.";
const CUT_SHORT: &str = "The log ends, or is cut, in the middle of this dump.";

type Address = Vec<usize>;

struct Stage {
    log_stage: LogStage,
    has_after_dump: bool,
    has_result: bool,
    added_lines: isize,
}

struct Arranger<'a> {
    text: &'a str,
    dumps: &'a [Dump],
    /// Of the op that each dump shows.
    keys: &'a [Key],
    unit_names: FxHashSet<&'a str>,
    /// The key of the outermost module, and those that are known to lie inside it.
    top: Key,
    inner_keys: FxHashSet<Key>,
    /// As the log has shown it so far.
    module: Unit,
    addresses: FxHashMap<Key, Vec<Address>>,
    /// The first stands for the input.
    stages: Vec<Stage>,
    stages_of_pass: FxHashMap<(&'a str, bool), Vec<usize>>,
    patches: Vec<Patch>,
    /// What the stages lack until a whole module is dumped.
    gap: Option<&'static str>,
}

pub(super) fn arrange(mut text: String, mut dumps: Vec<Dump>, errors: &[(usize, String)]) -> Result<Log, String> {
    let count = dumps.len();
    let start = text.len();
    text += "module {\n}\n";
    let empty_module = start..text.len();
    let nothing = || start..start;
    dumps.push(Dump {
        header: Header::default(),
        above: nothing(),
        op: empty_module,
        below: nothing(),
        is_cut_short: false,
    });

    let heads: Vec<_> =
        dumps.iter().map(|dump| Head::of(lines(&text, dump.op.clone()).next()?.1.trim_start())).collect();
    let keys: Vec<_> = heads.iter().map(|head| head.as_ref().map(Head::key).unwrap_or_default()).collect();
    let first = heads[..count].iter().position(Option::is_some).ok_or("none of its dumps holds an op of MLIR")?;
    let anchors = dumps.iter().filter_map(|dump| Some(&*dump.header.anchor.as_ref()?.0));
    let mut arranger = Arranger {
        text: &text,
        dumps: &dumps,
        keys: &keys,
        unit_names: heads.iter().flatten().map(|head| head.name).chain(anchors).collect(),
        top: Key::default(),
        inner_keys: FxHashSet::default(),
        module: Unit::default(),
        addresses: FxHashMap::default(),
        stages: vec![Stage::new(&Header::default(), None)],
        stages_of_pass: FxHashMap::default(),
        patches: Vec::new(),
        gap: None,
    };
    arranger.start(first);
    let mut stage_of_dump = vec![0; first];
    let is_inner = inner_dumps(&dumps[..count], &keys);
    for (dump, &is_inner) in is_inner.iter().enumerate().skip(first) {
        let stage = if is_inner { stage_of_dump.last().copied().unwrap_or(0) } else { arranger.add(dump) };
        stage_of_dump.push(stage);
        if arranger.stages.len() > limits::LOG_STAGES + 1 {
            return Err(format!("it is past the limit of {} stages", limits::LOG_STAGES));
        }
    }
    arranger.attach_errors(errors, &stage_of_dump);
    let (stages, patches) = arranger.finish(dumps[first].header.is_before);
    Ok(Log { stages, text, dumps, patches })
}

impl Stage {
    fn new(header: &Header, gap: Option<&'static str>) -> Stage {
        let Header { pass, class, .. } = header.clone();
        let log_stage =
            LogStage { pass, class, outcome: Outcome::Unchanged, lines: 0, error: None, gap, reveals: false };
        Stage { log_stage, has_after_dump: false, has_result: false, added_lines: 0 }
    }

    fn note_change(&mut self) {
        if self.log_stage.outcome == Outcome::Unchanged {
            self.log_stage.outcome = Outcome::Changed;
        }
    }
}

impl<'a> Arranger<'a> {
    fn units(&self, dump: usize) -> Unit {
        Unit::of_dump(self.text, self.dumps, dump, &self.unit_names)
    }

    fn with_fingerprints(&self, mut unit: Unit) -> Unit {
        Fingerprinter::new(self.text, &self.dumps[unit.dump]).fill(&mut unit);
        unit
    }

    /// Finds the module that the first dumps go into.
    fn start(&mut self, first: usize) {
        let empty = self.dumps.len() - 1;
        let modules = || (first..empty).filter(|&dump| self.keys[dump].0 == MODULE);
        let largest = modules().max_by_key(|&dump| self.dumps[dump].op.len()).unwrap_or(empty);
        self.top = self.keys[largest].clone();
        self.units(largest)
            .for_each_inner(&mut Vec::new(), &mut |_, unit| _ = self.inner_keys.insert(unit.key.clone()));
        let is_whole = |dump: usize| self.keys[dump] == self.top || self.dumps[dump].header.anchor.is_some();
        let next_whole = (first..empty).find(|&dump| is_whole(dump)).unwrap_or(empty);
        let later = self.units(next_whole);
        let module = match next_whole == first {
            true => later,
            false if next_whole < empty && self.frames(&later, &self.keys[first..next_whole]) => {
                self.gap = Some(BORROWED).filter(|_| !self.dumps[next_whole].header.is_before);
                later
            }
            false => {
                self.gap = Some(MADE_UP);
                self.units(empty)
            }
        };
        self.stages[0].log_stage.gap = self.gap;
        self.patch(0, Vec::new(), self.with_fingerprints(module));
    }

    /// Whether a module has just these units, and besides them only ops of one line, such as globals.
    fn frames(&self, module: &Unit, keys: &[Key]) -> bool {
        let mut own = FxHashSet::default();
        module.for_each_inner(&mut Vec::new(), &mut |_, unit| {
            own.extend(unit.children.is_empty().then(|| unit.key.clone()))
        });
        let own_lines = module.own_text().flat_map(|range| lines(self.text, range));
        own == keys.iter().cloned().collect() && own_lines.filter(|(_, line)| line.ends_with('{')).count() == 1
    }

    /// Returns the stage that the dump is about.
    fn add(&mut self, dump: usize) -> usize {
        let Dump { header, is_cut_short, .. } = &self.dumps[dump];
        let (address, unit) = match self.dumps[dump].op.is_empty() {
            true => (Vec::new(), None),
            false => self.locate(dump).map_or_else(|| (Vec::new(), None), |(address, unit)| (address, Some(unit))),
        };
        let last = self.last_stage_at(&address);
        let is_awaited = self.module.at(&address).is_some_and(|old| old.awaits_result && old.dumped_at == last);
        let stage = match unit {
            Some(unit) if header.is_before => self.add_before(dump, &address, unit, last),
            unit => {
                let is_paired = is_awaited && !header.is_before && self.stages[last].log_stage.pass == header.pass;
                let stage = if is_paired { last } else { self.stage_after(last, header, false) };
                unit.into_iter().for_each(|unit| self.add_result(stage, &address, unit, dump));
                self.stages[stage].has_after_dump |= !header.is_before;
                stage
            }
        };
        self.note_visit(&address, stage, header.is_before);
        let log_stage = &mut self.stages[stage].log_stage;
        if header.has_failed {
            log_stage.outcome = Outcome::Failed;
        }
        if *is_cut_short {
            log_stage.gap = Some(CUT_SHORT);
        }
        stage
    }

    /// A dump before a pass shows what the last one left.
    fn add_before(&mut self, dump: usize, address: &Address, unit: Unit, mut last: usize) -> usize {
        let header = &self.dumps[dump].header;
        let old = self.module.at(address);
        let differs = old.is_none_or(|old| old.fingerprint() != unit.fingerprint());
        let was_dumped_alike = old.is_some_and(|old| old.dumped_at == last && last > 0);
        if !self.stages[last].has_after_dump {
            if !address.is_empty() && !self.stages[last].has_result && self.module.dumped_at == last && last > 0 {
                self.keep_only_dumped(dump, last);
            }
            self.add_result(last, address, unit, dump);
        } else if differs && was_dumped_alike {
            last = self.stage_after(last, header, true);
            self.add_result(last, address, unit, dump);
        } else {
            let stage = self.stage_after(last, header, false);
            self.patch(stage, address.clone(), unit);
            self.gap.take_if(|_| address.is_empty());
            return stage;
        }
        self.stage_after(last, header, false)
    }

    fn add_result(&mut self, stage: usize, address: &Address, unit: Unit, dump: usize) {
        let old = self.module.at(address).filter(|old| old.dump < dump || address.is_empty());
        let differs = old.is_none_or(|old| old.fingerprint() != unit.fingerprint());
        let gap = if address.is_empty() { self.gap.take() } else { self.gap.filter(|_| old.is_none()) };

        let has_unseen_parts = !address.is_empty()
            || unit.own_lines > 2
            || unit.children.iter().any(|it| !self.addresses.contains_key(&it.key));
        let log_stage = &mut self.stages[stage].log_stage;
        if has_unseen_parts && gap == Some(MADE_UP) && stage > 1 {
            (log_stage.reveals, log_stage.gap) = (true, Some(REVEALED));
        } else if address.is_empty() {
            log_stage.gap = (gap.is_some() && !differs).then_some(ONLY_FUNCTIONS);
        }
        if differs {
            self.stages[stage].note_change();
        }
        self.stages[stage].has_result = true;
        self.patch(stage, address.clone(), unit);
    }

    /// After a pass on the module there are only dumps of functions. Those that are not among them are gone.
    fn keep_only_dumped(&mut self, first: usize, stage: usize) {
        if self.dumps[first].header.anchor.is_some() {
            let whole = self.with_fingerprints(self.units(first));
            let visits = (self.module.dumped_at, self.module.entered_at);
            self.add_result(stage, &Vec::new(), whole, first);
            (self.module.dumped_at, self.module.entered_at) = visits;
            return;
        }
        let keys: FxHashSet<_> = self.keys[first..].iter().take_while(|key| **key != self.top).collect();
        let is_gone = |child: &Unit| child.key.0 == self.keys[first].0 && !keys.contains(&child.key);
        let gone: Vec<_> = (0..self.module.children.len()).filter(|&it| is_gone(&self.module.children[it])).collect();
        for index in gone {
            self.patch(stage, vec![index], Unit::default());
            self.stages[stage].note_change();
        }
        self.stages[stage].log_stage.gap = Some(PARTIAL);
    }

    /// The last stage that has dumped this unit, one around it, or one inside it.
    fn last_stage_at(&self, address: &[usize]) -> usize {
        let on_the_way = (0..=address.len()).filter_map(|depth| self.module.at(&address[..depth]));
        let inside = self.module.at(address).map(|unit| unit.entered_at);
        on_the_way.map(|unit| unit.dumped_at).chain(inside).max().unwrap_or(0)
    }

    /// With `is_unlogged`, it is the stage for whatever ran unseen before the pass.
    fn stage_after(&mut self, last: usize, header: &'a Header, is_unlogged: bool) -> usize {
        let known = self.stages_of_pass.entry((&header.pass, is_unlogged)).or_default();
        if let Some(&stage) = known.get(known.partition_point(|&stage| stage <= last)) {
            return stage;
        }
        known.push(self.stages.len());
        self.stages.push(if is_unlogged {
            Stage::new(&Header::default(), self.gap)
        } else {
            Stage::new(header, self.gap)
        });
        self.stages.len() - 1
    }

    fn note_visit(&mut self, address: &[usize], stage: usize, is_before: bool) {
        for depth in 0..=address.len() {
            match self.module.at_mut(&address[..depth]) {
                Some(unit) if depth == address.len() => (unit.dumped_at, unit.awaits_result) = (stage, is_before),
                Some(around) => around.entered_at = around.entered_at.max(stage),
                None => {}
            }
        }
    }

    fn patch(&mut self, stage: usize, address: Address, unit: Unit) {
        let count = |unit: &Unit| unit.sum(&|unit| unit.own_lines) as isize;
        let last = self.stages.len() - 1;
        self.stages[stage.min(last)].added_lines += count(&unit) - self.module.at(&address).map_or(0, count);
        if address.is_empty() {
            self.addresses.clear();
        }
        let mut list = |address: &[usize], unit: &Unit| {
            let known = self.addresses.entry(unit.key.clone()).or_default();
            if known.len() < MOST_NAMESAKES && !address.is_empty() && !known.iter().any(|other| other == address) {
                known.push(address.into());
            }
        };
        list(&address, &unit);
        unit.for_each_inner(&mut address.clone(), &mut list);
        self.module.replace(&address, unit.clone());
        self.patches.push(Patch { stage, address, unit });
    }

    /// An error comes just before the dump of the pass that failed, but with threads it may come later.
    fn attach_errors(&mut self, errors: &[(usize, String)], stage_of_dump: &[usize]) {
        let failures: Vec<_> = (0..stage_of_dump.len()).filter(|&dump| self.dumps[dump].header.has_failed).collect();
        for (dumps_before, error) in errors {
            let later = failures.partition_point(|dump| dump < dumps_before);
            let failure = failures.get(later).or(failures.last());
            let Some(dump) = failure.copied().or(dumps_before.checked_sub(1)) else { continue };
            let known = self.stages[stage_of_dump[dump]].log_stage.error.get_or_insert_default();
            if known.lines().count() < MOST_ERRORS_OF_STAGE {
                known.extend([if known.is_empty() { "" } else { "\n" }, error]);
            }
        }
    }

    fn finish(mut self, has_input: bool) -> (Vec<LogStage>, Vec<Patch>) {
        let mut lines = 0;
        for (index, stage) in self.stages.iter_mut().enumerate() {
            lines += stage.added_lines;
            let log_stage = &mut stage.log_stage;
            log_stage.lines = lines.max(0) as usize;
            log_stage.outcome = match log_stage.outcome {
                _ if index == 0 => Outcome::Input,
                Outcome::Unchanged if !stage.has_result && log_stage.error.is_some() => Outcome::Failed,
                Outcome::Unchanged if !stage.has_result => Outcome::NotDumped,
                // Nothing is known of what came before.
                Outcome::Unchanged if index == 1 && !has_input => Outcome::Changed,
                outcome => outcome,
            };
        }
        let skipped = usize::from(!has_input);
        self.patches.iter_mut().for_each(|patch| patch.stage = patch.stage.saturating_sub(skipped));
        (self.stages.into_iter().skip(skipped).map(|stage| stage.log_stage).collect(), self.patches)
    }
}
