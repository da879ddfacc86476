//! The code of a module, as three-address statements. Both the bytes and the text are written from these.

use super::opcodes::Code;
use crate::ir::{List, Op, Value};
use cranelift_entity::PrimaryMap;
use smallvec::SmallVec;
use std::rc::Rc;

/// One of WebAssembly's types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Kind {
    I32,
    I64,
    F32,
    F64,
    V128,
}

impl Kind {
    pub fn name(self) -> &'static str {
        ["i32", "i64", "f32", "f64", "v128"][self as usize]
    }

    pub fn bytes(self) -> usize {
        [4, 8, 4, 8, 16][self as usize]
    }

    /// How many fit in a `v128`.
    pub fn lanes(self) -> usize {
        16 / self.bytes()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Local(u32);
cranelift_entity::entity_impl!(Local);

/// What a `block` or a `loop` is called by the branches to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Label(pub u32);

/// A number at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operand {
    Local(Local),
    /// Its bits, sign-extended.
    Constant(Kind, i64),
    /// One lane of a `v128`. It is extracted only if scalar code needs it.
    Lane(Local, Kind, u8),
    /// The `i1` for one lane of a `v128` that came from comparing numbers of this kind.
    Flag(Local, Kind, u8),
}

impl Operand {
    pub const FALSE: Operand = Operand::Constant(Kind::I32, 0);
    pub const TRUE: Operand = Operand::Constant(Kind::I32, 1);

    pub fn from_bits(kind: Kind, bits: i64) -> Operand {
        Operand::Constant(kind, if kind.bytes() == 4 { i64::from(bits as i32) } else { bits })
    }

    pub fn bits(self) -> Option<i64> {
        if let Operand::Constant(_, bits) = self { Some(bits) } else { None }
    }

    pub fn local(self) -> Option<Local> {
        match self {
            Operand::Local(local) | Operand::Lane(local, ..) | Operand::Flag(local, ..) => Some(local),
            Operand::Constant(..) => None,
        }
    }
}

impl From<Local> for Operand {
    fn from(local: Local) -> Operand {
        Operand::Local(local)
    }
}

impl From<i32> for Operand {
    fn from(number: i32) -> Operand {
        Operand::Constant(Kind::I32, number.into())
    }
}

impl From<i64> for Operand {
    fn from(number: i64) -> Operand {
        Operand::Constant(Kind::I64, number)
    }
}

impl From<f64> for Operand {
    fn from(number: f64) -> Operand {
        Operand::Constant(Kind::F64, number.to_bits() as i64)
    }
}

/// `code![f64_add]`, or an array of several.
macro_rules! code {
    ($name:ident) => { $crate::backends::wasm::opcodes::Code::$name };
    ($($name:ident),+) => { [$(code!($name)),+] };
}

/// A pure expression, written as in the text format: `wasm!(builder, (i64_add a (i64_mul b 8_i64)))`.
macro_rules! wasm {
    ($builder:expr, (select $a:tt $b:tt $condition:tt)) => {{
        let arguments = [wasm!($builder, $a), wasm!($builder, $b), wasm!($builder, $condition)];
        $builder.select(arguments[0], arguments[1], arguments[2])
    }};
    ($builder:expr, ($name:ident $($argument:tt)+)) => {{
        let arguments = [$(wasm!($builder, $argument)),+];
        $builder.pure(code!($name), &arguments)
    }};
    ($builder:expr, {$operand:expr}) => { $crate::backends::wasm::code::Operand::from($operand) };
    ($builder:expr, $operand:tt) => { $crate::backends::wasm::code::Operand::from($operand) };
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) enum Instr {
    Plain(Code),
    /// A load or a store, with its offset.
    Access(Code, u32),
    Lane(Code, u8),
    Vector([u8; 16]),
    Shuffle([u8; 16]),
    /// No instruction at all: the argument is the result.
    #[default]
    Copy,
    Call(Rc<str>),
    Block(Label),
    Loop(Label),
    If,
    Else,
    End,
    Br(Label),
    BrIf(Label),
    /// The last is the default.
    BrTable(Rc<[Label]>),
}

#[derive(Default)]
pub(super) struct Statement {
    pub instr: Instr,
    pub arguments: SmallVec<[Argument; 2]>,
    pub results: List<Local>,
    /// Whether it may go if nothing reads its results.
    pub is_removable: bool,
    pub origin: Option<Op>,
}

pub(super) enum Argument {
    Local(Local),
    Constant(Kind, i64),
    /// A statement whose one result goes straight here.
    Nested(Box<Statement>),
}

/// What the text calls a local.
#[derive(Clone, PartialEq)]
pub(super) enum LocalName {
    Temporary,
    Word(Rc<str>),
    Value(Value),
}

pub(super) struct Function {
    pub name: Rc<str>,
    pub origin: Option<Op>,
    /// They are the first locals.
    pub parameters: usize,
    pub results: Vec<Kind>,
    pub locals: PrimaryMap<Local, (Kind, LocalName)>,
    pub body: Vec<Statement>,
}
