//! What the lowerings of Toy share: tensors become buffers, Toy functions become `func.func`s, and `toy.print` stays.
//! They differ only in how they write a [`Kernel`], a copy and a counted loop.

mod constants;
mod control;
mod kernel;
mod numbers;

pub(super) use control::{lower_control_flow, lower_control_flow_on_tensors};
pub(super) use kernel::{Body, Kernel};

use crate::diagnostic::Diagnostic;
use crate::dialects::{func, memref, toy};
use crate::ir::KindRef;
use crate::ir::{InsertionPoint, Ir, List, NewOp, Op, Traits, Type, Value};
use crate::rewrite::conversion::{Conversion, Legality, converted, erase_unused_bridges, replace_converted};
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};

/// What a pass has of its own.
pub(super) struct Lowering {
    /// For an op that computes a tensor.
    pub tensor_op: &'static Pattern,
    /// For a branch or a loop.
    pub control_flow: &'static Pattern,
    /// It makes no buffers.
    pub keeps_tensors: bool,
}

impl Lowering {
    pub fn run(&self, rw: &mut Rewriter) -> Result<(), Diagnostic> {
        refuse_calls(rw)?;
        Conversion { legality: &|ir, op| self.legality(ir, op), patterns_for: &|ir, op| self.patterns_for(ir, op) }
            .apply_partial(rw)
    }

    fn legality(&self, ir: &Ir, op: Op) -> Legality {
        match self.keeps_tensors && ir.is(op, &toy::PRINT) && !ir.is_unranked(ir.operand_type(op, 0)) {
            true => Legality::Legal,
            false => legality(ir, op),
        }
    }

    pub fn patterns_for(&self, ir: &Ir, op: Op) -> Vec<&'static Pattern> {
        vec![match ir.info(op) {
            def if def.dialect() != "toy" || ir.has(op, Traits::TERMINATOR) => return Vec::new(),
            def if def == &toy::FUNC => &LOWER_FUNCTION,
            def if def == &toy::PRINT => &LOWER_PRINT,
            def if def.interfaces.region_branch.is_some() => self.control_flow,
            def if def == &toy::TO_NUMBER || def == &toy::FROM_NUMBER => {
                if self.keeps_tensors {
                    &numbers::ON_TENSORS
                } else {
                    &numbers::ON_BUFFERS
                }
            }
            _ if self.keeps_tensors => self.tensor_op,
            def if def == &toy::CAST => &LOWER_CAST,
            def if def == &toy::CONSTANT && !constants::is_large_splat(ir, op) => &constants::LOWER_CONSTANT,
            _ => self.tensor_op,
        }]
    }
}

fn refuse_calls(rw: &Rewriter) -> Result<(), Diagnostic> {
    let message = "a call of a generic function cannot be lowered: `inline` and `toy-shape-inference` must run first";
    let call = rw.targets().into_iter().find(|&op| rw.is(op, &toy::GENERIC_CALL));
    call.map_or(Ok(()), |call| Err(Diagnostic::error(rw.span(call), message)))
}

fn legality(ir: &Ir, op: Op) -> Legality {
    match ir.info(op).dialect() {
        "toy" if ir.is(op, &toy::PRINT) && ir.is_memref(ir.operand_type(op, 0)) => Legality::Legal,
        // It goes along with the op that it stands in.
        "toy" if ir.has(op, Traits::TERMINATOR) => Legality::Unknown,
        "toy" => Legality::Illegal,
        _ => Legality::Unknown,
    }
}

pub(super) const NOTHING_TO_LOWER: &str = "There is no Toy op left to lower.";

/// Declines an op that is not ready to work on buffers.
pub(super) fn require_shapes(ir: &Ir, op: Op) -> Match {
    let mut values = [ir.operands(op), &ir.results(op)].concat();
    values.extend(ir.region_edges(op).into_iter().flat_map(|edge| edge.passed));
    let types = || values.iter().map(|&value| ir.ty(value));
    require(!ir.has(op, Traits::CALL), "`inline` must run first")?;
    require(
        types().all(|ty| toy::struct_members(ir, ty).is_none()),
        "structs must be folded away by `inline` or `canonicalize` first",
    )?;
    let is_in_generic_function =
        ir.enclosing(op, Traits::FUNCTION).is_some_and(|function| !ir.function_signature(function).0.is_empty());
    let advice = match is_in_generic_function {
        true => "its function is generic over shapes; `inline` must copy it into `main` or drop it first",
        false => "its shapes are not known yet; `toy-shape-inference` must run first",
    };
    require(!types().any(|ty| ir.is_unranked(ty)), advice)?;
    let has_one_block =
        ir.enclosing(op, Traits::FUNCTION).is_some_and(|function| ir.blocks_in(function).nth(1).is_none());
    require(
        has_one_block,
        "buffers are freed at the end of a function, so it must stand in one that has a single block",
    )
}

