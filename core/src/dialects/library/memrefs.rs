//! `printMemrefF32` and its kin.

use std::rc::Rc;

use super::PRINTS_UNDEFINED;
use crate::dialects::llvm::{self, is_pointer};
use crate::interpret::{Machine, Storage, Trap, View};
use crate::ir::print::c_general;
use crate::ir::{Context, Ir, Layout, Op, Scalar, Type, TypeKind, Value};

/// How a function is handed a memref: as it is, or in one of the ways that lowering leaves.
#[derive(Clone, Copy)]
pub(crate) enum MemRefArgument {
    Whole(Value),
    Unranked {
        rank: Value,
        descriptor: Value,
    },
    /// A pointer to a rank and a pointer.
    UnrankedAt(Value),
    RankedAt {
        rank: i64,
        descriptor: Value,
    },
}

impl MemRefArgument {
    pub(super) fn view(self, machine: &mut Machine, element: Type) -> Result<Rc<View>, Trap> {
        let [rank, place] = match self {
            MemRefArgument::Whole(memref) => return machine.view(memref),
            MemRefArgument::Unranked { rank, descriptor } => [machine.int(rank)?, machine.int(descriptor)?],
            MemRefArgument::RankedAt { rank, descriptor } => [rank, machine.int(descriptor)?],
            MemRefArgument::UnrankedAt(pair) => match machine.load_at(machine.int(pair)?, 8, 2)?[..] {
                [Scalar::Int(rank), Scalar::Int(place)] => [rank, place],
                _ => return Err("this uses an uninitialized memref".into()),
            },
        };
        llvm::view_at(machine, place, rank, element).map(Rc::new)
    }
}

/// A number of so many bytes, which is all that `memrefCopy` is told.
pub(crate) fn element_of_size(cx: &Context, bytes: i64) -> Result<Type, Trap> {
    match bytes {
        1 | 2 | 4 | 8 => Ok(cx.integer_type(8 * bytes as u32)),
        _ => Err(format!("`memrefCopy` of elements of {bytes} bytes is unsupported")),
    }
}

const ELEMENTS: [(&str, TypeKind); 9] = [
    ("I8", TypeKind::Integer(8)),
    ("I16", TypeKind::Integer(16)),
    ("I32", TypeKind::Integer(32)),
    ("I64", TypeKind::Integer(64)),
    ("Ind", TypeKind::Index),
    ("F16", TypeKind::F16),
    ("BF16", TypeKind::BF16),
    ("F32", TypeKind::F32),
    ("F64", TypeKind::F64),
];

pub(crate) fn is_printer(name: &str) -> bool {
    name.trim_start_matches("_mlir_ciface_").starts_with("printMemref")
}

pub(crate) struct MemRefPrinter {
    pub argument: MemRefArgument,
    pub element: Type,
    /// It comes before the rank. No program can rely on an address, and one that never changes lets runs be compared.
    pub opening: &'static str,
    pub has_data: bool,
}

