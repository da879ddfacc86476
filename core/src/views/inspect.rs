//! Everything that the page shows about a selection.

use super::copies::{self, CopyNote};
use super::handles::{self, HandleView};
use super::{HistoryEntry, Rule, history, listing, rules, views};
use super::{OpaqueNote, opaque};
use crate::diagnostic::as_sentence;
use crate::dialects::{arith, builtin};
use crate::formats::{Bookmark, PrintOptions};
use crate::ir::{Ir, List, Op};
use crate::passes::road;
use crate::session::Selection;
use crate::session::focus::{Focus, backward_slice, forward_slice};
use crate::session::scene::Scene;
use crate::session::scene::Snapshot;
use crate::session::{OpId, Session, ValueId, bookmark};
use crate::sort::SharedSort;
use crate::source::Span;
use crate::source::TextRange;
use crate::toy::Meaning;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

views! {
    /// A selection, seen from a position. With nothing selected, only `bookmark` is filled in.
    pub struct Inspection {
        pub bookmark: Bookmark,
        /// "`%2` from `a * b`, line 8"
        pub title: String,
        /// The source that it stems from, nearest first; later ranges are calls and merged duplicates.
        pub source: Vec<TextRange>,
        pub ast_node: Option<usize>,
        /// The ops to light up at this position.
        pub ops: Vec<OpId>,
        /// The ops to light up in views of other stages.
        pub ops_elsewhere: Vec<OpId>,
        /// What stands for the selection at this position, if anything does.
        pub subject: Option<Subject>,
        /// If a block is selected, its first op. There is no subject then.
        pub block: Option<OpId>,
        /// In order of time.
        pub history: Vec<HistoryEntry>,
        /// How many later entries are left out.
        pub later_history: usize,
        /// The step that removed it, if nothing is left of it by this position.
        pub removed_by: Option<HistoryEntry>,
        /// In a log: the selection in a form that lasts to other stages, and how far to trust what stands for it here.
        pub anchor: Option<Selection>,
        pub caveat: Option<String>,
    }

    pub struct Subject {
        pub definition: OpLine,
        pub op_name: String,
        pub opaque: Option<OpaqueNote>,
        /// On this op in particular: what its flags mean, or why a cast is there.
        pub notes: Vec<String>,
        pub copy: Option<CopyNote>,
        pub handle: Option<HandleView>,
        pub value: Option<ValueId>,
        pub value_name: String,
        /// If the value is an argument that branches pass, the name of its block.
        pub block: Option<String>,
        /// It is empty if the text does not state it.
        pub value_type: String,
        /// `a * a` is two uses of `a`, and one user.
        pub use_count: usize,
        pub user_count: usize,
        /// The first few, in program order.
        pub users: Vec<OpLine>,
        /// The ops that the value depends on, and those that depend on it.
        pub backward_slice: Vec<OpId>,
        pub forward_slice: Vec<OpId>,
        pub rules: Vec<Rule>,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpLine {
    pub op: Option<OpId>,
    pub text: String,
}

/// A constant of a large program can have thousands.
const MOST_USERS: usize = 30;

pub(crate) fn inspect(
    session: &Session,
    scene: &Scene,
    focus: Option<&Focus>,
    print_options: PrintOptions,
) -> Inspection {
    let bookmark = bookmark::save(session, scene, focus);
    let Some(focus) = focus else { return Inspection { bookmark, ..Inspection::default() } };
    if focus.is_block {
        return block(session, scene, focus, bookmark);
    }
    let subject = focus.subject().map(|op| subject(session, scene, focus, op, print_options));
    let source = source_ranges(session, scene, focus);
    let quoted = match first_in_source(session, scene, focus.op) {
        Some(first) => history::quote(session.input(), first),
        None => "the stage before".into(),
    };
    let title = match &subject {
        Some(Subject { value_name, block: Some(block), .. }) => format!("`{value_name}`, an argument of `{block}`"),
        Some(subject) if subject.value.is_some() => format!("`{}` from {quoted}", subject.value_name),
        Some(subject) => format!("`{}` from {quoted}", subject.op_name),
        None if session.is_of_dumps => format!("`{}` of {quoted}", session.last().op_name(focus.op)),
        None => quoted,
    };
    let is_around =
        |range: TextRange| source.first().is_some_and(|first| range.from <= first.from && first.to <= range.to);
    let has_steps = !session.is_of_dumps;
    let (history, later_history) =
        if has_steps { history::history(session, scene, focus, print_options) } else { Default::default() };
    Inspection {
        bookmark,
        title,
        ast_node: session.ast.iter().rposition(|node| is_around(node.range)),
        source,
        ops: ids(focus.relatives.iter().copied()),
        ops_elsewhere: ids(relatives_at_any_time(session, scene, focus)),
        subject,
        history,
        later_history,
        removed_by: has_steps.then(|| history::removal(session, scene, focus, print_options)).flatten(),
        anchor: None,
        block: None,
        caveat: None,
    }
}

fn block(session: &Session, scene: &Scene, focus: &Focus, bookmark: Bookmark) -> Inspection {
    let spans: Vec<_> = focus.relatives.iter().filter_map(|&op| source_of(session, scene, op)).collect();
    let origin = spans.first().map(|span| format!(" that starts at line {}", session.input().source.line(span.start)));
    Inspection {
        bookmark,
        title: format!("a block{}", origin.unwrap_or_default()),
        source: spans.into_iter().map(|span| session.range(span)).collect(),
        ops: ids(focus.relatives.iter().copied()),
        block: focus.subject().map(OpId::from),
        ..Inspection::default()
    }
}

fn ids(ops: impl IntoIterator<Item = Op>) -> Vec<OpId> {
    let mut ids: Vec<_> = ops.into_iter().map(OpId::from).collect();
    ids.shared_sort();
    ids.dedup();
    ids
}

fn relatives_at_any_time(session: &Session, scene: &Scene, focus: &Focus) -> Vec<Op> {
    let is_on_pipeline = |op: &Op| (op.as_u32() as usize) < session.last().op_slots();
    let op = scene.lineage(session).origins(focus.op).find(is_on_pipeline).unwrap_or(focus.op);
    let mut ops = [session.lineage().descendants(op, (usize::MAX, usize::MAX)), focus.relatives.clone()].concat();
    if session.last().is_live(op) && session.last().is_loop(op) && focus.picked_value.is_none() {
        ops.extend(session.last().walk(op));
    }
    ops
}

/// The whole of a function or a loop would drown what is inside it.
fn shown_span(input: &Ir, op: Op) -> Span {
    if input.regions(op).is_empty() { input.span(op) } else { input.source.first_line_of(input.span(op)) }
}

/// The source that an op stems from.
pub(super) fn source_of(session: &Session, scene: &Scene, op: Op) -> Option<Span> {
    first_in_source(session, scene, op).map(|first| shown_span(session.input(), first))
}

fn first_in_source(session: &Session, scene: &Scene, op: Op) -> Option<Op> {
    scene.lineage(session).origins(op).filter(|&origin| session.input().is_live(origin)).last()
}

fn source_ranges(session: &Session, scene: &Scene, focus: &Focus) -> Vec<TextRange> {
    let lineage = scene.lineage(session);
    let input = session.input();
    let shown_span = |op| shown_span(input, op);
    let declared = focus
        .picked_value
        .filter(|&value| scene.now.has_value(value) && scene.now.ir.producer(value).is_none())
        .and_then(|value| {
            session.references.iter().find(|(_, meaning)| *meaning == Meaning::Value(value)).map(|&(span, _)| span)
        });
    let own = first_in_source(session, scene, focus.op).map(shown_span);
    let birth = lineage.life(focus.op).origin().map_or((0, 0), |origin| origin.moment);
    let others = lineage
        .ancestors(focus.op, scene.moment().max(birth))
        .into_iter()
        .filter(|&op| input.is_live(op))
        .map(shown_span);
    let picked = focus
        .picked_span
        .map(|span| if input.is_live(focus.op) && span == input.span(focus.op) { shown_span(focus.op) } else { span });
    let spans = picked.into_iter().chain(declared.or(own)).chain(others.filter(|_| declared.is_none()));
    let mut seen = FxHashSet::default();
    spans.filter(|&span| seen.insert(span)).map(|span| session.range(span)).collect()
}

fn subject(session: &Session, scene: &Scene, focus: &Focus, op: Op, print_options: PrintOptions) -> Subject {
    let ir = &*scene.now.ir;
    let line = |op: Op| OpLine { op: Some(op.into()), text: listing::first_line(&scene.now, op, print_options) };
    let rules = if op == ir.module() || session.is_of_dumps || session.undominated.is_some() {
        Vec::new()
    } else {
        rules::rules(&scene.now, op, print_options)
    };
    let mut subject = Subject {
        definition: line(op),
        op_name: ir.op_name(op).into(),
        opaque: opaque::note(ir, op),
        notes: notes(&scene.now, op, print_options),
        copy: copies::note(session, scene, op),
        rules,
        ..Subject::default()
    };
    let value = focus.value_of(session, scene, op);
    let values: List<_> = if focus.picked_value.is_some() { value.into_iter().collect() } else { ir.results(op) };
    let sources = backward_slice(ir, if values.is_empty() { ir.operands(op) } else { &values });
    let own = value.and_then(|value| ir.producer(value));
    subject.backward_slice = ids(sources.into_iter().filter(|&source| Some(source) != own));
    subject.forward_slice = ids(forward_slice(ir, &values));
    if let Some(value) = value {
        let users: FxHashSet<_> = ir.users(value).collect();
        subject.value = Some(value.into());
        let join = ir.defining_block(value).filter(|&block| ir.producer(value).is_none() && ir.entrances(block) > 0);
        subject.block = join.map(|block| scene.now.names(print_options).format_block(ir, block));
        subject.handle = handles::note(session, scene, value);
        subject.value_name = subject
            .handle
            .as_ref()
            .map_or_else(|| scene.now.format(value, print_options), |handle| handle.name.clone());
        subject.value_type = if ir.is_unstated(ir.ty(value)) { String::new() } else { ir.format_type(ir.ty(value)) };
        subject.use_count = ir.users(value).count();
        subject.user_count = users.len();
        subject.users = ir.all_ops().into_iter().filter(|op| users.contains(op)).take(MOST_USERS).map(line).collect();
    }
    subject
}

fn notes(snapshot: &Snapshot, op: Op, print_options: PrintOptions) -> Vec<String> {
    let ir = &*snapshot.ir;
    let mut notes = arith::explain_flags(ir, op);
    notes.extend(ir.is(op, &builtin::UNREALIZED_CAST).then(|| as_sentence(&road::why_cast_stays(ir, op).0)));
    for result in ir.results(op) {
        let Some(destination) = ir.tied_operand(result) else { continue };
        let [result, destination] = [result, destination].map(|value| snapshot.format(value, print_options));
        notes.push(format!(
            "`{result}` is tied to the destination `{destination}`: it starts from that tensor, and may get its buffer."
        ));
    }
    notes
}
