//! Memrefs whose rank only a run can tell. Code that walks one is written for each rank that the program has.

use std::rc::Rc;

use super::Emitter;
use super::llvm::moved;
use super::traps::shape_holes;
use super::values::{MemRef, Repr};
use super::views::wrong_shape;
use crate::backends::wasm::code::{Instr, Operand};
use crate::backends::wasm::linear::Linear;
use crate::dialects::library::memrefs::MemRefArgument;
use crate::dialects::llvm::{self, descriptor};
use crate::dialects::memref;
use crate::ir::{DYNAMIC, Ir, Layout, List, Op, Type, Value, WrittenLayout};
use crate::limits;

/// The rank that the op hides: by a cast, or by storing a descriptor.
pub(super) fn hidden_rank(ir: &Ir, op: Op) -> Option<usize> {
    if ir.is(op, &llvm::STORE) {
        let sizes = llvm::member_type(ir, ir.operand_type(op, 0), &[descriptor::SIZES])?;
        return llvm::member_count(ir, sizes).map(|rank| rank as usize).filter(|&rank| rank <= limits::RANK);
    }
    (ir.is(op, &memref::CAST) && ir.is_unranked_memref(ir.result_type(op))).then(|| ir.rank(ir.operand_type(op, 0)))
}

/// Cut short, or filled up with dimensions of size 1.
fn resized(memref: &MemRef, rank: usize) -> MemRef {
    let mut resized = memref.clone();
    resized.sizes.resize(rank, 1.into());
    resized.strides.resize(rank, 0.into());
    resized
}

/// A memref of known rank, which may have come as a descriptor in memory.
pub(super) struct Ranked {
    pub memref: MemRef,
    /// In that case, where its elements start. `memref` then only has the numbers and the type.
    aligned: Option<Rc<MemRef>>,
}

