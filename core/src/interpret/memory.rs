//! Buffers, the memrefs that look into them, and the checks on every access.

use super::{Array, Datum, Machine, Trap};
use crate::interpret::for_each_index;
use crate::ir::{Layout, List, Scalar, element_count, format_shape};
use crate::limits;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// A smaller buffer counts as this many elements, so that the limit also bounds the number of buffers.
pub(super) const LEAST_CHARGE: usize = 8;
pub(crate) const FREES_SUBVIEW: &str = "a subview may not be freed, but only the buffer that `memref.alloc` made";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Storage {
    Heap,
    /// Freed when its function returns.
    Stack,
    Global,
    Constant,
}

#[derive(Clone)]
pub(crate) struct Buffer {
    /// Buffers are numbered in the order of their allocation.
    pub number: usize,
    pub storage: Storage,
    pub elements: RefCell<Vec<Scalar>>,
    pub(super) is_freed: Cell<bool>,
}

/// A memref. Its layout counts scalars, even if its elements are vectors.
#[derive(Clone)]
pub(crate) struct View {
    pub buffer: Rc<Buffer>,
    pub shape: Vec<i64>,
    pub layout: Layout,
    /// The shape of each element, if those are vectors.
    pub element_shape: Option<Vec<i64>>,
    pub is_subview: bool,
}

impl View {
    pub fn lanes(&self) -> usize {
        self.element_shape.as_deref().and_then(element_count).unwrap_or(1) as usize
    }

    /// The same memory, with the dimensions of its vector elements as dimensions of its own.
    pub fn of_scalars(&self) -> View {
        let mut scalars = self.clone();
        let lanes = self.element_shape.as_deref().unwrap_or_default();
        scalars.element_shape = None;
        scalars.shape.extend(lanes);
        scalars.layout.strides.extend(Layout::row_major(lanes).strides);
        scalars
    }

    pub fn contains(&self, index: &[i64]) -> bool {
        index.len() == self.shape.len() && index.iter().zip(&self.shape).all(|(i, &size)| (0..size).contains(i))
    }

    /// Where an index lies in the buffer, unchecked.
    pub fn position(&self, index: &[i64]) -> i64 {
        let terms = index.iter().zip(&self.layout.strides).map(|(i, stride)| i.wrapping_mul(*stride));
        terms.fold(self.layout.offset, i64::wrapping_add)
    }

    pub fn lies_in_buffer(&self) -> bool {
        let reaches =
            || self.shape.iter().zip(&self.layout.strides).map(|(size, stride)| (size - 1).saturating_mul(*stride));
        let first = reaches().filter(|&reach| reach < 0).fold(self.layout.offset, i64::saturating_add);
        let last = reaches().filter(|&reach| reach > 0).fold(self.layout.offset, i64::saturating_add);
        self.shape.contains(&0)
            || first >= 0 && last < (self.buffer.elements.borrow().len() + 1).saturating_sub(self.lanes()) as i64
    }

    pub fn check_alive(&self) -> Result<(), Trap> {
        if self.buffer.is_freed.get() { Err("this uses a buffer that was freed".into()) } else { Ok(()) }
    }

    pub(super) fn check_writable(&self) -> Result<(), Trap> {
        if self.buffer.storage == Storage::Constant { Err("this writes to a constant global".into()) } else { Ok(()) }
    }

    fn checked_positions(&self, cells: &[Option<&[i64]>]) -> Result<Vec<Option<usize>>, Trap> {
        self.check_alive()?;
        cells.iter().map(|cell| cell.map(|cell| self.checked_position(cell)).transpose()).collect()
    }

    fn checked_position(&self, index: &[i64]) -> Result<usize, Trap> {
        self.check_alive()?;
        let position = usize::try_from(self.position(index)).ok().filter(|_| self.contains(index));
        let fits = |position: &usize| position.saturating_add(self.lanes()) <= self.buffer.elements.borrow().len();
        position.filter(fits).ok_or_else(|| {
            format!("the index {index:?} is out of bounds for a memref of shape {}", format_shape(&self.shape))
        })
    }
}

