//! A memref as compiled code holds it, and how the address of an element follows from that.

use std::convert::Infallible;

use super::views;
use crate::dialects::llvm;
use crate::dialects::loop_syntax::iv_name;
use crate::interpret::{self, Access, Datum, Machine, View, Watcher, for_each_index};
use crate::ir::{DYNAMIC, Ir, List, Op, Value, element_count};
use crate::limits;
use crate::session::Session;
use crate::session::focus::Focus;
use crate::session::scene::Scene;

views! {
    /// A number that only a run could tell, where there was none, is `?`.
    pub struct DescriptorView {
        /// Which memref it is, and at which moment.
        pub caption: String,
        /// Where both pointers lead.
        pub buffer: String,
        pub offset: String,
        pub sizes: Vec<String>,
        pub strides: Vec<String>,
        pub element_bytes: i64,
        /// For a load or a store: its subscripts, and how many elements from the start they lead.
        pub subscripts: Option<Vec<String>>,
        pub position: Option<i64>,
        /// A stretch of the buffer, from this position on: whether the memref looks at each element.
        pub first_cell: i64,
        pub cells: Vec<bool>,
        pub has_more_cells: bool,
    }
}

const MOST_CELLS: i64 = 48;
const MOST_MARKED_ELEMENTS: i64 = 1 << 16;

/// Of the selection or, once that is lowered, of the op that it stems from.
pub(super) fn of_focus(session: &Session, scene: &Scene, focus: &Focus) -> Option<DescriptorView> {
    let subject = focus.subject()?;
    let now = &*scene.now.ir;
    let picked = focus.value_of(session, scene, subject).filter(|&value| now.is_memref(now.ty(value)));
    let earlier = scene.lineage(session).origins(subject).filter(|_| llvm::is_llvm(now, subject)).filter_map(|op| {
        let stage = session.stages[..scene.position.stage].iter().rfind(|stage| stage.ir.is_live(op))?;
        Some((&*stage.ir, op))
    });
    let memref_of = |(ir, op): (&Ir, Op)| {
        let made = ir.results(op).first().copied().filter(|&result| ir.is_memref(ir.ty(result)));
        ir.element_access(op).map(|(buffer, _)| buffer).or(made)
    };
    let (ir, op, memref) = match picked {
        Some(memref) => (now, subject, memref),
        None => {
            [(now, subject)].into_iter().chain(earlier).find_map(|place| Some((place.0, place.1, memref_of(place)?)))?
        }
    };
    ir.is_strided(ir.ty(memref)).then(|| describe(ir, op, memref))
}

fn describe(ir: &Ir, op: Op, memref: Value) -> DescriptorView {
    let ty = ir.ty(memref);
    let is_access = ir.is_element_access(op);
    let mut last = Last { op, memref, is_access, seen: None };
    interpret::run(ir, limits::PAGE_RUN_STEPS, Some(&mut last));
    let stored = llvm::lowered_type(ir, ir.element(ty)).unwrap_or(ir.element(ty));
    let shown = |number: &i64| if *number == DYNAMIC { "?".into() } else { number.to_string() };
    let list = |numbers: &[i64]| numbers.iter().map(shown).collect::<Vec<_>>();
    let base = DescriptorView { element_bytes: llvm::footprint(ir, stored).size, ..DescriptorView::default() };
    let Some((view, subscripts, length)) = last.seen else {
        let layout = ir.layout(ty);
        return DescriptorView {
            caption: format!("A `{}`, as far as its type tells.", ir.format_type(ty)),
            buffer: "?".into(),
            offset: shown(&layout.offset),
            sizes: list(ir.shape(ty).unwrap_or_default()),
            strides: list(&layout.strides),
            subscripts: is_access.then(|| (0..ir.rank(ty)).map(iv_name).collect()),
            ..base
        };
    };
    let lanes = view.lanes() as i64;
    let position = is_access.then(|| view.position(&subscripts) / lanes);
    let centre = position.unwrap_or(view.layout.offset / lanes + MOST_CELLS / 2 - 4);
    let first_cell = (centre - MOST_CELLS / 2).min(length - MOST_CELLS).max(0);
    let is_small = element_count(&view.shape).is_some_and(|count| count <= MOST_MARKED_ELEMENTS);
    let mut cells = vec![false; if is_small { length.min(MOST_CELLS) as usize } else { 0 }];
    let Ok(()) = for_each_index::<Infallible>(if is_small { &view.shape } else { &[0] }, |index| {
        cells.get_mut((view.position(index) / lanes - first_cell) as usize).into_iter().for_each(|cell| *cell = true);
        Ok(())
    });
    let moment =
        if is_access { format!("when the `{}` last runs", ir.op_name(op)) } else { "when it is last made".into() };
    DescriptorView {
        caption: format!("The `{}`, {moment}.", ir.format_type(ty)),
        buffer: format!("buffer {}", view.buffer.number),
        offset: shown(&(view.layout.offset / lanes)),
        sizes: list(&view.shape),
        strides: view.layout.strides.iter().map(|stride| shown(&(stride / lanes))).collect(),
        subscripts: is_access.then(|| list(&subscripts)),
        position,
        first_cell,
        has_more_cells: first_cell + MOST_CELLS < length,
        cells,
        ..base
    }
}

/// The first access is mostly at zeros, which show nothing of the strides.
struct Last {
    op: Op,
    memref: Value,
    is_access: bool,
    /// With the subscripts, and the elements in the whole buffer.
    seen: Option<(View, List<i64>, i64)>,
}

impl Last {
    fn see(&mut self, view: &View, subscripts: List<i64>) {
        let length = view.buffer.elements.borrow().len() / view.lanes();
        self.seen = Some((view.clone(), subscripts, length as i64));
    }
}

impl Watcher for Last {
    fn on_value(&mut self, value: Value, datum: &Datum, _: Option<Op>) {
        if let (Datum::MemRef(view), true) = (datum, value == self.memref && !self.is_access) {
            self.see(view, List::new());
        }
    }

    fn on_access(&mut self, machine: &Machine, access: &Access) {
        if access.op == self.op
            && let Some((_, applied)) = machine.ir.element_access(self.op)
            && let Ok(inputs) = machine.ints(&applied.operands)
            && let Ok(subscripts) = applied.map.evaluate(&inputs)
        {
            self.see(access.view, subscripts);
        }
    }
}
