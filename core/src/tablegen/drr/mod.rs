//! DRR: a pattern as a tree of ops to match, constraints on what that binds, and trees of ops to build.
//!
//! Names are resolved when a rule is read: each `$x` becomes an index into one list of bindings.

mod building;
mod matching;
mod read;
mod results;
mod text;

pub(super) use building::ranked_type;
pub(crate) use matching::Miss;
pub(super) use read::read;

use super::constraint::{Condition, Constant};
use super::cpp::{Expr, Object};
use super::ods::Signature;
use crate::ir::{Ir, Op};
use crate::rewrite::{Pattern, Term};
use crate::source::Span;
use std::sync::Arc;

/// It holds no handle, so it serves in any context.
pub(crate) struct Rule {
    pub name: String,
    /// All of its `def`, and the name there.
    pub span: Span,
    pub head: Span,
    /// Its `def`, with the comment above it.
    pub text: String,
    /// The `include`s and the other `def`s that it needs.
    pub needs: Vec<String>,
    pub benefit: i64,
    summary: String,
    /// A sentence from its comment, in which `$x` stands for what that is bound to.
    says: Option<String>,
    /// The name of each binding. One that is repeated has an entry for each time.
    pub(super) names: Vec<String>,
    pub(super) source: OpMatcher,
    /// Bindings that share a name, and so must be equal; with the place of the second.
    pub(super) repeats: Vec<(usize, usize, Span)>,
    pub(super) constraints: Vec<Applied>,
    results: Vec<Builder>,
    /// The last so many of `results` replace the op. Those before them only make values.
    replacing: usize,
}

pub(super) struct OpMatcher {
    pub signature: Arc<Signature>,
    /// Of its name.
    pub span: Span,
    /// For its results.
    pub binding: Option<usize>,
    /// One for each of the signature's.
    pub arguments: Vec<Matcher>,
    /// The arguments that may change places with the next.
    pub swappable: Vec<usize>,
}

pub(super) enum Matcher {
    Leaf(Leaf),
    Op(OpMatcher),
    /// An operand that is a constant of any dialect. The leaf is for its attribute.
    Constant(Leaf),
}

pub(super) struct Leaf {
    pub span: Span,
    pub binding: Option<usize>,
    pub condition: Option<Condition>,
}

/// A constraint, with what it is applied to.
pub(super) struct Applied {
    span: Span,
    /// Of its `def`. It may be empty.
    name: String,
    pub condition: Condition,
    this: Option<Reference>,
    arguments: Vec<Reference>,
    is_about_type: bool,
}

/// `$x`, or `$x__1` for one of an op's results.
#[derive(Clone, Copy)]
struct Reference {
    binding: usize,
    result: Option<usize>,
}

struct Builder {
    kind: BuilderKind,
    span: Span,
    binding: Option<usize>,
}

enum BuilderKind {
    Bound(Reference),
    Constant(Constant),
    /// With its `$_self`, and its `$0`, `$1` and so on.
    Native(Expr, Option<Reference>, Vec<Builder>),
    Op {
        signature: Arc<Signature>,
        arguments: Vec<Builder>,
        types: ResultTypes,
    },
}

enum ResultTypes {
    /// Those of the matched op's results, from this one on.
    OfRoot(usize),
    Inferred,
    /// `returnType`
    Given(Vec<Builder>),
}

impl Rule {
    pub fn of(pattern: &Pattern) -> Option<&Rule> {
        pattern.definition.as_ref()?.downcast_ref()
    }

    pub(super) fn into_pattern(self) -> Pattern {
        let rule = Arc::new(self);
        let shared = Arc::clone(&rule);
        let mut pattern = Pattern::with_data(rule.name.clone(), rule.summary.clone(), move |rw, op| {
            let plan = shared.plan(rw, op).map_err(|miss| miss.why)?;
            shared.apply(rw, op, plan);
            Ok(())
        });
        pattern.definition = Some(rule);
        pattern.might_apply =
            Some(|pattern, ir, op| Rule::of(pattern).is_none_or(|rule| rule.source.might_match(ir, op)));
        pattern
    }

    /// Of the kind of op that it rewrites.
    pub fn root_name(&self) -> &str {
        &self.source.signature.name
    }

    /// Why it does not apply to an op of its kind.
    pub fn miss(&self, ir: &Ir, op: Op) -> Option<Miss> {
        self.plan(ir, op).err()
    }

    /// What each name of its source stands for at an op that it matches.
    pub fn bindings(&self, ir: &Ir, op: Op) -> Vec<(&str, Vec<Term>)> {
        self.find(ir, op).map(|found| self.named_terms(&found.bindings)).unwrap_or_default()
    }

    fn named_terms(&self, bindings: &[Object]) -> Vec<(&str, Vec<Term>)> {
        let firsts = (0..self.names.len()).filter(|&index| self.repeats.iter().all(|&(_, again, _)| again != index));
        firsts
            .map(|index| (&*self.names[index], terms(&bindings[index])))
            .filter(|(_, terms)| !terms.is_empty())
            .collect()
    }
}

impl Reference {
    fn get(self, bindings: &[Object]) -> Object {
        let bound = &bindings[self.binding];
        self.result.map_or(Some(bound), |index| bound.items().get(index)).cloned().unwrap_or(Object::Null)
    }
}

fn terms(object: &Object) -> Vec<Term> {
    let term = |item: &Object| match *item {
        Object::Value(super::cpp::Operand::Existing(value)) => Some(Term::Value(value)),
        Object::Attr(attr) => Some(Term::Attr(attr)),
        Object::Type(ty) => Some(Term::Type(ty)),
        _ => None,
    };
    object.items().iter().filter_map(term).collect()
}

/// The patterns in the order in which MLIR tries them: by benefit, and then by name.
pub(crate) fn by_benefit<'p>(patterns: impl Iterator<Item = &'p Pattern>) -> Vec<&'p Pattern> {
    // TableGen compares a run of digits as a number.
    let natural = |name: &str| {
        let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        runs.map(|run| (if run[0].is_ascii_digit() { b'0' } else { run[0] }, run.len(), run.to_vec()))
            .collect::<Vec<_>>()
    };
    let mut patterns: Vec<_> = patterns.collect();
    patterns.sort_by_cached_key(|pattern| {
        (std::cmp::Reverse(Rule::of(pattern).map(|rule| rule.benefit)), natural(&pattern.name))
    });
    patterns
}
