//! The elements whose values are at hand at one point of a walk through the program.

use crate::analysis::dependence::{Access, Analysis, Bucket, Target};
use crate::ir::{Ir, Op};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// Each write is compared with all that is known of its buffer. Forgetting the oldest keeps that from growing.
const MOST_KNOWN_A_BUFFER: usize = 300;

#[derive(Default)]
pub(super) struct Known {
    /// In order of arrival. One that has been forgotten leaves a gap.
    entries: Vec<Option<Entry>>,
    by_element: FxHashMap<Target, usize>,
    buckets: FxHashMap<Bucket, VecDeque<usize>>,
}

/// The load or the store that has an element's value.
pub(super) struct Entry {
    pub access: Access,
    /// It is a store, and nothing may have read its element from memory since.
    pub is_unread: bool,
}

impl Known {
    pub fn last_of(&self, element: &Target) -> Option<&Entry> {
        self.entries[*self.by_element.get(element)?].as_ref()
    }

    pub fn add(&mut self, ir: &Ir, analysis: &Analysis, access: &Access) {
        if !matches!(&access.target, Target::Cells(cells) if cells.subscripts.iter().all(Option::is_some)) {
            return;
        }
        for bucket in analysis.buckets_to_put(ir, &access.target) {
            let places = self.buckets.entry(bucket).or_default();
            places.push_back(self.entries.len());
            if bucket != Bucket::All
                && places.len() > MOST_KNOWN_A_BUFFER
                && let Some(oldest) = places.pop_front()
            {
                self.entries[oldest] = None;
            }
        }
        self.by_element.insert(access.target.clone(), self.entries.len());
        self.entries.push(Some(Entry { access: access.clone(), is_unread: access.is_write }));
    }

    /// Takes account of an access that `op` makes, or some op inside it.
    pub fn disturb(&mut self, ir: &Ir, analysis: &Analysis, access: &Access, op: Op) {
        let scope = (!ir.regions(op).is_empty()).then_some(op);
        for bucket in analysis.buckets_to_search(ir, &access.target) {
            let Some(places) = self.buckets.get_mut(&bucket) else { continue };
            places.retain(|&at| {
                let Some(entry) = &mut self.entries[at] else { return false };
                if (access.is_write || entry.is_unread) && analysis.may_meet(ir, &entry.access, access, scope) {
                    entry.is_unread = false;
                    self.entries[at].take_if(|_| access.is_write);
                }
                self.entries[at].is_some()
            });
        }
    }

    /// What is learnt inside a region is forgotten after it.
    pub fn scoped(&mut self, inside: impl FnOnce(&mut Known)) {
        let first = self.entries.len();
        inside(self);
        self.entries[first..].fill_with(|| None);
    }
}
