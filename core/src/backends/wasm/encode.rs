//! A module's bytes.

use super::code::{Argument, Function, Instr, Kind, Label, Statement};
use super::runtime::{DATA_START, ENTRY};
use super::{Compiled, host};
use rustc_hash::FxHashMap;
use wasm_encoder::{
    BlockType, CodeSection, ConstExpr, CustomSection, DataSection, EntityType, ExportKind, ExportSection,
    FunctionSection, Ieee32, Ieee64, ImportSection, InstructionSink, MemorySection, MemoryType, Module, TypeSection,
    ValType,
};

fn value_type(kind: Kind) -> ValType {
    [ValType::I32, ValType::I64, ValType::F32, ValType::F64, ValType::V128][kind as usize]
}

/// Also returns the size of each function.
pub(super) fn encode(compiled: &Compiled) -> (Vec<u8>, Vec<usize>) {
    let mut types = TypeSection::new();
    let mut signatures = FxHashMap::default();
    let mut type_index = |parameters: Vec<Kind>, results: &[Kind]| {
        *signatures.entry((parameters.clone(), results.to_vec())).or_insert_with(|| {
            types.ty().function(parameters.into_iter().map(value_type), results.iter().copied().map(value_type));
            types.len() - 1
        })
    };
    let mut imports = ImportSection::new();
    let mut declarations = FunctionSection::new();
    let mut code = CodeSection::new();
    let mut indices = FxHashMap::default();
    for import in &compiled.imports {
        indices.insert(import.callee(), imports.len());
        imports.import(
            host::IMPORT_MODULE,
            import.name(),
            EntityType::Function(type_index(import.parameters(), import.results())),
        );
    }
    for function in &compiled.functions {
        indices.insert(function.name.clone(), imports.len() + declarations.len());
        let parameters = function.locals.values().take(function.parameters).map(|local| local.0);
        declarations.function(type_index(parameters.collect(), &function.results));
    }
    let encode_body = |function| {
        let body = body(function, &|name| indices[name]);
        code.function(&body);
        body.byte_len()
    };
    let sizes = compiled.functions.iter().map(encode_body).collect();

    let mut memories = MemorySection::new();
    let mut exports = ExportSection::new();
    let mut data = DataSection::new();
    let minimum = compiled.pages().into();
    memories.memory(MemoryType { minimum, maximum: None, memory64: false, shared: false, page_size_log2: None });
    exports.export("main", ExportKind::Func, indices[ENTRY]);
    let mut module = Module::new();
    module.section(&types);
    if !imports.is_empty() {
        module.section(&imports);
    }
    module.section(&declarations).section(&memories).section(&exports).section(&code);
    if !compiled.data.is_empty() {
        module.section(data.active(0, &ConstExpr::i32_const(DATA_START as i32), compiled.data.iter().copied()));
    }
    let traps: String = (0..compiled.traps.len()).map(|site| compiled.describe_trap(site) + "\n").collect();
    module.section(&CustomSection { name: "traps".into(), data: traps.as_bytes().into() });
    (module.finish(), sizes)
}

fn body(function: &Function, index_of: &dyn Fn(&str) -> u32) -> wasm_encoder::Function {
    let kinds = function.locals.values().skip(function.parameters).map(|local| value_type(local.0));
    let mut body = wasm_encoder::Function::new_with_locals_types(kinds);
    let mut encoder = Encoder { sink: body.instructions(), index_of, depths: FxHashMap::default(), depth: 0 };
    function.body.iter().for_each(|statement| encoder.statement(statement));
    encoder.sink.end();
    body
}

struct Encoder<'a> {
    sink: InstructionSink<'a>,
    index_of: &'a dyn Fn(&str) -> u32,
    /// How deep the inside of each block and loop lies.
    depths: FxHashMap<Label, u32>,
    depth: u32,
}

impl Encoder<'_> {
    fn statement(&mut self, statement: &Statement) {
        for argument in &statement.arguments {
            match *argument {
                Argument::Local(local) => _ = self.sink.local_get(local.as_u32()),
                Argument::Constant(Kind::I32, bits) => _ = self.sink.i32_const(bits as i32),
                Argument::Constant(Kind::F32, bits) => _ = self.sink.f32_const(Ieee32::new(bits as u32)),
                Argument::Constant(Kind::F64, bits) => _ = self.sink.f64_const(Ieee64::new(bits as u64)),
                Argument::Constant(_, bits) => _ = self.sink.i64_const(bits),
                Argument::Nested(ref inner) => self.statement(inner),
            }
        }
        match statement.instr {
            Instr::Block(label) | Instr::Loop(label) => {
                self.depth += 1;
                self.depths.insert(label, self.depth);
            }
            Instr::If => self.depth += 1,
            Instr::End => self.depth -= 1,
            _ => {}
        }
        let sink = &mut self.sink;
        let distance = |label: &Label| self.depth - self.depths[label];
        match &statement.instr {
            Instr::Plain(code) => code.encode(sink, 0),
            Instr::Access(code, offset) => code.encode(sink, *offset),
            Instr::Lane(code, lane) => code.encode(sink, (*lane).into()),
            Instr::Vector(bytes) => _ = sink.v128_const(i128::from_le_bytes(*bytes)),
            Instr::Shuffle(bytes) => _ = sink.i8x16_shuffle(*bytes),
            Instr::Copy => {}
            Instr::Call(name) => _ = sink.call((self.index_of)(name)),
            Instr::Block(_) => _ = sink.block(BlockType::Empty),
            Instr::Loop(_) => _ = sink.loop_(BlockType::Empty),
            Instr::If => _ = sink.if_(BlockType::Empty),
            Instr::Else => _ = sink.else_(),
            Instr::End => _ = sink.end(),
            Instr::Br(label) => _ = sink.br(distance(label)),
            Instr::BrIf(label) => _ = sink.br_if(distance(label)),
            Instr::BrTable(labels) => {
                let (cases, default) = labels.split_at(labels.len() - 1);
                sink.br_table(cases.iter().map(distance), distance(&default[0]));
            }
        }
        statement.results.iter().rev().for_each(|result| _ = sink.local_set(result.as_u32()));
    }
}
