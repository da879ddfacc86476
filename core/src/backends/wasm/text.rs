//! A module in WebAssembly's text format, one statement a line.

use super::code::{Argument, Function, Instr, Kind, Label, Local, LocalName, Statement};
use super::runtime::{DATA_START, ENTRY};
use super::{Compiled, Import, Line, host};
use crate::ir::Op;
use crate::text::Names;
use cranelift_entity::PrimaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

const DATA_BYTES_A_LINE: usize = 32;
const LOCALS_A_LINE: usize = 5;
/// Jumps can nest blocks without end, so indentation stops here.
const MOST_INDENTS: usize = 40;

pub(super) fn write(compiled: &Compiled) -> Vec<Line> {
    let mut writer = Writer { compiled, lines: Vec::new(), locals: PrimaryMap::new(), labels: FxHashMap::default() };
    writer.line(0, "(module".into(), None);
    for import in &compiled.imports {
        let source = format!("\"{}\" \"{}\"", host::IMPORT_MODULE, import.name());
        let results: String = import.results().iter().map(|kind| format!(" (result {})", kind.name())).collect();
        let parameters: Vec<_> = import.parameters().into_iter().map(Kind::name).collect();
        let function = format!("(func ${} (param {}){results})", import.callee(), parameters.join(" "));
        writer.line(1, format!("(import {source} {function})"), None);
    }
    writer.line(1, format!("(memory {})", compiled.pages()), None);
    writer.line(1, format!("(export \"main\" (func ${ENTRY}))"), None);
    let names = Names::readable(&compiled.ir);
    compiled.functions.iter().for_each(|function| writer.function(function, &names));
    if !compiled.data.is_empty() {
        writer.line(1, format!("(data (i32.const {DATA_START})"), None);
        for bytes in compiled.data.chunks(DATA_BYTES_A_LINE) {
            writer.line(
                2,
                format!("\"{}\"", bytes.iter().map(|byte| format!("\\{byte:02x}")).collect::<String>()),
                None,
            );
        }
        writer.line(1, ")".into(), None);
    }
    writer.line(0, ")".into(), None);
    writer.lines
}

/// Hands out identifiers that differ, and have no character that the text format forbids. None has a dot.
#[derive(Default)]
pub(super) struct Identifiers {
    taken: FxHashSet<Rc<str>>,
    suffixes: FxHashMap<String, usize>,
}

impl Identifiers {
    pub fn fresh(&mut self, wish: &str) -> Rc<str> {
        let stem: String = wish.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        let suffix = self.suffixes.entry(stem.clone()).or_default();
        loop {
            let name: Rc<str> = if *suffix == 0 { stem.as_str().into() } else { format!("{stem}_{suffix}").into() };
            *suffix += 1;
            if !name.is_empty() && self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}

struct Writer<'a> {
    compiled: &'a Compiled,
    lines: Vec<Line>,
    locals: PrimaryMap<Local, Rc<str>>,
    labels: FxHashMap<Label, String>,
}

impl Writer<'_> {
    fn line(&mut self, depth: usize, text: String, origin: Option<Op>) {
        let op = origin.map(|op| self.compiled.origins.get(&op).copied().unwrap_or(op));
        self.lines.push(Line { text: "  ".repeat(depth.min(MOST_INDENTS)) + &text, op });
    }

    fn function(&mut self, function: &Function, names: &Names) {
        let mut identifiers = Identifiers::default();
        let mut temporaries = 0..;
        let name_of = |(_, name): &(Kind, LocalName)| match name {
            LocalName::Temporary => identifiers.fresh(&format!("t{}", temporaries.next().unwrap_or(0))),
            LocalName::Word(word) => identifiers.fresh(word),
            LocalName::Value(value) => identifiers.fresh(&names.format(&self.compiled.ir, *value)[1..]),
        };
        self.locals = function.locals.values().map(name_of).collect();
        self.labels.clear();

        let declare = |(local, (kind, _)): (Local, &(Kind, _))| {
            let role = if (local.as_u32() as usize) < function.parameters { "param" } else { "local" };
            format!("({role} ${} {})", self.locals[local], kind.name())
        };
        let declarations: Vec<_> = function.locals.iter().map(declare).collect();
        let (parameters, locals) = declarations.split_at(function.parameters);
        let results: Vec<_> = function.results.iter().map(|kind| format!("(result {})", kind.name())).collect();
        self.line(
            1,
            [&[format!("(func ${}", function.name)], parameters, &results].concat().join(" "),
            function.origin,
        );
        locals.chunks(LOCALS_A_LINE).for_each(|locals| self.line(2, locals.join(" "), function.origin));
        let mut depth = 2;
        for statement in &function.body {
            depth -= usize::from(matches!(statement.instr, Instr::Else | Instr::End));
            let text = self.statement(statement);
            self.line(depth, text, statement.origin);
            depth += usize::from(matches!(statement.instr, Instr::Block(_) | Instr::Loop(_) | Instr::If | Instr::Else));
        }
        self.line(1, ")".into(), function.origin);
    }

