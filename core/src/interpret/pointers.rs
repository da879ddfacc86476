//! Memory by address, for code that has no memrefs any more.
//!
//! An address is an integer. Each buffer has a window of addresses to itself and starts in the middle of it, so an
//! address that misses its buffer still shows which one it was meant for. No window is used twice.

use super::memory::{Buffer, LEAST_CHARGE};
use super::{Machine, Storage, Trap, View};
use crate::ir::{Layout, List, Scalar};
use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

const WINDOW_BITS: u32 = 34;
const MIDDLE: i64 = 1 << (WINDOW_BITS - 1);

#[derive(Clone)]
pub(super) struct Addressed {
    /// All of the buffer, in one dimension.
    pub view: Rc<View>,
    bytes: i64,
    /// The size of each number in it. Its first access decides that.
    cell_bytes: Option<i64>,
}

fn start_of(buffer: usize) -> i64 {
    ((buffer as i64 + 1) << WINDOW_BITS) + MIDDLE
}

/// The number of the buffer that an address is meant for, and the distance from its start.
fn split(address: i64) -> Option<(usize, i64)> {
    let buffer = usize::try_from((address >> WINDOW_BITS) - 1).ok()?;
    Some((buffer, address - start_of(buffer)))
}

/// An address that would stray into another buffer's window stops at the edge of its own.
pub(crate) fn offset_address(address: i64, bytes: i64) -> i64 {
    match split(address) {
        Some((buffer, offset)) => start_of(buffer) + offset.saturating_add(bytes).clamp(-MIDDLE, MIDDLE - 1),
        None => address.wrapping_add(bytes),
    }
}

pub(crate) fn format_address(address: i64) -> String {
    match split(address) {
        Some((buffer, 0)) => format!("buffer {buffer}"),
        Some((buffer, offset)) => format!("buffer {buffer} {offset:+} B"),
        None if address == 0 => "null".into(),
        None => address.to_string(),
    }
}

fn flat(buffer: Rc<Buffer>) -> Rc<View> {
    let shape = vec![buffer.elements.borrow().len() as i64];
    Rc::new(View { buffer, layout: Layout::row_major(&shape), shape, element_shape: None, is_subview: false })
}

