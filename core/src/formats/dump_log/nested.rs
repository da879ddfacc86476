//! A pass may run others, as the inliner runs `canonicalize`. Their dumps show its work in progress, and are no stages.

use super::Dump;
use super::units::{Key, MODULE};
use rustc_hash::FxHashSet;

const INLINER: &str = "inline";
const ITS_PASS: &str = "canonicalize";

/// For each dump, whether it is of such an inner pass. One that failed is kept, for its error.
pub(super) fn inner_dumps(dumps: &[Dump], keys: &[Key]) -> Vec<bool> {
    let anchor = |dump: usize| dumps[dump].header.anchor.as_ref().unwrap_or(&keys[dump]);
    let mut is_inner = vec![false; dumps.len()];
    let mut start = 0;
    // The dumps of functions between two of modules.
    for end in (0..=dumps.len()).filter(|&dump| dump == dumps.len() || anchor(dump).0 == MODULE) {
        let opening = dumps[..start].last().map(|dump| &dump.header).filter(|header| header.is_before);
        let closing = dumps.get(end).map(|dump| &dump.header).filter(|header| !header.is_before);
        // The dumps at one end of each function's own, as long as they are of the inliner's pass.
        let its_run = |order: &mut dyn Iterator<Item = usize>| {
            let mut ended = FxHashSet::default();
            let is_in_run = |&dump: &usize| {
                ended.extend((dumps[dump].header.pass != ITS_PASS).then(|| anchor(dump)));
                !ended.contains(anchor(dump))
            };
            order.filter(is_in_run).collect::<Vec<_>>()
        };
        let inner = match (opening, closing) {
            (Some(before), Some(after)) if before.pass == after.pass => (start..end).collect(),
            (Some(before), _) if before.pass == INLINER => its_run(&mut (start..end)),
            (_, Some(after)) if after.pass == INLINER => {
                // A function's first may be the pipeline's own, and shows no inlining either way.
                let mut seen = FxHashSet::default();
                let run = its_run(&mut (start..end).rev()).into_iter().rev();
                run.filter(|&dump| !seen.insert((anchor(dump), dumps[dump].header.is_before))).collect()
            }
            _ => Vec::new(),
        };
        inner.into_iter().for_each(|dump| is_inner[dump] = !dumps[dump].header.has_failed);
        start = end + 1;
    }
    is_inner
}
