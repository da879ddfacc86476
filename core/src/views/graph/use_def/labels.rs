//! What each node and edge says.

use super::budget::{Form, Shown};
use super::outline::{Outline, Thing, Wire};
use super::runs;
use crate::diagnostic::counted;
use crate::ir::{Block, Effect, Ir, Op, Scalar, Type, TypeKind, Value, format_shape};
use crate::views::graph::overlay::Overlay;
use crate::views::graph::words::{Words, mark_words};
use crate::views::graph::{Mark, NodeShape, measure};

pub struct Label {
    pub shape: NodeShape,
    pub title: String,
    pub detail: String,
    pub description: String,
    pub op_name: Option<String>,
}

pub struct Labels<'a> {
    pub overlay: &'a Overlay<'a>,
    pub words: &'a Words<'a>,
    pub outline: &'a Outline,
}

impl Labels<'_> {
    pub fn of(&self, shown: &Shown) -> Label {
        let entry = &self.outline.entries[shown.entry];
        let mut label = match (shown.form, entry.thing) {
            (Form::Gap { end, .. }, _) => {
                let title = format!("… {} …", counted(self.ops_in(shown.entry..end), "op"));
                return Label::plain(NodeShape::Gap, title, String::new());
            }
            (_, Thing::Op(op)) => self.of_op(op, shown.form),
            (_, Thing::Argument(value)) => self.of_argument(value),
            (_, Thing::Block(block)) => self.of_block(block),
            (_, Thing::Run(op)) => self.of_run(op, shown.entry),
        };
        match shown.form {
            Form::Open => label.shape = NodeShape::Open,
            Form::Folded => label.shape = NodeShape::Folded,
            _ => {}
        }
        if shown.form == Form::Folded && !matches!(entry.thing, Thing::Run(_)) {
            label.detail = dotted([label.detail, counted(self.ops_in(shown.entry + 1..entry.end), "op")]);
        }
        label.description += mark_words(entry.mark);
        measure::shorten(&mut label.title, &mut label.detail);
        label
    }

    fn of_op(&self, op: Op, form: Form) -> Label {
        let ir = self.overlay.ir_of(op);
        let op_name = ir.op_name(op);
        let line = self.words.line(op);
        // Lowering a function leaves two with one name.
        let is_replaced = matches!(self.overlay.mark(op), Mark::New | Mark::Erased) && form != Form::Folded;
        let (shape, title, detail) = if ir.symbol_name(op).is_some() {
            (
                if form == Form::Leaf { NodeShape::Chip } else { NodeShape::Card },
                format!("@{}", ir.symbol_text(op)),
                if is_replaced { op_name.into() } else { String::new() },
            )
        } else if form != Form::Leaf {
            let head = line.split_once(op_name).map_or("", |(_, rest)| rest).trim_start_matches('"').trim();
            (NodeShape::Card, op_name.into(), head.into())
        } else if let Some(number) = self.number(op) {
            (NodeShape::Chip, self.words.name(ir.result(op)), format!("= {number}"))
        } else {
            (NodeShape::Card, measure::short_op_name(op_name).into(), self.detail(op))
        };
        Label { shape, title, detail, description: line.into(), op_name: Some(op_name.into()) }
    }

    pub fn number(&self, op: Op) -> Option<String> {
        let ir = self.overlay.ir_of(op);
        let result = runs::is_scalar_constant(ir, op).then(|| ir.result(op))?;
        Some(match (ir.as_splat(ir.constant(result)?)?, ir.type_kind(ir.ty(result))) {
            (Scalar::Int(value), TypeKind::Integer(1)) => (value != 0).to_string(),
            (Scalar::Int(value), _) => value.to_string(),
            (Scalar::Float(value), TypeKind::F16 | TypeKind::BF16 | TypeKind::F32) => format!("{:?}", value as f32),
            (Scalar::Float(value), _) => format!("{value:?}"),
            (Scalar::Undefined, _) => return None,
        })
    }

    /// The op's result, and the one thing most worth knowing about it.
    fn detail(&self, op: Op) -> String {
        let Overlay { now, before, .. } = self.overlay;
        let ir = self.overlay.ir_of(op);
        let results = ir.results(op);
        let names = self.names(results.iter().copied());
        let mentioned = || ir.mentioned_symbols(op).pop().filter(|_| ir.is_opaque(op));
        let callee = ir.used_symbol(op).or_else(mentioned).map(|name| format!("@{}", ir.text(name)));
        if let targets @ [_, ..] = ir.successors(op) {
            let targets: Vec<_> = targets.iter().map(|&block| self.words.block_name(block)).collect();
            return format!("to {}", targets.join(" or "));
        }
        let Some(&result) = results.first() else {
            return callee.or_else(|| self.access(op)).unwrap_or_else(|| self.names(ir.operands(op).iter().copied()));
        };

        let survives = before.is_live(op) && now.is_live(op);
        let is_used = |ir: &Ir| results.iter().any(|&result| ir.is_used(result));
        let fact = if !now.is_live(op)
            && let Some(heir) = self.overlay.replacement(result)
        {
            // An heir often takes over the name too.
            let name = Some(self.words.name(heir)).filter(|name| *name != names);
            let kind = || now.producer(heir).map_or("an argument", |op| now.op_name(op)).into();
            return format!("replaced by {}", name.unwrap_or_else(kind));
        } else if survives && is_used(before) && !is_used(now) {
            "now unused".into()
        } else if self.overlay.was_moved(op) {
            "moved".into()
        } else if survives && before.ty(result) != now.ty(result) {
            format!("now {}", self.brief_type(now.ty(result)))
        } else {
            let ty = || if results.len() == 1 { self.brief_type(ir.ty(result)) } else { String::new() };
            callee.or_else(|| self.access(op)).unwrap_or_else(ty)
        };
        dotted([names, fact])
    }

    /// Names the buffer, whose edge is usually too long to follow at a glance.
    fn access(&self, op: Op) -> Option<String> {
        let ir = self.overlay.ir_of(op);
        match ir.effects(op)[..] {
            [Effect::Read(buffer)] => Some(format!("from {}", self.words.name(buffer))),
            [Effect::Write(buffer)] => Some(format!("into {}", self.words.name(buffer))),
            _ => None,
        }
    }

    fn of_argument(&self, value: Value) -> Label {
        let ir = self.overlay.now;
        let name = self.words.name(value);
        let ty = ir.ty(value);
        let stated = if ir.is_unstated(ty) { String::new() } else { format!(": {}", ir.format_type(ty)) };
        let description = format!("argument {name}{stated}");
        let (shape, detail) = match ir.is_scalar(ty) {
            true => (NodeShape::Chip, format!(": {}", self.brief_type(ty))),
            false => (NodeShape::Card, dotted(["argument".into(), self.brief_type(ty)])),
        };
        Label { shape, title: name, detail, description, op_name: None }
    }

    /// Each region numbers its blocks afresh, so where there are several, the name alone would not tell them apart.
    fn of_block(&self, block: Block) -> Label {
        let ir = self.overlay.ir_of_block(block);
        let regions = ir.block_owner(block).map_or(&[][..], |owner| ir.regions(owner));
        let place =
            regions.iter().position(|&region| Some(region) == ir.region_of(block)).filter(|_| regions.len() > 1);
        let detail = place.map(|place| format!("of region #{place}")).unwrap_or_default();
        Label::plain(NodeShape::Card, self.words.block_name(block), detail)
    }

    fn of_run(&self, first: Op, entry: usize) -> Label {
        let ir = self.overlay.ir_of(first);
        let run = &self.outline.entries[entry];
        let is_member = |op: Op| self.overlay.ir_of(op).kind(op) == ir.kind(first);
        let members =
            self.outline.entries[entry + 1..run.end].iter().filter(|inner| inner.thing.op().is_some_and(is_member));
        let size = members.filter(|member| member.mark != Mark::Erased || run.mark == Mark::Erased).count();
        let detail = self.access(first).unwrap_or_else(|| self.names(runs::variable_operands(ir, first)));
        let label = Label::plain(NodeShape::Card, format!("{size} × {}", ir.op_name(first)), detail);
        Label { op_name: Some(ir.op_name(first).into()), ..label }
    }

    pub fn of_wire(&self, wire: &Wire, into_folded_box: bool) -> String {
        let user = self.overlay.ir_of(wire.op).op_name(wire.op);
        let text = match wire.value {
            Some(value) if into_folded_box => format!("{} is used inside", self.words.name(value)),
            Some(value) => format!("{} is operand #{} of {user}", self.words.name(value), wire.index),
            None => format!("successor #{} of {user}", wire.index),
        };
        text + mark_words(wire.mark)
    }

    /// Erased ops count only where nothing else is left.
    fn ops_in(&self, entries: std::ops::Range<usize>) -> usize {
        let ops = || self.outline.entries[entries.clone()].iter().filter(|entry| entry.thing.op().is_some());
        let live = ops().filter(|entry| entry.mark != Mark::Erased).count();
        if live > 0 { live } else { ops().count() }
    }

    fn names(&self, values: impl Iterator<Item = Value>) -> String {
        // More would be cut off anyway.
        values.take(8).map(|value| self.words.name(value)).collect::<Vec<_>>().join(", ")
    }

    fn brief_type(&self, ty: Type) -> String {
        let ir = self.overlay.now;
        match (ir.shape(ty), ir.type_kind(ty)) {
            (Some(shape @ [_]), _) => format!("size {}", format_shape(shape)),
            (Some(shape), _) => format_shape(shape).replace('x', "×"),
            (None, TypeKind::Tensor { .. }) => "unranked".into(),
            (None, TypeKind::Dialect { name, .. } | TypeKind::Own { name, .. }) => format!("!{}", ir.text(*name)),
            (None, _) if ir.is_unstated(ty) => String::new(),
            (None, _) => ir.format_type(ty),
        }
    }
}

impl Label {
    fn plain(shape: NodeShape, title: String, detail: String) -> Label {
        let description = format!("{title} {detail}").trim().into();
        Label { shape, title, detail, description, op_name: None }
    }
}

fn dotted(parts: [String; 2]) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}