impl Machine<'_> {
    /// A contiguous buffer that holds nothing yet.
    pub fn allocate(&mut self, shape: &[i64], element_shape: Option<&[i64]>, storage: Storage) -> Result<View, Trap> {
        let view = self.allocate_unreported(shape, element_shape, storage)?;
        self.report_allocation(&view.buffer, None);
        Ok(view)
    }

    pub(super) fn allocate_unreported(
        &mut self,
        shape: &[i64],
        element_shape: Option<&[i64]>,
        storage: Storage,
    ) -> Result<View, Trap> {
        if shape.iter().any(|&size| size < 0) {
            return Err(format!("a buffer cannot have the negative size in {shape:?}"));
        }
        let scalar_shape: List<_> = shape.iter().chain(element_shape.unwrap_or_default()).copied().collect();
        let count = self.reserve(&scalar_shape)?;
        self.state.live_elements += count.max(LEAST_CHARGE);
        self.state.buffer_count += 1;
        let elements = RefCell::new(vec![Scalar::Undefined; count]);
        let buffer =
            Rc::new(Buffer { number: self.state.buffer_count - 1, storage, elements, is_freed: Cell::new(false) });
        if storage == Storage::Stack {
            self.state.stack_buffers.push(Rc::clone(&buffer));
        }
        let mut layout = Layout::row_major(&scalar_shape);
        layout.strides.truncate(shape.len());
        Ok(View { buffer, shape: shape.into(), layout, element_shape: element_shape.map(Vec::from), is_subview: false })
    }

    /// Checks that there is room and time for so many more elements, and returns their number.
    pub fn reserve(&mut self, shape: &[i64]) -> Result<usize, Trap> {
        let room = limits::LIVE_ELEMENTS as i64 - self.state.live_elements as i64;
        let count = element_count(shape).filter(|&count| count <= room).ok_or_else(|| {
            format!(
                "{} more elements take the program past its memory limit of {} elements",
                format_shape(shape),
                limits::LIVE_ELEMENTS
            )
        })?;
        self.spend(count as u64)?;
        Ok(count as usize)
    }

    /// A buffer with gaps is a view of a flat one that reaches as far as its last element.
    pub fn allocate_strided(
        &mut self,
        shape: Vec<i64>,
        layout: Layout,
        element_shape: Option<&[i64]>,
        storage: Storage,
    ) -> Result<View, Trap> {
        if layout == Layout::row_major(&shape) || shape.iter().any(|&size| size <= 0) {
            return self.allocate(&shape, element_shape, storage);
        }
        let reaches = || shape.iter().zip(&layout.strides).map(|(size, stride)| (size - 1).saturating_mul(*stride));
        if reaches().filter(|&reach| reach < 0).fold(layout.offset, i64::saturating_add) < 0 {
            return Err("this layout puts elements out of bounds, before the start of their buffer".into());
        }
        let last = reaches().filter(|&reach| reach > 0).fold(layout.offset, i64::saturating_add);
        let flat = self.allocate(&[last.saturating_add(1)], element_shape, storage)?;
        let in_scalars = |elements: i64| elements.wrapping_mul(flat.lanes() as i64);
        let layout =
            Layout { offset: in_scalars(layout.offset), strides: layout.strides.into_iter().map(in_scalars).collect() };
        Ok(View { shape, layout, ..flat })
    }

    pub fn free(&mut self, view: &View) -> Result<(), Trap> {
        if view.is_subview {
            return Err(FREES_SUBVIEW.into());
        }
        if view.buffer.is_freed.get() {
            return Err("this buffer was freed already".into());
        }
        if view.buffer.storage != Storage::Heap {
            return Err("only a buffer from `memref.alloc` may be freed".into());
        }
        self.release(&view.buffer);
        Ok(())
    }

    pub(super) fn release(&mut self, buffer: &Buffer) {
        buffer.is_freed.set(true);
        self.state.addressed.remove(&buffer.number);
        self.state.live_elements =
            self.state.live_elements.saturating_sub(buffer.elements.borrow().len().max(LEAST_CHARGE));
        if !self.watcher.as_ref().is_some_and(|watcher| watcher.keeps(buffer.number)) {
            buffer.elements.take();
        }
        if let Some(watcher) = &mut self.watcher {
            watcher.on_free(buffer.number);
        }
    }

    pub fn load(&mut self, view: &View, index: &[i64]) -> Result<Datum, Trap> {
        let position = view.checked_position(index)?;
        self.spend(view.lanes() as u64 - 1)?;
        self.report_access(view, false, position..position + view.lanes());
        let elements = &view.buffer.elements.borrow()[position..position + view.lanes()];
        Ok(match &view.element_shape {
            Some(shape) => Array::cycling(shape, elements).into(),
            None => Datum::Scalar(elements[0]),
        })
    }

    pub fn store(&mut self, view: &View, index: &[i64], datum: &Datum) -> Result<(), Trap> {
        let position = view.checked_position(index)?;
        self.spend(view.lanes() as u64 - 1)?;
        view.check_writable()?;
        self.report_access(view, true, position..position + view.lanes());
        let slots = &mut view.buffer.elements.borrow_mut()[position..position + view.lanes()];
        slots.iter_mut().zip(datum.elements()).for_each(|(slot, &element)| *slot = element);
        Ok(())
    }

    /// One access that reads a cell for each lane. A lane with no cell gets the padding.
    pub fn load_lanes(
        &mut self,
        view: &View,
        cells: &[Option<&[i64]>],
        padding: &[Scalar],
    ) -> Result<Vec<Scalar>, Trap> {
        let positions = view.checked_positions(cells)?;
        self.report_lanes(view, false, &positions);
        let elements = view.buffer.elements.borrow();
        let lanes = positions.into_iter().zip(padding.iter().cycle());
        Ok(lanes.map(|(position, &padding)| position.map_or(padding, |position| elements[position])).collect())
    }

    /// One access that writes each lane to its cell, if it has one.
    pub fn store_lanes(&mut self, view: &View, cells: &[Option<&[i64]>], lanes: &[Scalar]) -> Result<(), Trap> {
        let positions = view.checked_positions(cells)?;
        view.check_writable()?;
        self.report_lanes(view, true, &positions);
        let mut elements = view.buffer.elements.borrow_mut();
        for (position, &lane) in positions.into_iter().zip(lanes).filter_map(|(position, lane)| Some((position?, lane)))
        {
            elements[position] = lane;
        }
        Ok(())
    }

    pub fn store_all(&mut self, view: &View, array: &Array) -> Result<(), Trap> {
        if view.shape != array.shape {
            return Err(format!("the shapes {} and {} differ", format_shape(&array.shape), format_shape(&view.shape)));
        }
        self.spend(array.elements.len() as u64)?;
        for_each_index(&view.shape, |index| self.store(view, index, &Datum::Scalar(array.get(index))))
    }

    /// All the scalars of a memref, read in row-major order.
    pub fn load_all(&mut self, view: &View) -> Result<Array, Trap> {
        self.reserve(&view.shape)?;
        Array::from_fn(&view.shape, |index| Ok(self.load(view, index)?.elements()[0]))
    }
}
