//! Between lanes and `v128`s.
//!
//! A vector is held as a list of its lanes, each of which may name a lane of a `v128`. So rearranging one emits nothing,
//! and packing lanes that lie side by side already emits nothing either.

use super::builder::Builder;
use super::code::{Instr, Kind, Local, Operand};
use std::ops::Range;

/// Cuts rows of lanes into as many whole `v128`s as fit, and single lanes for each row's tail.
pub(super) fn groups(count: usize, row: usize, kind: Kind) -> impl Iterator<Item = Range<usize>> {
    let row = row.max(1);
    let width = kind.lanes();
    let length_at = move |start: usize| if start % row + width <= row { width } else { 1 };
    std::iter::successors(Some(0), move |&start| Some(start + length_at(start)))
        .take_while(move |&start| start < count)
        .map(move |start| start..start + length_at(start))
}

pub(super) fn lanes_of(vector: Local, kind: Kind) -> impl Iterator<Item = Operand> {
    (0..kind.lanes() as u8).map(move |lane| Operand::Lane(vector, kind, lane))
}

impl Builder {
    /// The operand as a local or a constant.
    pub fn extracted(&mut self, operand: Operand) -> Operand {
        let codes = code![i32x4_extract_lane, i64x2_extract_lane, f32x4_extract_lane, f64x2_extract_lane];
        match operand {
            Operand::Lane(vector, kind, lane) => {
                self.hoisted(Instr::Lane(codes[kind as usize], lane), kind, &[vector.into()]).into()
            }
            Operand::Flag(vector, kind, lane) => {
                wasm!(self, (i32_and {Operand::Lane(vector, Kind::I32, lane * kind.bytes() as u8 / 4)} 1))
            }
            _ => operand,
        }
    }

    /// The `v128` of as many lanes as it holds.
    pub fn pack(&mut self, lanes: &[Operand]) -> Local {
        let kind = self.kind(lanes[0]);
        if let Some(constants) = lanes.iter().map(|lane| lane.bits()).collect::<Option<Vec<_>>>() {
            let bytes = std::array::from_fn(|at| constants[at / kind.bytes()].to_le_bytes()[at % kind.bytes()]);
            return self.hoisted(Instr::Vector(bytes), Kind::V128, &[]);
        }
        if let Some(shuffled) = self.shuffle(lanes, kind).or_else(|| self.column(lanes, kind)) {
            return shuffled;
        }
        let splat = code![i32x4_splat, i64x2_splat, f32x4_splat, f64x2_splat][kind as usize];
        let replace = code![i32x4_replace_lane, i64x2_replace_lane, f32x4_replace_lane, f64x2_replace_lane];
        let mut vector = self.hoisted(Instr::Plain(splat), Kind::V128, &lanes[..1]);
        for (at, &lane) in lanes.iter().enumerate().filter(|&(_, &lane)| lane != lanes[0]) {
            vector = self.hoisted(Instr::Lane(replace[kind as usize], at as u8), Kind::V128, &[vector.into(), lane]);
        }
        vector
    }

    /// For lanes that all come from one or two `v128`s.
    fn shuffle(&mut self, lanes: &[Operand], kind: Kind) -> Option<Local> {
        let first = lanes[0].local()?;
        let second = lanes.iter().filter_map(|lane| lane.local()).find(|&other| other != first).unwrap_or(first);
        let start = |lane: &Operand| match *lane {
            Operand::Lane(vector, _, at) if vector == first => Some(at * kind.bytes() as u8),
            Operand::Lane(vector, _, at) if vector == second => Some(16 + at * kind.bytes() as u8),
            _ => None,
        };
        let starts: Vec<_> = lanes.iter().map(start).collect::<Option<_>>()?;
        let bytes: [u8; 16] = std::array::from_fn(|at| starts[at / kind.bytes()] + (at % kind.bytes()) as u8);
        if bytes.iter().copied().eq(0..16) {
            return Some(first);
        }
        Some(self.hoisted(Instr::Shuffle(bytes), Kind::V128, &[first.into(), second.into()]))
    }

    /// For four lanes that come from more `v128`s than two. Interleaving those in pairs serves the neighbouring column
    /// too, so a transpose of 4 × 4 takes eight shuffles.
    fn column(&mut self, lanes: &[Operand], kind: Kind) -> Option<Local> {
        let mut picked = Vec::new();
        for pair in lanes.chunks(2) {
            let [Operand::Lane(a, _, i), Operand::Lane(b, _, j)] = *pair else { return None };
            let halves = [(a, i & 2), (b, j & 2), (a, i | 1), (b, j | 1)];
            let interleaved = self.shuffle(&halves.map(|(vector, at)| Operand::Lane(vector, kind, at)), kind)?;
            picked.extend([i % 2 * 2, j % 2 * 2 + 1].map(|at| Operand::Lane(interleaved, kind, at)));
        }
        self.shuffle(&picked, kind)
    }

    /// A `v128` with all bits set in the lanes, of this kind, whose `i1` is true.
    pub fn mask(&mut self, flags: &[Operand], kind: Kind) -> Operand {
        if let Operand::Flag(vector, compared, _) = flags[0]
            && compared.bytes() == kind.bytes()
            && (0..).zip(flags).all(|(lane, &flag)| flag == Operand::Flag(vector, compared, lane))
        {
            return vector.into();
        }
        let words: Vec<_> = (0..4).map(|word| flags[word * flags.len() / 4]).collect();
        wasm!(self, (i32x4_neg {self.pack(&words)}))
    }

    /// One group of lanes as one operand.
    pub fn packed(&mut self, group: &[Operand]) -> Operand {
        if let [only] = group { *only } else { self.pack(group).into() }
    }

    /// The lanes of a group that is held in one operand.
    pub fn unpacked(&self, group: Operand, kind: Kind) -> Vec<Operand> {
        match group {
            Operand::Local(vector) if self.kind(group) == Kind::V128 && kind != Kind::V128 => {
                lanes_of(vector, kind).collect()
            }
            _ => vec![group],
        }
    }
}
