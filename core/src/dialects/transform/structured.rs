//! The ops that reshape linalg ops.

use super::*;
use crate::diagnostic::counted;
use crate::dialects::mixed;
use crate::sort::SharedSort;

/// A list of numbers in which handles may stand too: the word before it, its attribute, and its slot of operands.
#[derive(PartialEq)]
pub(crate) struct Sizes {
    keyword: &'static str,
    attr: &'static str,
    slot: usize,
}

pub(crate) const FOR_SIZES: Sizes = Sizes { keyword: "tile_sizes", attr: "static_sizes", slot: 1 };
pub(crate) const THREADS: Sizes = Sizes { keyword: "num_threads", attr: "static_num_threads", slot: 1 };
pub(crate) const FORALL_SIZES: Sizes = Sizes { keyword: "tile_sizes", attr: "static_tile_sizes", slot: 2 };
pub(crate) const FUSE_SIZES: Sizes = Sizes { slot: 1, ..FORALL_SIZES };
pub(crate) const FUSE_ORDER: Sizes = Sizes { keyword: "interchange", attr: "static_tile_interchange", slot: 2 };
const SCALABLE: &str = "scalable_sizes";

impl Sizes {
    pub fn of(&self, ir: &Ir, op: Op) -> List<Mixed> {
        mixed::list_of(ir, op, self.attr, self.slot)
    }

    /// Returns, for each entry, whether it is scalable: `[4]`.
    fn parse(&self, p: &mut Parser, new: &mut NewOp, operands: &mut List<Operand>) -> Parsed<Vec<i64>> {
        let before = operands.len();
        let mut scalable = Vec::new();
        if p.eat(self.keyword) {
            let numbers = p.bracketed("[]", |p| {
                let is_scalable = self.attr == FOR_SIZES.attr && p.eat("[");
                scalable.push(-i64::from(is_scalable));
                let number = match p.at_value() {
                    true => p.operand().map(|operand| operands.push(operand)).map(|()| DYNAMIC)?,
                    false => p.integer_within(-i64::MAX..=i64::MAX)?,
                };
                if is_scalable { p.expect("]").map(|()| number) } else { Ok(number) }
            })?;
            new.attrs.push((self.attr, p.cx.integers_attr(&numbers)));
        }
        new.segments.push((operands.len() - before) as i64);
        Ok(scalable)
    }

    fn print(&self, p: &mut Printer, op: Op) {
        let ir = p.ir;
        let sizes = self.of(ir, op);
        if !sizes.is_empty() || self.attr == FOR_SIZES.attr {
            p.text(" ").text(self.keyword).text(" [").list(sizes.into_iter().enumerate(), |p, (at, size)| {
                match ir.integers(op, SCALABLE).get(at).is_some_and(|&flag| flag != 0) {
                    true => p.text("[").mixed(&[size]).text("]"),
                    false => p.mixed(&[size]),
                }
            });
            p.text("]");
        }
    }

    /// Each size but 0 makes a loop, and each loop is a result.
    fn verify_loops(&self, ir: &Ir, op: Op) -> Result<(), String> {
        mixed::verify_list(ir, op, self.attr, self.slot)?;
        let loops = ir.integers(op, self.attr).iter().filter(|&&size| size != 0).count();
        verify_result_count(ir, op, loops)
    }
}

fn verify_result_count(ir: &Ir, op: Op, loops: usize) -> Result<(), String> {
    match ir.results(op).len() {
        results if results == loops + 1 => Ok(()),
        results => Err(format!(
            "makes {}, so it has {}, not {results}: one for the tiled op, and one for each loop",
            counted(loops, "loop"),
            counted(loops + 1, "result")
        )),
    }
}

pub(crate) fn has_scalable_sizes(ir: &Ir, op: Op) -> bool {
    ir.integers(op, SCALABLE).iter().any(|&flag| flag != 0)
}

/// `name = [1, 0]`, if it is there.
fn parse_order(p: &mut Parser, new: &mut NewOp, name: &'static str) -> Parsed<()> {
    if p.eat(name) {
        p.expect("=")?;
        let order = p.bracketed("[]", Parser::integer)?;
        new.attrs.push((name, p.cx.integers_attr(&order)));
    }
    Ok(())
}

fn print_order(p: &mut Printer, op: Op, name: &str) {
    let order = p.ir.integers(op, name);
    if !order.is_empty() {
        p.text(" ").text(name).text(" = [").list(order, |p, number| p.display(number)).text("]");
    }
}

