//! Vector transfers. One that lies inside its buffer and is not masked moves a `v128` at a time. Any other goes lane by
//! lane; where that is not known beforehand, the code has both ways.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::super::code::{Instr, Kind, Operand};
use super::super::linear::Linear;
use super::super::simd::groups;
use super::Emitter;
use super::values::{Lanes, MemRef, Repr};
use super::vectors::{dot, lane_indices};
use crate::dialects::vector::{self, Transfer, mask_axes};
use crate::ir::{Layout, List, Op, Type};

const PROMISE: &str = "`in_bounds` is promised, but ";

/// A transfer, with what stands for its operands.
#[derive(Clone)]
struct Site {
    transfer: Rc<Transfer>,
    memref: Rc<MemRef>,
    start: List<Linear>,
    mask: Option<Lanes>,
    kind: Kind,
    /// The index of each lane.
    lanes: Rc<[List<i64>]>,
}

impl Site {
    fn cell(&self, lane: usize) -> List<Linear> {
        let steps = self.steps(lane);
        self.start.iter().zip(steps).map(|(start, steps)| start.shifted(steps)).collect()
    }

    /// How far a lane's cell is from the start, in each dimension.
    fn steps(&self, lane: usize) -> List<i64> {
        self.transfer.cell(&vec![0; self.start.len()], &self.lanes[lane])
    }

    /// The dimensions that the vector runs along with this promise; or, for `None`, those that it does not run along.
    fn dims(&self, promise: Option<bool>) -> impl Iterator<Item = usize> {
        let promise_in =
            |dim| self.transfer.axes.iter().find(|axis| axis.along == Some(dim)).map(|axis| axis.is_in_bounds);
        (0..self.start.len()).filter(move |&dim| promise_in(dim) == promise)
    }

    /// The lanes that each load or store moves: those that fill a `v128` and are neighbours in memory, or else one.
    fn moves(&self) -> Vec<List<usize>> {
        let axes = &self.transfer.axes;
        let strides = Layout::row_major(&self.transfer.shape()).strides;
        let is_dense =
            |&axis: &usize| axes[axis].along.is_some_and(|dim| self.memref.strides[dim].as_constant() == Some(1));
        let Some(axis) = (0..axes.len()).filter(is_dense).max_by_key(|&axis| axes[axis].size) else {
            return (0..self.lanes.len()).map(|lane| List::from_slice(&[lane])).collect();
        };
        let length = axes[axis].size as usize;
        let stride = strides[axis] as usize;
        let row =
            |first| groups(length, length, self.kind).map(move |group| group.map(|at| first + at * stride).collect());
        (0..self.lanes.len()).filter(|&lane| self.lanes[lane][axis] == 0).flat_map(row).collect()
    }
}

