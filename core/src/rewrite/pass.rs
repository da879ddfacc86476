//! Passes, their options, and the running of one.

use serde::{Deserialize, Serialize};

use super::conversion::remark_on_declined;
use super::opaque::{blames_opaque, blocked_by};
use super::simplify::erase_circular_dead_code;
use super::{Anchor, Observer, Pattern, Rewriter};
use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::ir::verify::verify;
use crate::ir::{Ir, Op, Traits};

/// A pass must be deterministic, as stepping replays it: nothing it does may depend on the order of a hash map.
pub(crate) struct Pass {
    pub name: &'static str,
    pub group: &'static str,
    pub summary: &'static str,
    pub options: &'static [PassOption],
    /// Checks what the options' kinds cannot say.
    pub check_options: fn(&Options) -> Result<(), String>,
    /// Whether real `mlir-opt` has a pass of this name.
    pub is_in_mlir: bool,
    pub unit: Unit,
    pub run: fn(&mut Rewriter, &Options) -> Result<(), Diagnostic>,
    /// The patterns that the pass would try on this op, for "Why not here?".
    pub patterns_for: fn(&Ir, Op) -> Vec<&Pattern>,
    /// Why it found nothing to do in this IR.
    pub why_idle: fn(&Ir) -> String,
}

impl Pass {
    pub const DEFAULT: Pass = Pass {
        name: "",
        group: "General",
        summary: "",
        options: &[],
        check_options: |_| Ok(()),
        is_in_mlir: true,
        unit: Unit::Any,
        run: |_, _| Ok(()),
        patterns_for: |_, _| Vec::new(),
        why_idle: |_| "It found nothing to do.".into(),
    };
}

/// All that a pass does which tries one pattern on each op, once.
pub(crate) fn apply_each(
    rw: &mut Rewriter,
    pattern_for: fn(&Ir, Op) -> Option<&'static Pattern>,
) -> Result<(), Diagnostic> {
    for op in rw.targets_where(|op| pattern_for(rw, op).is_some()) {
        rw.check_growth(op, 0)?;
        if let Some(Err(why)) = pattern_for(rw, op).map(|pattern| rw.apply(pattern, op)) {
            remark_on_declined(rw, op, &why);
        }
    }
    Ok(())
}

/// What a pass can be anchored on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Any,
    /// Any op too, but real `mlir-opt` runs it only on functions.
    Function,
    /// It converts functions along with their callers. An anchor on all functions of a module stands for the module.
    Module,
    /// It works on a module's symbols, and not inside them.
    Symbols,
}