impl Emitter<'_> {
    /// The types that an unranked memref is held as.
    pub(super) fn unranked_members(&self, ty: Type) -> Vec<Type> {
        let open = vec![DYNAMIC; self.program.most_rank];
        let layout = WrittenLayout::Strided(Layout { strides: open.clone(), offset: DYNAMIC });
        vec![self.ir.index_type(), self.ir.memref_like(ty, &open, layout)]
    }

    pub(super) fn hide_rank(&mut self, source: Value) -> Repr {
        let memref = self.memref(source);
        let padded = Repr::MemRef(resized(&memref, self.program.most_rank).into());
        Repr::Members([Repr::Index(self.rank(source)), padded].into())
    }

    pub(super) fn rank(&mut self, memref: Value) -> Linear {
        match self.repr(memref) {
            Repr::Members(members) => self.integer_in(&members[0]),
            _ => (self.ir.rank(self.ir.ty(memref)) as i64).into(),
        }
    }

    fn integer_in(&mut self, repr: &Repr) -> Linear {
        let lane = self.as_lanes(repr).lanes[0];
        let plain = self.untag(lane);
        self.linear(plain)
    }

    /// Checks that the memref has the rank of the type that it is cast to.
    pub(super) fn with_rank_of(&mut self, source: Value, ty: Type) -> MemRef {
        let wanted = self.ir.rank(ty);
        self.for_each_rank(MemRefArgument::Whole(source), self.ir.element(ty), |e, Ranked { memref, .. }| {
            if memref.sizes.len() != wanted {
                e.trap_if(Operand::TRUE, &wrong_shape(memref.sizes.len(), &e.ir.format_type(ty)), &[&memref.sizes]);
            }
        });
        resized(&self.memref(source), wanted)
    }

    pub(super) fn for_each_rank(
        &mut self,
        argument: MemRefArgument,
        element: Type,
        mut emit: impl FnMut(&mut Self, Ranked),
    ) {
        let ir = self.ir;
        let (rank, memref) = match argument {
            MemRefArgument::Whole(memref) => (self.rank(memref), self.memref(memref)),
            MemRefArgument::Unranked { rank, descriptor } => (self.index(rank), self.memref(descriptor)),
            MemRefArgument::RankedAt { rank, descriptor } => (rank.into(), self.memref(descriptor)),
            MemRefArgument::UnrankedAt(pair) => {
                let pair = self.memref(pair);
                let rank = self.load_through(&pair, ir.integer_type(64));
                (self.integer_in(&rank), self.load_pointer(&moved(&pair, &8.into())))
            }
        };
        let mut emit_for = |e: &mut Self, rank: usize| {
            let ranked = match argument {
                MemRefArgument::Whole(_) => Ranked { memref: resized(&memref, rank), aligned: None },
                _ => e.read_descriptor(&memref, rank, element),
            };
            emit(e, ranked);
        };
        if let Some(known) = rank.as_constant().filter(|known| (0..=limits::RANK as i64).contains(known)) {
            return emit_for(self, known as usize);
        }
        let most_rank = self.program.most_rank;
        let is_unknown = self.outside(&rank, &(most_rank as i64 + 1).into());
        self.trap_if(is_unknown, "a memref cannot have the rank {}", &[std::slice::from_ref(&rank)]);
        for candidate in 0..=most_rank {
            let is_equal = wasm!(self, (i64_eq {self.value(&rank)} {candidate as i64}));
            self.open(Instr::If, &[is_equal]);
            emit_for(self, candidate);
            self.close();
        }
    }

    fn read_descriptor(&mut self, place: &MemRef, rank: usize, element: Type) -> Ranked {
        let field = |index: i64| moved(place, &(8 * index).into());
        let aligned = self.load_pointer(&field(descriptor::ALIGNED));
        let mut number = |index| {
            let loaded = self.load_through(&field(index), self.ir.integer_type(64));
            self.integer_in(&loaded)
        };
        let numbers: Vec<_> = (descriptor::OFFSET..descriptor::SIZES + 2 * rank as i64).map(&mut number).collect();
        let (sizes, strides) = numbers[1..].split_at(rank);
        self.check_sizes(sizes);
        let memref = MemRef {
            offset: numbers[0].clone(),
            sizes: sizes.into(),
            strides: strides.into(),
            element,
            ..MemRef::clone(&aligned)
        };
        Ranked { memref, aligned: Some(aligned) }
    }

    fn pointer_to(&mut self, Ranked { memref, aligned }: &Ranked, index: &[Linear]) -> Option<MemRef> {
        let aligned = aligned.as_ref()?;
        Some(moved(aligned, &self.position(memref, index).times(llvm::footprint(self.ir, memref.element).size)))
    }

    pub(super) fn element_of(&mut self, ranked: &Ranked, index: &[Linear]) -> Repr {
        match self.pointer_to(ranked, index) {
            Some(pointer) => self.load_through(&pointer, ranked.memref.element),
            None => self.load_element(&ranked.memref, index),
        }
    }

    /// A `memref.copy` that could not become loops beforehand.
    pub(super) fn copy_op(&mut self, op: Op) {
        let both = [0, 1].map(|slot| MemRefArgument::Whole(self.ir.operand(op, slot)));
        self.copy(both, self.ir.element(self.ir.operand_type(op, 0)));
    }

    pub(super) fn copy(&mut self, [from, to]: [MemRefArgument; 2], element: Type) {
        self.for_each_rank(from, element, |e, from| e.for_each_rank(to, element, |e, to| e.copy_ranked(&from, &to)));
    }

    fn copy_ranked(&mut self, from: &Ranked, to: &Ranked) {
        let shapes = [&from.memref.sizes[..], &to.memref.sizes];
        let message =
            format!("the shapes {} and {} differ", shape_holes(shapes[0].len()), shape_holes(shapes[1].len()));
        if shapes[0].len() != shapes[1].len() {
            return self.trap_if(Operand::TRUE, &message, &shapes);
        }
        let differences: List<_> = shapes[0].iter().zip(shapes[1]).map(|(a, b)| self.differs(a, b)).collect();
        let differ = self.any(differences);
        self.trap_if(differ, &message, &shapes);
        let (nest, point) = self.open_nest(shapes[0]);
        let element = self.element_of(from, &point);
        match self.pointer_to(to, &point) {
            Some(pointer) => self.store_through(&pointer, to.memref.element, &element),
            None => self.store_element(&to.memref, &point, &element),
        }
        nest.into_iter().rev().for_each(|counted| self.close_loop(counted));
    }
}