impl MemRefPrinter {
    /// `None` if the name is not that of a printer, and `Some(None)` if the call does not suit it.
    pub(super) fn named(ir: &Ir, call: Op, name: &str) -> Option<Option<MemRefPrinter>> {
        let takes_pointer = name.starts_with("_mlir_ciface_");
        let suffix = name.trim_start_matches("_mlir_ciface_").strip_prefix("printMemref")?;
        let (has_data, suffix) = suffix.strip_prefix("Shape").map_or((true, suffix), |rest| (false, rest));
        let (rank, suffix) = match suffix.as_bytes() {
            [digit @ b'0'..=b'4', b'd', ..] => (Some(i64::from(digit - b'0')), &suffix[2..]),
            _ => (None, suffix),
        };
        let element = ir.make_type(ELEMENTS.into_iter().find(|(known, _)| *known == suffix)?.1);
        let is_fit = |ty| {
            let is_alike = ir.is_float(ir.element(ty)) == ir.is_float(element) && ir.is_scalar(ir.element(ty));
            let has_rank =
                (ir.is_any_memref(ty) || ir.is_tensor(ty)) && ir.shape(ty).map(|shape| shape.len() as i64) == rank;
            has_rank && is_alike && ir.type_kind(ir.element(ty)).bits() == ir.type_kind(element).bits()
        };
        let argument = match (ir.operands(call), rank) {
            _ if !ir.results(call).is_empty() => return Some(None),
            (&[memref], _) if is_fit(ir.ty(memref)) => MemRefArgument::Whole(memref),
            (&[descriptor], Some(rank)) if takes_pointer && is_pointer(ir, ir.ty(descriptor)) => {
                MemRefArgument::RankedAt { rank, descriptor }
            }
            (&[pair], None) if takes_pointer && is_pointer(ir, ir.ty(pair)) => MemRefArgument::UnrankedAt(pair),
            (&[rank, descriptor], None)
                if ir.integer_bits(ir.ty(rank)) == Some(64) && is_pointer(ir, ir.ty(descriptor)) =>
            {
                MemRefArgument::Unranked { rank, descriptor }
            }
            _ => return Some(None),
        };
        let opening = if rank.is_some() { "Memref base@ = 0x0 rank = " } else { "Unranked Memref base@ = 0x0 rank = " };
        Some(Some(MemRefPrinter { argument, element, opening, has_data }))
    }

    /// A tensor is printed as a contiguous buffer.
    pub(super) fn run(&self, machine: &mut Machine) -> Result<(), Trap> {
        match self.argument {
            MemRefArgument::Whole(tensor) if machine.ir.is_tensor(machine.ir.ty(tensor)) => {
                let tensor = machine.array(tensor)?;
                let view = machine.allocate(&tensor.shape, None, Storage::Heap)?;
                machine.store_all(&view, &tensor)?;
                self.print(machine, &view).and_then(|()| machine.free(&view))
            }
            argument => argument.view(machine, self.element).and_then(|view| self.print(machine, &view)),
        }
    }

    fn print(&self, machine: &mut Machine, view: &View) -> Result<(), Trap> {
        let Layout { strides, offset } = &view.layout;
        let rank = view.shape.len();
        machine.print(&format!(
            "{}{rank} offset = {offset} sizes = {:?} strides = {strides:?}",
            self.opening, view.shape
        ))?;
        if self.has_data {
            machine.print(if rank == 0 { " data = \n[" } else { " data = \n" })?;
            self.print_rows(machine, view, &mut Vec::new())?;
            machine.print(if rank == 0 { "]" } else { "" })?;
        }
        machine.print("\n")
    }

    fn print_rows(&self, machine: &mut Machine, view: &View, index: &mut Vec<i64>) -> Result<(), Trap> {
        machine.spend(1)?;
        let Some(&size) = view.shape.get(index.len()) else {
            let text = match (machine.load(view, index)?.elements()[0], machine.ir.type_kind(self.element)) {
                (Scalar::Undefined, _) => return Err(PRINTS_UNDEFINED.into()),
                (Scalar::Float(number), _) => c_general(number),
                (Scalar::Int(byte), TypeKind::Integer(8)) => shown_byte(byte as u8).into(),
                (Scalar::Int(number), TypeKind::Index) => (number as u64).to_string(),
                (Scalar::Int(number), _) => number.to_string(),
            };
            return machine.print(&text);
        };
        let separator = separator(index.len(), view.shape.len());
        machine.print("[")?;
        for i in 0..size {
            machine.print(if i == 0 { "" } else { &separator })?;
            index.push(i);
            self.print_rows(machine, view, index)?;
            index.pop();
        }
        machine.print("]")
    }
}

/// C++ prints an `i8` as a character. Output is text, so a byte that is none by itself becomes a `?`.
fn shown_byte(byte: u8) -> char {
    if byte.is_ascii() { byte.into() } else { '?' }
}

/// What stands between two entries of this dimension.
pub(crate) fn separator(dim: usize, rank: usize) -> String {
    format!(", {}{}", if dim + 1 < rank { "\n" } else { "" }, " ".repeat(dim + 1))
}
