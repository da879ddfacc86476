//! The patterns of Toy and of `arith` that are written in DRR. They are the learner's worked examples.

use super::drr::Rule;
use crate::dialects;
use crate::ir::{Context, Registry};
use crate::rewrite::Pattern;
use crate::source::SourceFile;
use std::rc::Rc;
use std::sync::LazyLock;

const FILES: [&str; 2] = [include_str!("toy.td"), include_str!("arith.td")];

/// They are read once, since a rule holds nothing of its context.
static PATTERNS: LazyLock<Vec<Pattern>> = LazyLock::new(|| {
    let context = Rc::new(Context::new(SourceFile::default(), dialects::registry()));
    let loaded = super::load_text(&context, &FILES.concat());
    assert_eq!(loaded.diagnostics, [], "built-in patterns are well formed");
    // One pattern may need a `def` for each of several ops, and those differ after a `_`.
    let renamed = |pattern: &Pattern| {
        let mut pattern = pattern.clone();
        pattern.name = pattern.name.split('_').next().unwrap_or_default().to_owned().into();
        // The tutorial's `FoldConstantReshapeOptPattern` is a pattern like any other.
        pattern.is_fold = pattern.name.starts_with("Fold") && !pattern.name.ends_with("Pattern");
        pattern
    };
    context.registry.own_patterns.iter().map(renamed).collect()
});

/// A registry of all that is built in.
pub(crate) fn registry() -> Registry {
    let registry = dialects::registry();
    for pattern in PATTERNS.iter() {
        let rule = Rule::of(pattern).expect("each was read from TableGen");
        registry.add_pattern(registry.built_in(rule.root_name()), pattern.clone());
    }
    registry
}