pub(crate) static TILE_USING_FOR: OpDef = OpDef {
    name: "transform.structured.tile_using_for",
    summary: "Puts `scf.for` loops over tiles around each op. A size of 0 leaves that loop untiled. It yields the op on one tile, and then the loops, outermost first.",
    example: "%tile, %rows, %columns = transform.structured.tile_using_for %matmul tile_sizes [2, 4]\n  : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)",
    operands: &[one("target", HANDLE), many("sizes", HANDLE)],
    results: &[one("tiled op", HANDLE), many("loops", HANDLE)],
    attrs: &[
        maybe(FOR_SIZES.attr, INTEGERS),
        maybe("interchange", INTEGERS),
        maybe(
            SCALABLE,
            Constraint::new("an `array<i1: …>`", |cx, attr| matches!(cx.attr_kind(attr), AttrKind::Integers(1, _))),
        ),
    ],
    syntax: Syntax::Custom {
        parse: |p, new| {
            let mut operands = List::from_slice(&[p.operand()?]);
            if !p.at(FOR_SIZES.keyword) {
                return Err(p.expected("`tile_sizes`"));
            }
            let scalable = FOR_SIZES.parse(p, new, &mut operands)?;
            new.segments.clear();
            new.attrs.push((SCALABLE, p.cx.make_attr(AttrKind::Integers(1, scalable))));
            parse_order(p, new, "interchange")?;
            parse_end(p, new, &operands)
        },
        print: |p, op| {
            FOR_SIZES.print(p.format(op, " {0}", &[]), op);
            print_order(p, op, "interchange");
            print_end(p, op, &[FOR_SIZES.attr, SCALABLE, "interchange"]);
        },
    },
    name_hint: Some(|ir, op, value| two_names(ir, op, value, ["tiled_linalg_op", "loops"])),
    verify: Some(|ir, op| FOR_SIZES.verify_loops(ir, op)),
    ..REWRITE
};

pub(crate) static TILE_USING_FORALL: OpDef = OpDef {
    name: "transform.structured.tile_using_forall",
    summary: "Puts one `scf.forall` over tiles around each op, so that the tiles may run at once. Give their sizes, or their numbers as `num_threads`.",
    example: "%tile, %forall = transform.structured.tile_using_forall %matmul tile_sizes [2, 4]\n  : (!transform.any_op) -> (!transform.any_op, !transform.any_op)",
    operands: &[
        one("target", HANDLE),
        many("numbers of threads", HANDLE),
        many("sizes", HANDLE),
        optional("packed numbers of threads", HANDLE),
        optional("packed sizes", HANDLE),
    ],
    results: &[one("tiled op", HANDLE), one("loop", HANDLE)],
    attrs: &[maybe(THREADS.attr, INTEGERS), maybe(FORALL_SIZES.attr, INTEGERS), maybe("mapping", ARRAY)],
    syntax: Syntax::Custom {
        parse: |p, new| {
            let mut operands = List::from_slice(&[p.operand()?]);
            new.segments.push(1);
            THREADS.parse(p, new, &mut operands)?;
            FORALL_SIZES.parse(p, new, &mut operands)?;
            new.segments.extend([0, 0]);
            if p.eat("(") {
                p.literal("mapping =")?;
                new.attrs.push(("mapping", p.attr()?));
                p.expect(")")?;
            }
            parse_end(p, new, &operands)
        },
        print: |p, op| {
            THREADS.print(p.format(op, " {0}", &[]), op);
            FORALL_SIZES.print(p, op);
            if let Some(mapping) = p.ir.attr(op, "mapping") {
                p.text("(mapping = ").attr(mapping).text(")");
            }
            print_end(p, op, &[THREADS.attr, FORALL_SIZES.attr, "mapping"]);
        },
    },
    name_hint: Some(|ir, op, value| two_names(ir, op, value, ["tiled_op", "forall_op"])),
    verify: Some(|ir, op| {
        [THREADS, FORALL_SIZES].iter().try_for_each(|list| mixed::verify_list(ir, op, list.attr, list.slot))?;
        if !ir.segment(op, 3).is_empty() || !ir.segment(op, 4).is_empty() {
            return Err("with packed sizes is unsupported".into());
        }
        match THREADS.of(ir, op).is_empty() == FORALL_SIZES.of(ir, op).is_empty() {
            true => Err("needs either `num_threads` or `tile_sizes`".into()),
            false => Ok(()),
        }
    }),
    ..REWRITE
};