impl Machine<'_> {
    /// Makes a buffer of which only the size is known, and returns its address.
    pub fn allocate_bytes(&mut self, bytes: i64, storage: Storage) -> Result<i64, Trap> {
        if bytes < 0 {
            return Err(format!("a buffer cannot have the negative size of {bytes} bytes"));
        }
        let view = Rc::new(self.allocate_unreported(&[bytes / 8], None, storage)?);
        self.report_allocation(&view.buffer, Some(bytes as u64));
        let number = view.buffer.number;
        self.state.addressed.insert(number, Addressed { view, bytes, cell_bytes: None });
        Ok(start_of(number))
    }

    /// The address at which a memref's buffer starts.
    pub fn address_of(&mut self, view: &View, cell_bytes: i64) -> i64 {
        let number = view.buffer.number;
        if view.check_alive().is_ok() {
            self.state.addressed.entry(number).or_insert_with(|| {
                let view = flat(Rc::clone(&view.buffer));
                Addressed { bytes: view.shape[0] * cell_bytes, view, cell_bytes: Some(cell_bytes) }
            });
        }
        start_of(number)
    }

    fn lookup(&self, address: i64) -> Result<(&Addressed, i64), Trap> {
        let known = split(address).filter(|&(buffer, _)| buffer < self.state.buffer_count);
        let (buffer, offset) = known.ok_or("this uses a pointer that leads to no buffer")?;
        Ok((self.state.addressed.get(&buffer).ok_or("this uses a buffer that was freed")?, offset))
    }

    /// All of the buffer that an address leads to, as numbers of this size, and the place of the address among them.
    pub fn buffer_at(&mut self, address: i64, cell_bytes: i64) -> Result<(Rc<View>, i64), Trap> {
        let (found, offset) = self.lookup(address)?;
        if offset % cell_bytes != 0 {
            return Err(format!("byte {offset} of a buffer is not aligned for a number of {cell_bytes} bytes"));
        }
        let view = match found.cell_bytes {
            Some(held) if held == cell_bytes => Rc::clone(&found.view),
            Some(held) => {
                return Err(format!("numbers of {held} and of {cell_bytes} bytes in one buffer are unsupported"));
            }
            None => {
                let buffer = Rc::clone(&found.view.buffer);
                let bytes = found.bytes;
                let before = buffer.elements.borrow().len();
                let after = (bytes / cell_bytes) as usize;
                self.reserve(&[(after - before) as i64])?;
                self.state.live_elements += after.max(LEAST_CHARGE) - before.max(LEAST_CHARGE);
                buffer.elements.borrow_mut().resize(after, Scalar::Undefined);
                let view = flat(buffer);
                let typed = Addressed { view: Rc::clone(&view), bytes, cell_bytes: Some(cell_bytes) };
                self.state.addressed.insert(view.buffer.number, typed);
                view
            }
        };
        Ok((view, offset / cell_bytes))
    }

    /// As [`Machine::buffer_at`], but what is wrong with the address shows only when the buffer is used.
    pub fn buffer_or_freed(&mut self, address: i64, cell_bytes: i64) -> (Rc<View>, i64) {
        self.buffer_at(address, cell_bytes).unwrap_or_else(|_| {
            let number = split(address).map_or(0, |(buffer, _)| buffer);
            let elements = Default::default();
            let is_freed = Cell::new(true);
            (flat(Rc::new(Buffer { number, storage: Storage::Heap, elements, is_freed })), 0)
        })
    }

    /// The size of the numbers in a buffer that is used through pointers.
    pub(super) fn cell_bytes(&self, buffer: usize) -> Option<i64> {
        self.state.addressed.get(&buffer)?.cell_bytes
    }

    fn cells(&mut self, address: i64, cell_bytes: i64, count: usize) -> Result<(Rc<View>, Range<usize>), Trap> {
        let (view, first) = self.buffer_at(address, cell_bytes)?;
        if first < 0 || first + count as i64 > view.shape[0] {
            let size = count as i64 * cell_bytes;
            let offset = first * cell_bytes;
            let bytes = view.shape[0] * cell_bytes;
            return Err(format!("{size} bytes at offset {offset} are out of bounds for a buffer of {bytes} bytes"));
        }
        Ok((view, first as usize..first as usize + count))
    }

    pub fn load_at(&mut self, address: i64, cell_bytes: i64, count: usize) -> Result<List<Scalar>, Trap> {
        let (view, cells) = self.cells(address, cell_bytes, count)?;
        self.report_access(&view, false, cells.clone());
        Ok(view.buffer.elements.borrow()[cells].into())
    }

    pub fn store_at(&mut self, address: i64, cell_bytes: i64, numbers: &[Scalar]) -> Result<(), Trap> {
        let (view, cells) = self.cells(address, cell_bytes, numbers.len())?;
        view.check_writable()?;
        self.report_access(&view, true, cells.clone());
        view.buffer.elements.borrow_mut()[cells].copy_from_slice(numbers);
        Ok(())
    }

    /// The source must hold numbers of one size, and whole ones must be copied.
    pub fn copy_bytes(&mut self, to: i64, from: i64, bytes: i64) -> Result<(), Trap> {
        if bytes == 0 {
            return Ok(());
        }
        let cell_bytes = self.lookup(from)?.0.cell_bytes.or(self.lookup(to)?.0.cell_bytes);
        // Neither buffer has been used yet, so there is nothing to copy.
        let Some(cell_bytes) = cell_bytes else { return Ok(()) };
        if bytes < 0 || bytes % cell_bytes != 0 {
            return Err(format!("copying {bytes} bytes of numbers that have {cell_bytes} each is unsupported"));
        }
        let count = self.reserve(&[bytes / cell_bytes])?;
        let numbers = self.load_at(from, cell_bytes, count)?;
        let (target, _) = self.buffer_at(to, cell_bytes)?;
        self.report_copy(&target.buffer, count as u64);
        self.store_at(to, cell_bytes, &numbers)
    }

    /// The text from an address up to the next zero byte.
    pub fn c_string(&mut self, address: i64) -> Result<String, Trap> {
        let (view, cells) = self.cells(address, 1, 1)?;
        let mut bytes = Vec::new();
        for &cell in &view.buffer.elements.borrow()[cells.start..] {
            match cell {
                Scalar::Int(0) => {
                    return self.spend(bytes.len() as u64).map(|()| String::from_utf8_lossy(&bytes).into());
                }
                Scalar::Int(byte) => bytes.push(byte as u8),
                _ => return Err("this reads an uninitialized string".into()),
            }
        }
        Err("this string has no zero byte at its end, so reading it goes out of bounds".into())
    }

    pub fn free_at(&mut self, address: i64) -> Result<(), Trap> {
        let is_made = split(address).is_some_and(|(buffer, _)| buffer < self.state.buffer_count);
        match self.lookup(address) {
            _ if address == 0 => Ok(()),
            Ok((found, 0)) if found.view.buffer.storage == Storage::Heap => self.free(&Rc::clone(&found.view)),
            Err(_) if is_made => Err("this buffer was freed already".into()),
            _ => Err("only a pointer that `malloc` returned may be freed".into()),
        }
    }
}