fn buffer_type(ir: &Ir, tensor: Type) -> Type {
    ir.memref_type(ir.shape(tensor).unwrap_or_default(), ir.element(tensor))
}

/// The buffers that hold the op's operands.
fn operand_buffers(rw: &mut Rewriter, op: Op) -> List<Value> {
    List::from_slice(rw.operands(op))
        .into_iter()
        .map(|tensor| converted(rw, tensor, buffer_type(rw, rw.ty(tensor))))
        .collect()
}

fn allocate_result(rw: &mut Rewriter, op: Op) -> Value {
    allocate(rw, op, rw.result_type(op))
}

/// A buffer for a tensor of this type. It lasts from the start of the op's function to its end, so a loop allocates
/// nothing, and each of its iterations fills the same buffers again.
fn allocate(rw: &mut Rewriter, op: Op, tensor: Type) -> Value {
    let block = rw.enclosing(op, Traits::FUNCTION).and_then(|function| rw.body(function));
    let block = block.expect("the op stands in a function");
    let new = memref::allocation(&memref::ALLOC, buffer_type(rw, tensor), &[]);
    let buffer = rw.at(InsertionPoint::Start(block), |rw| rw.value(new));
    let end = rw.last_op(block).map_or(InsertionPoint::End(block), InsertionPoint::Before);
    rw.at(end, |rw| rw.create(NewOp::new(&memref::DEALLOC).operands(&[buffer])));
    buffer
}

pub(super) fn kernel_of(ir: &Ir, op: Op) -> Result<Kernel, &'static str> {
    if ir.info(op).is_own() {
        return Err("it is your own op, so a pattern of yours must lower it first, in `apply-patterns`");
    }
    Kernel::of(ir, op).ok_or("this pass has no pattern for it")
}

/// Replaces an op by whatever `emit` makes of its kernel, given the buffers of its operands and of its result.
pub(super) fn lower_kernel(
    rw: &mut Rewriter,
    op: Op,
    emit: impl FnOnce(&mut Rewriter, &Kernel, &[Value], Value),
) -> Match {
    require_shapes(rw, op)?;
    let kernel = kernel_of(rw, op)?;
    let inputs = operand_buffers(rw, op);
    let output = allocate_result(rw, op);
    emit(rw, &kernel, &inputs, output);
    replace_converted(rw, op, &[output]);
    Ok(())
}

static LOWER_PRINT: Pattern =
    Pattern::new("LowerPrint", "Makes a print read the buffer that now holds its tensor.", |rw, print| {
        let tensor = rw.operand(print, 0);
        require(rw.is_tensor(rw.ty(tensor)), "it prints a buffer already")?;
        require_shapes(rw, print)?;
        let buffers = operand_buffers(rw, print);
        rw.explain(
            "This {} stays for a later lowering, but now reads the buffer {}.",
            &[print.into(), buffers[0].into()],
        );
        rw.set_operands(print, &buffers);
        erase_unused_bridges(rw, &[tensor]);
        Ok(())
    });

static LOWER_CAST: Pattern =
    Pattern::new("LowerCast", "Lets the users of a cast read its operand's buffer.", |rw, cast| {
        require_shapes(rw, cast)?;
        let buffers = operand_buffers(rw, cast);
        rw.explain(
            "A cast moves no data, so {} is simply the buffer {}.",
            &[rw.result(cast).into(), buffers[0].into()],
        );
        replace_converted(rw, cast, &buffers);
        Ok(())
    });

static LOWER_FUNCTION: Pattern = Pattern::new(
    "LowerFunction",
    "Turns a `toy.func` and its return into their counterparts of the func dialect.",
    lower_function,
);

fn lower_function(rw: &mut Rewriter, function: Op) -> Match {
    let is_plain = rw.function_signature(function) == (&[], &[]);
    require(is_plain, "it takes or returns tensors; `inline` must copy it into `main` or drop it first")?;
    require(
        !rw.preorder(function, |_| true)
            .skip(1)
            .any(|op| matches!(legality(rw, op), Legality::Illegal) && !rw.is(op, &toy::PRINT)),
        "the ops in it must be lowered first",
    )?;
    let name = rw.symbol_name(function);
    require(
        !rw.all_ops().into_iter().any(|op| name.is_some() && rw.used_symbol(op) == name),
        "it is still called; `inline` must run first",
    )?;
    if let Some(terminator) = rw.children(function).last() {
        rw.set_origin(terminator);
        rw.at(InsertionPoint::Before(terminator), |rw| rw.create(NewOp::new(&func::RETURN)));
        rw.erase_op(terminator);
        rw.set_origin(function);
    }
    let new =
        NewOp { kind: KindRef::Declared(&func::FUNC), ..rw.describe(function) }.region(rw.take_region(function, 0));
    rw.create(new);
    rw.explain(
        "With no Toy op left in it but prints, {} becomes an ordinary `func.func`.",
        &[Term::Symbol(rw.name(rw.symbol_text(function)))],
    );
    rw.erase_op(function);
    Ok(())
}
