//! Builds one function.
//!
//! Code goes into nested scopes, one for each loop, conditional or block. A scope joins its parent only when it is
//! complete, so until then the parent can still take statements that come before it. That is all there is to hoisting:
//! a pure statement goes to the innermost scope that defines one of its arguments, and is made only once.

use super::code::{Argument, Function, Instr, Kind, Label, Local, LocalName, Operand, Statement};
use super::linear::Bounds;
use super::opcodes::Code;
use super::{fold, tidy};
use crate::ir::{List, Op};
use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Scopes are numbered as they are opened, so of two that are in reach, the inner has the larger number.
pub(super) type Scope = usize;

enum Item {
    Statement(Statement),
    Scope(Scope),
}

#[derive(Default)]
pub(super) struct Builder {
    /// The op that new statements stem from.
    pub origin: Option<Op>,
    pub locals: PrimaryMap<Local, (Kind, LocalName)>,
    pub bounds: FxHashMap<Local, Bounds>,
    pub statement_count: usize,
    homes: SecondaryMap<Local, Scope>,
    scopes: Vec<Vec<Item>>,
    open: Vec<Scope>,
    known: FxHashMap<(Instr, List<Operand>), Local>,
    parameters: usize,
    labels: u32,
}

impl Builder {
    pub fn new(parameters: &[Kind]) -> (Builder, Vec<Local>) {
        let mut builder = Builder { parameters: parameters.len(), ..Builder::default() };
        builder.enter();
        let parameters = parameters.iter().map(|&kind| builder.local(kind)).collect();
        (builder, parameters)
    }

    pub fn finish(mut self, name: Rc<str>, results: Vec<Kind>, origin: Option<Op>) -> Function {
        let mut items_of = |scope: Scope| std::mem::take(&mut self.scopes[scope]).into_iter();
        let mut body = Vec::with_capacity(self.statement_count);
        let mut path = vec![items_of(0)];
        while let Some(items) = path.last_mut() {
            match items.next() {
                Some(Item::Statement(statement)) => body.push(statement),
                Some(Item::Scope(scope)) => path.push(items_of(scope)),
                None => _ = path.pop(),
            }
        }
        tidy::tidy(Function { name, origin, parameters: self.parameters, results, locals: self.locals, body })
    }

    pub fn local(&mut self, kind: Kind) -> Local {
        let local = self.locals.push((kind, LocalName::Temporary));
        self.adopt(local);
        local
    }

    /// Says that the local changes in the current scope, so that nothing computed from it is hoisted out of there.
    pub fn adopt(&mut self, local: Local) {
        self.homes[local] = self.current();
    }

    pub fn home(&self, operand: Operand) -> Scope {
        operand.local().map_or(0, |local| self.homes[local])
    }

    /// The first name that a local is given stays.
    pub fn name(&mut self, operand: impl Into<Operand>, name: LocalName) {
        if let Some(local) = operand.into().local().filter(|&local| self.locals[local].1 == LocalName::Temporary) {
            self.locals[local].1 = name;
        }
    }

    pub fn kind(&self, operand: Operand) -> Kind {
        match operand {
            Operand::Local(local) => self.locals[local].0,
            Operand::Constant(kind, _) | Operand::Lane(_, kind, _) => kind,
            Operand::Flag(..) => Kind::I32,
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels)
    }

    fn current(&self) -> Scope {
        self.open.last().copied().unwrap_or(0)
    }

    pub fn enter(&mut self) {
        self.open.push(self.scopes.len());
        self.scopes.push(Vec::new());
    }

    /// The scope is in no other until it is linked.
    pub fn leave(&mut self) -> Scope {
        self.open.pop().unwrap_or(0)
    }

    pub fn link(&mut self, scope: Scope) {
        let current = self.current();
        self.scopes[current].push(Item::Scope(scope));
    }

    /// Starts a `block`, a `loop` or an `if`, in a scope of its own.
    pub fn open(&mut self, instr: Instr, arguments: &[Operand]) {
        self.enter();
        self.statement(instr, arguments);
    }

    pub fn close(&mut self) {
        self.statement(Instr::End, &[]);
        let scope = self.leave();
        self.link(scope);
    }

