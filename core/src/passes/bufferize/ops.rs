//! What each op on tensors becomes.

use super::control::common_type;
use super::decisions::{MARKS, step_kind};
use super::rewrite::Bufferizer;
use super::setting::plain_buffer;
use crate::dialects::{affine, arith, bufferization, linalg, memref, mixed, reshape, shaped, tensor};
use crate::interpret::next_index;
use crate::ir::{
    Attr, AttrKind, Context, DYNAMIC, InsertionPoint, List, Mixed, Name, NewOp, Op, Slice, Traits, Type, TypeKind,
    Value, Window, WrittenLayout, format_shape,
};
use crate::passes::bufferize::ops::mixed::IndexConstants;
use crate::rewrite::{Pattern, Rewriter};

static BUFFERIZE_OP: Pattern = step_kind("BufferizeOp", "Turns an op on tensors into one on their buffers.");

impl Bufferizer<'_> {
    pub fn convert_op(&mut self, rw: &mut Rewriter, op: Op) {
        _ = rw.step(&BUFFERIZE_OP, op, |rw| {
            let tensors = List::from_slice(rw.operands(op));
            let operands: List<_> =
                tensors.iter().map(|&it| if rw.is_tensor(rw.ty(it)) { self.buffer(rw, it) } else { it }).collect();
            rw.remove_attr(op, MARKS);
            let (results, sentence) = self.counterpart(rw, op, &operands);
            rw.explain(sentence, &[op.into()]);
            self.replace(rw, op, &results);
            Ok(())
        });
    }

    /// Returns what stands for the op's results, and a sentence with a `{}` for the op.
    fn counterpart(&mut self, rw: &mut Rewriter, op: Op, operands: &[Value]) -> (List<Value>, &'static str) {
        let Some(def) = rw.info(op).declaration.filter(|_| {
            rw.interfaces(op).block_access.is_none()
                && !rw.is_structured(op)
                && !rw.is(op, &crate::dialects::toy::PRINT)
        }) else {
            return (
                same_on_buffers(rw, op, operands),
                "This {} now works on buffers, and what it writes goes straight into its destination.",
            );
        };
        let plain = |rw: &mut Rewriter, def| rw.value(NewOp::new(def).operands(operands).result(rw.result_type(op)));
        let (result, sentence) = match def {
            _ if def == &arith::CONSTANT => {
                (self.global(rw, op), "This {} becomes a global buffer, which nothing may write to.")
            }
            _ if def == &arith::SELECT => (select(rw, operands), "This {} now chooses between two buffers."),
            _ if def == &tensor::DIM => (plain(rw, &memref::DIM), "This {} now asks the buffer."),
            _ if def == &tensor::RANK => (plain(rw, &memref::RANK), "This {} now asks the buffer."),
            _ if def == &tensor::EXTRACT => (plain(rw, &memref::LOAD), "This {} becomes a load."),
            _ if def == &tensor::INSERT => {
                memref::store(rw, operands[0], operands[1], &operands[2..]);
                (operands[1], "This {} becomes a store into the buffer of its destination.")
            }
            _ if def == &tensor::EXTRACT_SLICE => {
                (subview(rw, op, operands[0]), "This {} becomes a subview, which copies nothing.")
            }
            _ if def == &tensor::INSERT_SLICE => (operands[1], self.insert_slice(rw, op, operands[0], operands[1])),
            _ if def == &tensor::CAST => (self.cast(rw, op, operands[0]), "This {} becomes a cast of the buffer."),
            _ if def == &tensor::COLLAPSE_SHAPE || def == &tensor::EXPAND_SHAPE => {
                (self.reshape(rw, op, operands), "This {} becomes a view of the buffer.")
            }
            _ if def == &tensor::PAD => (
                self.pad(rw, op, operands[0]),
                "This {} becomes a new buffer, filled with the padding, and a copy into its middle.",
            ),
            _ if def == &tensor::CONCAT => {
                (self.concat(rw, op, operands), "This {} becomes a new buffer, and a copy of each operand into it.")
            }
            _ if def == &bufferization::TO_BUFFER => (
                self.adapt(rw, op, operands[0], rw.result_type(op), false),
                "The buffer that this {} stands for is there now.",
            ),
            _ if def == &bufferization::TO_TENSOR => {
                (self.unbridged(rw, op, operands[0]), "The users of this {} can work on a buffer.")
            }
            _ if def == &bufferization::MATERIALIZE => (operands[1], self.materialize(rw, op, operands)),
            _ if def == &bufferization::ALLOC_TENSOR && bufferization::copied(rw, op).is_some() => {
                (self.copy(rw, op, operands[0]), "This {} becomes a new buffer, and a copy into it.")
            }
            _ => (self.create(rw, op), "This {} becomes a new buffer."),
        };
        (List::from_slice(&[result]), sentence)
    }

    /// For the op's result. Of `sizes`, only those count that its type leaves open.
    fn allocate(&self, rw: &mut Rewriter, op: Op, sizes: &[Mixed], space: Option<Attr>) -> Value {
        let ty = rw.result_type(op);
        let shape = rw.shape(ty).unwrap_or_default().to_vec();
        let open: List<_> =
            sizes.iter().zip(&shape).filter(|&(_, &size)| size == DYNAMIC).map(|(size, _)| size.to_value(rw)).collect();
        let space = rw.attr(op, "memory_space").or(space).filter(|&space| rw.as_integer(space) != Some(0));
        let ty =
            rw.make_type(TypeKind::MemRef { shape, element: rw.element(ty), layout: WrittenLayout::Identity, space });
        rw.value(self.aligned(rw, memref::allocation(&memref::ALLOC, ty, &open)))
    }

    fn aligned(&self, cx: &Context, new: NewOp) -> NewOp {
        match self.setting.options.integer("buffer-alignment") {
            0 => new,
            bytes => new.attr("alignment", cx.i64_attr(bytes)),
        }
    }

    /// For the ops that make a tensor from no other.
    fn create(&self, rw: &mut Rewriter, op: Op) -> Value {
        let buffer = self.allocate(
            rw,
            op,
            &tensor::given_sizes(rw, op)
                .unwrap_or_else(|| Mixed::join(rw.shape(rw.result_type(op)).unwrap_or_default(), &[])),
            None,
        );
        if rw.is(op, &tensor::SPLAT) {
            fill(rw, rw.operand(op, 0), buffer);
        } else if rw.is(op, &tensor::GENERATE) {
            generate(rw, op, buffer);
        } else if rw.is(op, &tensor::FROM_ELEMENTS) {
            let shape = rw.shape(rw.ty(buffer)).unwrap_or_default().to_vec();
            let mut constants = IndexConstants::default();
            let mut index = vec![0; shape.len()];
            for element in rw.operands(op).to_vec() {
                let indices: List<_> = index.iter().map(|&i| constants.value(rw, Mixed::Static(i))).collect();
                memref::store(rw, element, buffer, &indices);
                next_index(&mut index, &shape);
            }
        }
        buffer
    }

    fn copy(&mut self, rw: &mut Rewriter, op: Op, source: Value) -> Value {
        if rw.is(op, &bufferization::ALLOC_TENSOR) && !self.is_decided_copy(rw, op) {
            self.tell_of_copy(rw, op, "a tensor is copied: this `bufferization.alloc_tensor` asks for that");
        }
        let sizes = shaped::typed_sizes(rw, source);
        let buffer = self.allocate(rw, op, &sizes, rw.memory_space(rw.ty(source)));
        memref::copy(rw, source, buffer);
        buffer
    }

    fn global(&mut self, rw: &mut Rewriter, op: Op) -> Value {
        let ty = plain_buffer(rw, rw.result_type(op));
        let elements = rw.as_dense(rw.required(op, "value", |_, attr| Some(attr))).unwrap_or_default();
        let value = rw.dense_attr(elements, rw.tensor_type(rw.shape(ty), rw.element(ty)));
        let module = rw.enclosing(op, Traits::SYMBOL_TABLE).unwrap_or(rw.module());
        let name =
            self.globals.get(&(module, value)).copied().unwrap_or_else(|| self.define_global(rw, module, ty, value));
        rw.value(NewOp::new(&memref::GET_GLOBAL).attr("name", rw.make_attr(AttrKind::Symbol(name))).result(ty))
    }

    fn define_global(&mut self, rw: &mut Rewriter, module: Op, ty: Type, value: Attr) -> Name {
        let sizes = rw.shape(ty).filter(|shape| !shape.is_empty()).map(format_shape).unwrap_or_default();
        let stem = format!("__constant_{sizes}x{}", rw.format_type(rw.element(ty)));
        let count = self.global_counts.entry(ty).or_default();
        let name = loop {
            let name = rw.name(&count.checked_sub(1).map_or(stem.clone(), |number| format!("{stem}_{number}")));
            *count += 1;
            if rw.symbol(module, name).is_none() {
                break name;
            }
        };
        let global = self.aligned(rw, memref::constant_global(rw, name, ty, value));
        rw.at(rw.body(module).map_or(rw.insertion_point(), InsertionPoint::Start), |rw| rw.create(global));
        self.globals.insert((module, value), name);
        name
    }

    /// Of either kind. Returns the step's sentence.
    pub fn insert_slice(&mut self, rw: &mut Rewriter, op: Op, source: Value, whole: Value) -> &'static str {
        if self.findings.idle.contains(&op) {
            return "The source of this {} was computed right where it belongs, so nothing is left to do.";
        }
        self.tell_of_copy(
            rw,
            op,
            format!(
                "a slice is copied: this `{}` puts it into its destination, and it was not computed in place there",
                rw.op_name(op)
            ),
        );
        let part = subview(rw, op, whole);
        memref::copy(rw, source, part);
        "This {} becomes a copy into a subview of its destination."
    }

    fn materialize(&mut self, rw: &mut Rewriter, op: Op, operands: &[Value]) -> &'static str {
        if self.findings.idle.contains(&op) || operands[0] == operands[1] {
            return "The source of this {} was computed in its destination, so nothing is left to do.";
        }
        self.tell_of_copy(
            rw,
            op,
            format!("a tensor is copied: this `{}` wants it in another buffer than it was computed in", rw.op_name(op)),
        );
        memref::copy(rw, operands[0], operands[1]);
        "This {} becomes a copy into its destination."
    }

    fn unbridged(&mut self, rw: &mut Rewriter, op: Op, buffer: Value) -> Value {
        let why = match rw.ty(buffer) {
            ty if rw.is_unranked_memref(ty) => return buffer,
            _ if rw.attr(op, "restrict").is_none() => "without `restrict`, it may change while this tensor is needed",
            ty if !rw.is_strided(ty) => "its layout has no strides, so no slice of it could be a view",
            _ => return buffer,
        };
        self.tell_of_copy(rw, op, format!("a buffer is copied: {why}"));
        self.copy(rw, op, buffer)
    }

    fn cast(&mut self, rw: &mut Rewriter, op: Op, mut source: Value) -> Value {
        let from = rw.ty(source);
        let ty = match rw.shape(rw.result_type(op)) {
            Some(shape) if rw.is_memref(from) => rw.memref_like(from, shape, rw.written_layout(from).clone()),
            Some(shape) => memref::fully_dynamic(rw, rw.memref_like(from, shape, WrittenLayout::Identity)),
            None => rw.make_type(TypeKind::UnrankedMemRef { element: rw.element(from), space: rw.memory_space(from) }),
        };
        if self.setting.prints_layouts && rw.is_unranked_memref(ty) && !rw.has_identity_layout(from) {
            self.tell_of_copy(rw, op, "a buffer is copied: this `tensor.cast` may lead to a `printMemref`, which must print the strides of a whole tensor and not those of a view");
            source = memref::allocate_copy(rw, source, memref::contiguous(rw, from));
        }
        memref::cast(rw, source, ty)
    }

    fn reshape(&mut self, rw: &mut Rewriter, op: Op, operands: &[Value]) -> Value {
        let mut operands = List::from_slice(operands);
        let from = rw.ty(operands[0]);
        let is_expansion = reshape::is_expansion(rw, op);
        if !is_expansion && !memref::is_sure_to_collapse(rw, from, &reshape::groups(rw, op)) {
            self.tell_of_copy(
                rw,
                op,
                format!(
                    "a buffer is copied: this joins dimensions, and a `{}` may have gaps between them",
                    rw.format_type(from)
                ),
            );
            operands[0] = memref::allocate_copy(rw, operands[0], memref::contiguous(rw, from));
        }
        let ty = memref::reshaped_type(rw, op, rw.ty(operands[0])).expect("its source has no gaps");
        let def = if is_expansion { &memref::EXPAND_SHAPE } else { &memref::COLLAPSE_SHAPE };
        rw.value(NewOp { other_attrs: rw.attrs(op).into(), ..NewOp::new(def) }.operands(&operands).result(ty))
    }

    fn pad(&mut self, rw: &mut Rewriter, op: Op, source: Value) -> Value {
        self.tell_of_copy(
            rw,
            op,
            "a tensor is copied: this `tensor.pad` needs a larger buffer, with its source in the middle",
        );
        let [low, high] = tensor::padding(rw, op);
        let inner = shaped::typed_sizes(rw, source);
        let sizes: List<_> = (0..inner.len()).map(|dim| affine::sum(rw, &[low[dim], inner[dim], high[dim]])).collect();
        let buffer = self.allocate(rw, op, &sizes, rw.memory_space(rw.ty(source)));
        generate(rw, op, buffer);
        copy_into(rw, source, buffer, Window::dense(low, inner));
        buffer
    }

    fn concat(&mut self, rw: &mut Rewriter, op: Op, parts: &[Value]) -> Value {
        self.tell_of_copy(
            rw,
            op,
            "the operands are copied: this `tensor.concat` needs them side by side in one buffer",
        );
        let dim = tensor::joined_dim(rw, op);
        let shapes: Vec<_> = parts.iter().map(|&part| shaped::typed_sizes(rw, part)).collect();
        let mut starts = vec![Mixed::Static(0)];
        shapes.iter().for_each(|shape| starts.push(affine::sum(rw, &[starts[starts.len() - 1], shape[dim]])));
        let mut sizes = shapes[0].clone();
        sizes[dim] = starts[parts.len()];
        let buffer = self.allocate(rw, op, &sizes, None);
        for ((&part, shape), start) in parts.iter().zip(shapes).zip(starts) {
            let mut offsets = List::from_elem(Mixed::Static(0), shape.len());
            offsets[dim] = start;
            copy_into(rw, part, buffer, Window::dense(offsets, shape));
        }
        buffer
    }
}