impl Emitter<'_> {
    /// Also returns whether the transfer must go lane by lane.
    fn site(&mut self, op: Op) -> (Site, Operand) {
        let transfer = Rc::new(Transfer::of(self.ir, op));
        let memref = self.memref(transfer.buffer);
        let start = self.indices(&transfer.start);
        let mask = transfer.mask.map(|mask| self.lanes(mask));
        let kind = self.lane_kind(memref.element);
        let site = Site { lanes: lane_indices(&transfer.shape()).collect(), transfer, memref, start, mask, kind };
        let mut obstacles = Vec::new();
        for &flag in site.mask.iter().flat_map(|mask| mask.lanes.iter()) {
            self.check_mask_lane(flag, site.mask.as_ref().is_some_and(|mask| mask.is_doubtful));
            obstacles.push(wasm!(self, (i32_eqz flag)));
        }
        self.check_usable(&site.memref, !site.transfer.is_read);
        let may_skip_lanes = site.mask.is_some() || site.dims(Some(false)).next().is_some();
        for corner in [site.cell(0), site.cell(site.lanes.len() - 1)] {
            match may_skip_lanes {
                true => obstacles.extend(corner.iter().zip(&site.memref.sizes).map(|(i, size)| self.outside(i, size))),
                false => self.check_cell(&site, &corner),
            }
        }
        obstacles.dedup();
        let is_ragged = self.any(obstacles);
        (site, is_ragged)
    }

    pub(super) fn check_mask_lane(&mut self, flag: Operand, is_doubtful: bool) {
        if is_doubtful {
            let is_undefined = self.is_undefined(flag);
            self.trap_if(is_undefined, "this depends on an uninitialized lane of its mask", &[]);
        }
    }

    fn check_cell(&mut self, site: &Site, cell: &[Linear]) {
        if site.transfer.runs_on && cell.len() > 1 {
            let memref = &site.memref;
            let count = self.product(&memref.sizes[0], &memref.strides[0]);
            let position = self.position(memref, cell);
            let is_outside = self.outside(&position, &count);
            return self.trap_outside(is_outside, memref, cell, "");
        }
        if site.transfer.runs_on {
            return self.check_bounds(&site.memref, cell, 0..cell.len(), "");
        }
        self.check_bounds(&site.memref, cell, site.dims(Some(true)), PROMISE);
        self.check_bounds(&site.memref, cell, site.dims(None), "");
    }

    /// Opens an `if` that holds when the lane is neither masked nor out of bounds, and returns its address.
    fn open_lane(&mut self, site: &Site, lane: usize) -> (Operand, u32) {
        let cell = site.cell(lane);
        let mut obstacles: List<_> =
            site.dims(Some(false)).map(|dim| self.outside(&cell[dim], &site.memref.sizes[dim])).collect();
        if let Some(mask) = &site.mask {
            let axes = mask_axes(&site.transfer.axes);
            let shape: List<_> = axes.iter().map(|&axis| site.transfer.axes[axis].size).collect();
            let index: List<_> = axes.iter().map(|&axis| site.lanes[lane][axis]).collect();
            obstacles.push(wasm!(self, (i32_eqz {mask.lanes[dot(&index, &Layout::row_major(&shape).strides)]})));
        }
        let is_accessed = wasm!(self, (i32_eqz {self.any(obstacles)}));
        self.open(Instr::If, &[is_accessed]);
        self.check_cell(site, &cell);
        self.place(&site.memref, &cell, 0)
    }

    pub(super) fn transfer_read(&mut self, op: Op) -> Repr {
        if vector::moves_one_element(self.ir, &Transfer::of(self.ir, op)) {
            return self.load_op(op);
        }
        let (site, is_ragged) = self.site(op);
        let ty = self.ir.result_type(op);
        self.read_either(ty, is_ragged, |e| e.read_ragged(&site), |e| e.read_inside(&site, ty))
    }

    fn read_either(
        &mut self,
        ty: Type,
        condition: Operand,
        if_true: impl FnOnce(&mut Self) -> Repr,
        if_false: impl FnOnce(&mut Self) -> Repr,
    ) -> Repr {
        if condition == Operand::FALSE {
            return if_false(self);
        }
        let results = self.slots(&[ty]);
        let keep = |e: &mut Self, read: Repr| {
            let read = e.flatten(ty, &read);
            e.assign(&results, &read);
        };
        self.open(Instr::If, &[condition]);
        let read = if_true(self);
        keep(self, read);
        self.statement(Instr::Else, &[]);
        let read = if_false(self);
        keep(self, read);
        self.close();
        self.assemble_all(&[ty], &results).remove(0)
    }

    /// The site for a way that is seldom taken. Its addresses are not hoisted, as the usual way would pay for them.
    fn pinned(&mut self, site: &Site) -> Site {
        let mut memref = MemRef::clone(&site.memref);
        memref.buffer = self.read(Instr::Copy, Kind::I32, &[memref.buffer]).into();
        for stride in memref.strides.iter_mut().filter(|stride| stride.as_constant().is_none()) {
            let value = self.value(stride);
            *stride = self.read(Instr::Copy, Kind::I64, &[value]).into();
        }
        Site { memref: memref.into(), ..site.clone() }
    }

    /// A last stride that only a run can tell is nearly always 1. If that would spare moves, this returns the test that it
    /// is not, and the site for when it is.
    fn guess_dense(&mut self, site: &Site) -> (Operand, Site) {
        if let Some(stride) = site.memref.strides.last().filter(|stride| stride.as_constant().is_none()) {
            let mut memref = MemRef::clone(&site.memref);
            memref.strides[site.start.len() - 1] = 1.into();
            let dense = Site { memref: memref.into(), ..site.clone() };
            if dense.moves().len() < site.moves().len() {
                return (self.differs(stride, &1.into()), dense);
            }
        }
        (Operand::FALSE, site.clone())
    }

    fn read_ragged(&mut self, site: &Site) -> Repr {
        let site = self.pinned(site);
        let padding = self.lanes(site.transfer.padding.expect("a read that may skip lanes has a padding")).lanes;
        let read_lane = |lane: usize| {
            let element = self.local(site.kind);
            self.set(element, padding[lane % padding.len()]);
            let place = self.open_lane(&site, lane);
            let loaded = self.load(site.kind, place);
            self.set(element, loaded);
            self.close();
            element.into()
        };
        Repr::lanes((0..site.lanes.len()).map(read_lane).collect::<Vec<_>>(), true)
    }

    fn read_inside(&mut self, site: &Site, ty: Type) -> Repr {
        let (is_strided, dense) = self.guess_dense(site);
        let read_strided = |e: &mut Self| {
            let strided = e.pinned(site);
            e.read_whole(&strided)
        };
        self.read_either(ty, is_strided, read_strided, |e| e.read_whole(&dense))
    }

    fn read_whole(&mut self, site: &Site) -> Repr {
        // A broadcast reads the same cells again.
        let mut lanes = vec![Operand::FALSE; site.lanes.len()];
        let mut loads = FxHashMap::default();
        for moved in site.moves() {
            let loaded = *loads.entry(site.steps(moved[0])).or_insert_with(|| {
                let place = self.place(&site.memref, &site.cell(moved[0]), 0);
                self.load(if moved.len() > 1 { Kind::V128 } else { site.kind }, place)
            });
            moved
                .into_iter()
                .zip(self.unpacked(loaded.into(), site.kind))
                .for_each(|(lane, loaded)| lanes[lane] = loaded);
        }
        Repr::lanes(lanes, self.checks_all())
    }

    pub(super) fn transfer_write(&mut self, op: Op) {
        if vector::moves_one_element(self.ir, &Transfer::of(self.ir, op)) {
            return self.store_op(op);
        }
        let (site, is_ragged) = self.site(op);
        let lanes = self.lanes(site.transfer.vector).lanes;
        if is_ragged == Operand::FALSE {
            return self.write_inside(&site, &lanes);
        }
        self.open(Instr::If, &[is_ragged]);
        let ragged = self.pinned(&site);
        for (lane, &element) in lanes.iter().enumerate() {
            let place = self.open_lane(&ragged, lane);
            self.store(element, place);
            self.close();
        }
        self.statement(Instr::Else, &[]);
        self.write_inside(&site, &lanes);
        self.close();
    }

    fn write_inside(&mut self, site: &Site, lanes: &[Operand]) {
        let (is_strided, dense) = self.guess_dense(site);
        if is_strided == Operand::FALSE {
            return self.write_whole(site, lanes);
        }
        self.open(Instr::If, &[is_strided]);
        let strided = self.pinned(site);
        self.write_whole(&strided, lanes);
        self.statement(Instr::Else, &[]);
        self.write_whole(&dense, lanes);
        self.close();
    }

    fn write_whole(&mut self, site: &Site, lanes: &[Operand]) {
        for moved in site.moves() {
            let packed = self.packed(&moved.iter().map(|&lane| lanes[lane]).collect::<List<_>>());
            let place = self.place(&site.memref, &site.cell(moved[0]), 0);
            self.store(packed, place);
        }
    }
}