    fn append(&mut self, scope: Scope, instr: Instr, arguments: &[Operand], results: &[Local], is_removable: bool) {
        let arguments = arguments.iter().map(|&operand| self.argument(operand)).collect();
        let statement = Statement { instr, arguments, results: results.into(), is_removable, origin: self.origin };
        self.scopes[scope].push(Item::Statement(statement));
        self.statement_count += 1;
    }

    fn argument(&mut self, operand: Operand) -> Argument {
        match self.extracted(operand) {
            Operand::Constant(kind, bits) => Argument::Constant(kind, bits),
            other => Argument::Local(other.local().expect("it is no constant")),
        }
    }

    /// A statement with an effect and no result.
    pub fn statement(&mut self, instr: Instr, arguments: &[Operand]) {
        self.perform(instr, arguments, &[]);
    }

    pub fn set(&mut self, local: Local, value: impl Into<Operand>) {
        self.append(self.current(), Instr::Copy, &[value.into()], &[local], true);
    }

    /// A result that depends on when it is computed: the memory's size, or a copy of a local that will change.
    pub fn read(&mut self, instr: Instr, kind: Kind, arguments: &[Operand]) -> Local {
        let result = self.local(kind);
        self.append(self.current(), instr, arguments, &[result], true);
        result
    }

    /// A statement with an effect, and with results of these kinds.
    pub fn perform(&mut self, instr: Instr, arguments: &[Operand], results: &[Kind]) -> Vec<Local> {
        let results: Vec<_> = results.iter().map(|&kind| self.local(kind)).collect();
        self.append(self.current(), instr, arguments, &results, false);
        results
    }

    /// A result that depends on the arguments alone, and cannot trap.
    pub fn pure(&mut self, code: Code, arguments: &[Operand]) -> Operand {
        fold::fold(code, arguments).unwrap_or_else(|| self.hoisted(Instr::Plain(code), code.result(), arguments).into())
    }

    pub fn hoisted(&mut self, instr: Instr, kind: Kind, arguments: &[Operand]) -> Local {
        let key = (instr, List::from_slice(arguments));
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let home = arguments.iter().map(|&argument| self.home(argument)).max().unwrap_or(0);
        let result = self.local(kind);
        self.homes[result] = home;
        self.append(home, key.0.clone(), arguments, &[result], true);
        self.known.insert(key, result);
        result
    }

    pub fn select(&mut self, if_true: Operand, if_false: Operand, condition: Operand) -> Operand {
        match condition.bits() {
            Some(0) => if_false,
            Some(_) => if_true,
            None if if_true == if_false => if_true,
            None => {
                self.hoisted(Instr::Plain(code![select]), self.kind(if_true), &[if_true, if_false, condition]).into()
            }
        }
    }

    pub fn load(&mut self, kind: Kind, (address, offset): (Operand, u32)) -> Local {
        let codes = code![i32_load, i64_load, f32_load, f64_load, v128_load];
        self.read(Instr::Access(codes[kind as usize], offset), kind, &[address])
    }

    pub fn store(&mut self, value: impl Into<Operand>, (address, offset): (Operand, u32)) {
        let codes = code![i32_store, i64_store, f32_store, f64_store, v128_store];
        let value = value.into();
        self.statement(Instr::Access(codes[self.kind(value) as usize], offset), &[address, value]);
    }

    /// Sets all the locals at once: none is changed before all values have been read.
    pub fn assign(&mut self, locals: &[Local], values: &[Operand]) {
        let mut values: Vec<_> = values.iter().map(|&value| self.extracted(value)).collect();
        let places: FxHashMap<_, _> =
            locals.iter().enumerate().map(|(at, &local)| (Operand::from(local), at)).collect();
        for (at, value) in values.iter_mut().enumerate() {
            if places.get(value).is_some_and(|&place| place < at) {
                *value = self.read(Instr::Copy, self.kind(*value), &[*value]).into();
            }
        }
        for (&local, value) in locals.iter().zip(values).filter(|&(&local, value)| value != local.into()) {
            self.set(local, value);
        }
    }

    pub fn leave_function(&mut self, results: &[Operand]) {
        self.statement(Instr::Plain(code![return_]), results);
    }
}