/// For an op that is the same on buffers, but for the results that are tied to its destinations.
fn same_on_buffers(rw: &mut Rewriter, op: Op, operands: &[Value]) -> List<Value> {
    let outputs = List::from_slice(&operands[rw.output_range(op)]);
    let mut new = NewOp { operands: operands.into(), ..rw.describe(op) };
    new.results.retain(|ty| !rw.is_tensor(*ty));
    new.regions = (0..rw.regions(op).len()).map(|index| rw.take_region(op, index)).collect();
    let heir = rw.create(new);
    rw.note_heir(op, heir);
    if outputs.is_empty() { rw.results(heir) } else { outputs }
}

fn select(rw: &mut Rewriter, operands: &[Value]) -> Value {
    let ty = common_type(rw, &rw.types(&operands[1..]));
    let [if_true, if_false] = [1, 2].map(|at| memref::cast(rw, operands[at], ty));
    arith::select(rw, operands[0], if_true, if_false)
}

/// Of the window of a slice op.
fn subview(rw: &mut Rewriter, op: Op, whole: Value) -> Value {
    let Slice { window, kept_dims } = tensor::slice_of(rw, op);
    let ty = window.subview_type(rw, rw.ty(whole), &kept_dims);
    rw.value(window.describe(rw, &memref::SUBVIEW, &[whole]).result(ty))
}