pub(crate) static FUSE: OpDef = OpDef {
    name: "transform.structured.fuse",
    summary: "Tiles each op, and then moves into its loops all that computes its operands, each cut down to the slice that one tile needs.",
    example: "%tile, %rows = transform.structured.fuse %matmul tile_sizes [2]\n  : (!transform.any_op) -> (!transform.any_op, !transform.any_op)",
    operands: &[one("target", HANDLE), many("sizes", HANDLE), many("order", HANDLE)],
    results: TILE_USING_FOR.results,
    attrs: &[
        maybe(FUSE_SIZES.attr, INTEGERS),
        maybe(FUSE_ORDER.attr, INTEGERS),
        maybe("apply_cleanup", UNIT),
        maybe("use_forall", UNIT),
    ],
    syntax: Syntax::Custom {
        parse: |p, new| {
            let mut operands = List::from_slice(&[p.operand()?]);
            new.segments.push(1);
            FUSE_SIZES.parse(p, new, &mut operands)?;
            FUSE_ORDER.parse(p, new, &mut operands)?;
            parse_end(p, new, &operands)
        },
        print: |p, op| {
            FUSE_SIZES.print(p.format(op, " {0}", &[]), op);
            FUSE_ORDER.print(p, op);
            print_end(p, op, &[FUSE_SIZES.attr, FUSE_ORDER.attr]);
        },
    },
    name_hint: Some(|ir, op, value| two_names(ir, op, value, ["transformed", "loops"])),
    verify: Some(|ir, op| {
        [FUSE_SIZES, FUSE_ORDER].iter().try_for_each(|list| mixed::verify_list(ir, op, list.attr, list.slot))?;
        if is_set(ir, op, "use_forall") { verify_result_count(ir, op, 1) } else { FUSE_SIZES.verify_loops(ir, op) }
    }),
    ..REWRITE
};

pub(crate) static FUSE_INTO_CONTAINING_OP: OpDef = OpDef {
    name: "transform.structured.fuse_into_containing_op",
    summary: "Where a loop takes a slice of a producer's result, computes just that slice inside the loop. It yields the copy of the producer, and the loop.",
    example: "%fused, %same_loop = transform.structured.fuse_into_containing_op %fill into %loop\n  : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)",
    operands: &[one("producer", HANDLE), one("containing op", HANDLE)],
    results: &[one("fused op", HANDLE), one("containing op", HANDLE)],
    syntax: Syntax::Format(" {0} into {1}{attrs} : {signature}"),
    name_hint: Some(|ir, op, value| two_names(ir, op, value, ["fused_op", "new_containing_op"])),
    ..REWRITE
};

/// Here MLIR allows no brackets around the result's type.
const ONE_TO_ONE: &str = " {0}{attrs} : ({type 0}) -> {result}";

pub(crate) static GENERALIZE: OpDef = OpDef {
    name: "transform.structured.generalize",
    summary: "Writes each named linalg op as the `linalg.generic` that it stands for.",
    example: "%general = transform.structured.generalize %matmul : (!transform.any_op) -> !transform.any_op",
    syntax: Syntax::Format(ONE_TO_ONE),
    ..REWRITE
};

pub(crate) const ITERATOR_INTERCHANGE: &str = "iterator_interchange";

pub(crate) static INTERCHANGE: OpDef = OpDef {
    name: "transform.structured.interchange",
    summary: "Reorders the loops of each `linalg.generic`. The list names them from the outermost, by their old numbers.",
    example: "%swapped = transform.structured.interchange %generic iterator_interchange = [1, 0]\n  : (!transform.any_op) -> !transform.any_op",
    attrs: &[maybe(ITERATOR_INTERCHANGE, INTEGERS)],
    syntax: Syntax::Custom {
        parse: |p, new| {
            let target = p.operand()?;
            new.operands.push(target.value);
            parse_order(p, new, ITERATOR_INTERCHANGE)?;
            p.attrs(new)?;
            p.literal(": (")?;
            p.types_of(&[target])?;
            p.format(new, ") -> {result}")
        },
        print: |p, op| {
            print_order(p.format(op, " {0}", &[]), op, ITERATOR_INTERCHANGE);
            print_end(p, op, &[ITERATOR_INTERCHANGE]);
        },
    },
    verify: Some(|ir, op| match is_permutation(ir.integers(op, ITERATOR_INTERCHANGE)) {
        true => Ok(()),
        false => Err(format!("needs `{ITERATOR_INTERCHANGE}` to name each loop once, counting from 0")),
    }),
    ..REWRITE
};

pub(crate) fn is_permutation(order: &[i64]) -> bool {
    let mut sorted = order.to_vec();
    sorted.shared_sort();
    sorted.into_iter().eq(0..order.len() as i64)
}

pub(crate) static VECTORIZE: OpDef = OpDef {
    name: "transform.structured.vectorize_children_and_apply_patterns",
    summary: "Turns each linalg op of fixed sizes in a function into ops on vectors of just those sizes, so tile first. A product becomes a `vector.contract`.",
    example: "%vectorized = transform.structured.vectorize_children_and_apply_patterns %function\n  : (!transform.any_op) -> !transform.any_op",
    attrs: &[
        maybe("fold_type_extensions_into_contract", UNIT),
        maybe("vectorize_padding", UNIT),
        maybe("vectorize_nd_extract", UNIT),
        maybe("flatten_1d_depthwise_conv", UNIT),
        maybe("disable_multi_reduction_to_contract_patterns", UNIT),
        maybe("disable_transfer_permutation_map_lowering_patterns", UNIT),
    ],
    ..REWRITE
};