pub(crate) struct PassOption {
    pub name: &'static str,
    pub summary: &'static str,
    pub kind: OptionKind,
    pub default: &'static str,
    /// The least that each of its numbers may be.
    pub least: i64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum OptionKind {
    #[default]
    Flag,
    Integer,
    IntegerList,
    Names,
}

#[derive(Clone)]
pub(crate) struct Options(Vec<(&'static str, Setting)>);

#[derive(Clone)]
enum Setting {
    /// A flag is 0 or 1.
    Numbers(Vec<i64>),
    Names(Vec<String>),
}

impl Options {
    fn setting(&self, name: &str) -> Option<&Setting> {
        self.0.iter().rfind(|(other, _)| *other == name).map(|(_, setting)| setting)
    }

    pub fn list(&self, name: &str) -> &[i64] {
        if let Some(Setting::Numbers(numbers)) = self.setting(name) { numbers } else { &[] }
    }

    pub fn names(&self, name: &str) -> &[String] {
        if let Some(Setting::Names(names)) = self.setting(name) { names } else { &[] }
    }

    pub fn flag(&self, name: &str) -> bool {
        self.integer(name) != 0
    }

    pub fn integer(&self, name: &str) -> i64 {
        self.list(name).first().copied().unwrap_or(0)
    }
}

impl PassOption {
    fn read(&self, text: &str) -> Result<Setting, String> {
        let numbers = text.split(',').filter(|_| !text.is_empty()).map(|number| number.trim().parse().ok());
        let numbers = numbers.collect::<Option<Vec<i64>>>().filter(|numbers| numbers.iter().all(|&n| n >= self.least));
        let least = self.least;
        match (self.kind, text, numbers) {
            (OptionKind::Names, ..) => {
                Ok(Setting::Names(text.split(',').filter(|name| !name.is_empty()).map(String::from).collect()))
            }
            (OptionKind::Flag, "" | "true" | "1", _) => Ok(Setting::Numbers(vec![1])),
            (OptionKind::Flag, "false" | "0", _) => Ok(Setting::Numbers(vec![0])),
            (OptionKind::Flag, ..) => Err("`true` or `false`".into()),
            (OptionKind::Integer, _, Some(numbers)) if numbers.len() == 1 => Ok(Setting::Numbers(numbers)),
            (OptionKind::Integer, ..) => Err(format!("a whole number of at least {least}")),
            (OptionKind::IntegerList, _, Some(numbers)) => Ok(Setting::Numbers(numbers)),
            (OptionKind::IntegerList, ..) => {
                Err(format!("whole numbers of at least {least}, with commas between them"))
            }
        }
    }
}

/// A pass whose options have been checked.
#[derive(Clone)]
pub(crate) struct ConfiguredPass {
    pub pass: &'static Pass,
    pub options: Options,
    pub anchor: Anchor,
}

impl ConfiguredPass {
    /// Of an option that is given twice the last value counts, but each must be valid.
    pub fn new(pass: &'static Pass, given: &[(String, String)]) -> Result<ConfiguredPass, String> {
        let mut values = Vec::new();
        let defaults = pass.options.iter().map(|option| (option.name, option.default));
        for (name, text) in defaults.chain(given.iter().map(|(name, text)| (name.as_str(), text.as_str()))) {
            let Some(option) = pass.options.iter().find(|option| option.name == name) else {
                let known = pass.options.iter().map(|option| option.name);
                return Err(format!("`{}` has no option `{name}`{}", pass.name, did_you_mean(name, known)));
            };
            let complain = |wanted| format!("the option `{name}` of `{}` takes {wanted}, not `{text}`", pass.name);
            values.push((option.name, option.read(text).map_err(complain)?));
        }
        let options = Options(values);
        (pass.check_options)(&options)?;
        Ok(ConfiguredPass { pass, options, anchor: Anchor::default() })
    }

    /// Runs the pass and verifies what it leaves. Returns its remarks. If an opaque op is in its way, all is undone.
    pub fn run(&self, ir: &mut Ir, mut observer: Option<&mut dyn Observer>) -> Result<Vec<Diagnostic>, Diagnostic> {
        let Some(before) = ir.first_opaque_op().map(|_| ir.clone()) else { return self.run_verified(ir, observer) };
        let outcome = self.run_verified(ir, observer.as_mut().map(|observer| &mut **observer as _));
        let obstacle = match &outcome {
            Ok(_) => ir.falsified_since(&before),
            Err(error) => blames_opaque(&before, error),
        };
        let Some(obstacle) = obstacle else { return outcome };
        *ir = before;
        observer.into_iter().for_each(|observer| observer.on_undo());
        let why = blocked_by(ir, obstacle);
        Ok(vec![Diagnostic::remark(why.span, format!("the pass declines: {}", why.message))])
    }

    fn run_verified(&self, ir: &mut Ir, observer: Option<&mut dyn Observer>) -> Result<Vec<Diagnostic>, Diagnostic> {
        let (has_changed, remarks) = self.run_unverified(ir, observer)?;
        if has_changed {
            let blame = |error: Diagnostic| format!("after `{}`, {}", self.pass.name, error.message);
            verify(ir).map_err(|error| Diagnostic { message: blame(error.clone()), ..error })?;
        }
        Ok(remarks)
    }

    /// For replaying a run that has been verified. Also returns whether the pass changed anything.
    pub fn run_unverified(
        &self,
        ir: &mut Ir,
        observer: Option<&mut dyn Observer>,
    ) -> Result<(bool, Vec<Diagnostic>), Diagnostic> {
        let roots = self.roots(ir)?;
        let mut rewriter = Rewriter::new(ir, observer.map(|observer| observer as _));
        rewriter.roots = roots;
        if !rewriter.roots.is_empty() {
            erase_circular_dead_code(&mut rewriter);
            (self.pass.run)(&mut rewriter, &self.options)?;
        }
        if !rewriter.has_changed() && !self.covers_all_functions(&rewriter) {
            let message = format!("the anchor `{}` keeps the pass from some functions", self.anchor.around("…"));
            rewriter.remark(rewriter.module(), message + ", and there is nothing for it to do in any other");
        }
        if !rewriter.has_changed() && rewriter.registry.has_opaque_ops() {
            rewriter.remark_on_sheltered_ops();
        }
        Ok((rewriter.has_changed(), rewriter.into_remarks()))
    }

    fn roots(&self, ir: &Ir) -> Result<Vec<Op>, Diagnostic> {
        let roots = self.anchor.roots(ir);
        let function = roots.iter().copied().find(|&root| !ir.has(root, Traits::SYMBOL_TABLE));
        let (Some(function), Unit::Module | Unit::Symbols) = (function, self.pass.unit) else { return Ok(roots) };
        let mut modules: Vec<_> = roots.iter().filter_map(|&root| ir.parent(root)).collect();
        modules.dedup();
        if self.pass.unit == Unit::Module && functions_in(ir, &modules) == functions_in(ir, &roots) {
            return Ok(modules);
        }
        let anchor = self.anchor.around("…");
        let message = format!("`{}` works on a whole module, so it cannot stand in `{anchor}`", self.pass.name);
        Err(Diagnostic::error(ir.span(function), message))
    }

    fn covers_all_functions(&self, rw: &Rewriter) -> bool {
        self.anchor.0.is_empty() || functions_in(rw, &rw.roots) == functions_in(rw, &[rw.module()])
    }
}

fn functions_in(ir: &Ir, roots: &[Op]) -> usize {
    let ops = roots.iter().flat_map(|&root| ir.preorder(root, |op| ir.has(op, Traits::SYMBOL_TABLE)));
    ops.filter(|&op| ir.has(op, Traits::FUNCTION) && ir.body(op).is_some()).count()
}
