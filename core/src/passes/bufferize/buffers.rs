//! The sets of tensors that may share a buffer, as a union-find forest.

use super::places::Place;
use super::reasons::ReadOnly;
use crate::ir::{Op, Value};
use crate::sort::SharedSort;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Buffer(usize);

/// What the analysis knows of one tensor.
#[derive(Clone, Copy)]
pub(super) struct Held {
    pub buffer: Buffer,
    pub place: Place,
    pub read_only: Option<ReadOnly>,
    /// It comes from `tensor.empty`, and has no contents to keep.
    pub is_blank: bool,
    /// Nothing on its way can have moved it for the sake of a layout, so it is at its place for sure.
    pub is_direct: bool,
    /// The earliest position since which its buffer may be in use.
    pub since: usize,
    /// The last `tensor.extract_slice` on its way.
    pub slice: Option<Op>,
}

#[derive(Default)]
struct Node {
    parent: Option<Buffer>,
    size: usize,
    is_written: bool,
    /// The tensors in it that may still be read.
    live: Vec<Value>,
}

#[derive(Default)]
pub(super) struct Buffers(Vec<Node>);

impl Buffers {
    pub fn add(&mut self) -> Buffer {
        self.0.push(Node { size: 1, ..Node::default() });
        Buffer(self.0.len() - 1)
    }

    /// The one that stands for its set.
    pub fn find(&self, mut buffer: Buffer) -> Buffer {
        while let Some(parent) = self.0[buffer.0].parent {
            buffer = parent;
        }
        buffer
    }

    pub fn are_shared(&self, a: Buffer, b: Buffer) -> bool {
        self.find(a) == self.find(b)
    }

    pub fn join(&mut self, a: Buffer, b: Buffer) {
        let mut roots = [self.find(a), self.find(b)];
        roots.shared_sort_by_key(|root| self.0[root.0].size);
        let [small, large] = roots;
        if small != large {
            let Node { size, is_written, live, .. } =
                std::mem::replace(&mut self.0[small.0], Node { parent: Some(large), ..Node::default() });
            let root = &mut self.0[large.0];
            root.size += size;
            root.is_written |= is_written;
            root.live.extend(live);
        }
    }

    fn root(&mut self, buffer: Buffer) -> &mut Node {
        let root = self.find(buffer);
        &mut self.0[root.0]
    }

    pub fn live(&mut self, buffer: Buffer) -> &mut Vec<Value> {
        &mut self.root(buffer).live
    }

    pub fn note_write(&mut self, buffer: Buffer) {
        self.root(buffer).is_written = true;
    }

    pub fn is_written(&self, buffer: Buffer) -> bool {
        self.0[self.find(buffer).0].is_written
    }
}