    fn statement(&mut self, statement: &Statement) -> String {
        if let Instr::Block(label) | Instr::Loop(label) = statement.instr {
            let word = if statement.instr == Instr::Block(label) { "block" } else { "loop" };
            self.labels.insert(label, format!("${word}{}", self.labels.len()));
            return format!("{word} {}", self.labels[&label]);
        }
        let expression = self.expression(statement);
        let set = |result: &Local| format!(" (local.set ${})", self.locals[*result]);
        match (&statement.instr, &statement.arguments[..], &statement.results[..]) {
            (Instr::Call(name), &[Argument::Constant(_, site)], _) if *name == Import::Trap.callee() => {
                format!("{expression} ;; {}", self.compiled.describe_trap(site as usize))
            }
            (.., &[result]) => format!("(local.set ${} {expression})", self.locals[result]),
            (.., results) => expression + &results.iter().rev().map(set).collect::<String>(),
        }
    }

    fn expression(&self, statement: &Statement) -> String {
        let argument = |argument: &Argument| match argument {
            Argument::Local(local) => format!("(local.get ${})", self.locals[*local]),
            Argument::Constant(kind, bits) => format!("({}.const {})", kind.name(), constant(*kind, *bits)),
            Argument::Nested(inner) => self.expression(inner),
        };
        let arguments: Vec<_> = statement.arguments.iter().map(argument).collect();

        let head = match &statement.instr {
            Instr::Plain(code) | Instr::Access(code, 0) => code.mnemonic(),
            Instr::Access(code, offset) => format!("{} offset={offset}", code.mnemonic()),
            Instr::Lane(code, lane) => format!("{} {lane}", code.mnemonic()),
            Instr::Vector(bytes) => {
                let bits = u128::from_le_bytes(*bytes);
                format!("v128.const i64x2 {:#x} {:#x}", bits as u64, (bits >> 64) as u64)
            }
            Instr::Shuffle(bytes) => format!("i8x16.shuffle {}", bytes.map(|byte| byte.to_string()).join(" ")),
            Instr::Call(name) => format!("call ${name}"),
            Instr::Br(label) => format!("br {}", self.labels[label]),
            Instr::BrIf(label) => format!("br_if {}", self.labels[label]),
            Instr::BrTable(labels) => {
                labels.iter().fold("br_table".into(), |text, label| format!("{text} {}", self.labels[label]))
            }
            Instr::If => return format!("{} if", arguments[0]),
            Instr::Else => return "else".into(),
            Instr::End => return "end".into(),
            Instr::Copy | Instr::Block(_) | Instr::Loop(_) => return arguments.concat(),
        };
        format!("({})", [vec![head], arguments].concat().join(" "))
    }
}

fn constant(kind: Kind, bits: i64) -> String {
    let nan =
        |fraction_bits: u32| format!("{}nan:{:#x}", if bits < 0 { "-" } else { "" }, bits & ((1 << fraction_bits) - 1));
    match (kind, f32::from_bits(bits as u32), f64::from_bits(bits as u64)) {
        (Kind::F32, single, _) if single.is_nan() => nan(23),
        (Kind::F32, single, _) => format!("{single:?}"),
        (Kind::F64, _, double) if double.is_nan() => nan(52),
        (Kind::F64, _, double) => format!("{double:?}"),
        _ => bits.to_string(),
    }
}