fn copy_into(rw: &mut Rewriter, part: Value, whole: Value, window: Window) {
    // A part that starts at the very end is empty too, whatever its type says.
    let starts_inside = window.check_within(rw.shape(rw.ty(whole)).unwrap_or_default()).is_ok();
    if starts_inside && !mixed::numbers(&window.sizes).contains(&0) {
        let view = memref::subview(rw, whole, &window);
        memref::copy(rw, part, view);
    }
}

fn fill(rw: &mut Rewriter, element: Value, buffer: Value) {
    let fill = linalg::named(rw, &linalg::FILL, &[element], buffer);
    rw.create(fill);
}

/// Runs the block of a `tensor.generate` or a `tensor.pad` for each element of a buffer.
fn generate(rw: &mut Rewriter, op: Op, buffer: Value) {
    let Some(old) = rw.body(op) else { return };
    let is_constant = |&end: &Op| rw.is(end, &tensor::YIELD) && rw.defining_block(rw.operand(end, 0)) != Some(old);
    if let Some(end) = rw.first_op(old).filter(is_constant) {
        return fill(rw, rw.operand(end, 0), buffer);
    }
    let (region, body) = rw.create_body(&[rw.element(rw.ty(buffer))]);
    rw.create(NewOp::new(&linalg::MAP).operands(&[buffer]).region(region));
    rw.at(InsertionPoint::End(body), |rw| {
        let indices: List<_> = (0..rw.arguments(old).len()).map(|dim| linalg::index(rw, dim)).collect();
        let element = rw.inline_body(old, &indices);
        rw.create(NewOp::new(&linalg::YIELD).operands(&element));
    });
}
