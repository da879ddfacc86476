//! Random chains of linalg ops with sizes that seldom divide, and random scripts for them.

use super::dice::Dice;

const SIZES: [usize; 8] = [4, 3, 5, 7, 2, 6, 1, 8];
const HANDLE: &str = "!transform.any_op";
const LOOP: &str = "!transform.op<\"scf.for\">";

#[derive(Clone)]
struct Tensor {
    name: String,
    shape: Vec<usize>,
}

/// The function `@kernel`. All its numbers are small and whole, so that no order of a sum rounds.
struct Payload<'a> {
    dice: &'a mut Dice,
    is_dynamic: bool,
    arguments: Vec<Tensor>,
    lines: Vec<String>,
    /// The name and the depth of each op that can be tiled, in order.
    ops: Vec<(&'static str, usize)>,
}

fn written(shape: &[usize], is_dynamic: bool, kind: &str) -> String {
    let sizes: String = shape.iter().map(|size| if is_dynamic { "?x".into() } else { format!("{size}x") }).collect();
    format!("{kind}<{sizes}f32>")
}

impl Payload<'_> {
    fn ty(&self, tensor: &Tensor) -> String {
        written(&tensor.shape, self.is_dynamic, "tensor")
    }

    fn argument(&mut self, shape: &[usize]) -> Tensor {
        self.arguments.push(Tensor { name: format!("%in{}", self.arguments.len()), shape: shape.into() });
        self.arguments[self.arguments.len() - 1].clone()
    }

    fn define(&mut self, shape: &[usize], text: impl FnOnce(&str) -> String) -> Tensor {
        let tensor = Tensor { name: format!("%t{}", self.lines.len()), shape: shape.into() };
        self.lines.push(format!("{} = {}", tensor.name, text(&self.ty(&tensor))));
        tensor
    }

    fn destination(&mut self, shape: &[usize]) -> Tensor {
        if self.is_dynamic || self.dice.below(3) == 2 {
            self.argument(shape)
        } else {
            self.define(shape, |ty| format!("tensor.empty() : {ty}"))
        }
    }

    fn accumulator(&mut self, shape: &[usize]) -> Tensor {
        if self.dice.below(4) == 3 {
            return self.argument(shape);
        }
        let blank = self.destination(shape).name;
        self.ops.push(("linalg.fill", shape.len()));
        self.define(shape, |ty| format!("linalg.fill ins(%one : f32) outs({blank} : {ty}) -> {ty}"))
    }

    fn structured(
        &mut self,
        (name, depth): (&'static str, usize),
        attrs: &str,
        inputs: &[&Tensor],
        output: &Tensor,
        block: &str,
    ) -> Tensor {
        self.ops.push((name, depth));
        let names: Vec<_> = inputs.iter().map(|input| &*input.name).collect();
        let types: Vec<_> = inputs.iter().map(|input| self.ty(input)).collect();
        self.define(&output.shape, |ty| {
            format!(
                "{name} {attrs} ins({} : {}) outs({} : {ty}) {block} -> {ty}",
                names.join(", "),
                types.join(", "),
                output.name
            )
        })
    }

    fn generic(&mut self, maps: &[&str], inner: &str, inputs: &[&Tensor], output: &Tensor, block: &str) -> Tensor {
        let maps: Vec<_> = maps.iter().map(|map| format!("affine_map<(i, j) -> ({map})>")).collect();
        let attrs = format!("{{indexing_maps = [{}], iterator_types = [\"parallel\", \"{inner}\"]}}", maps.join(", "));
        let arguments = ["%a: f32, ", "%b: f32, "][..inputs.len()].concat();
        let block = format!("{{ ^bb0({arguments}%out: f32): {block} linalg.yield %r : f32 }}");
        self.structured(("linalg.generic", 2), &attrs, inputs, output, &block)
    }

    fn layer(&mut self, x: &Tensor) -> Tensor {
        let [rows, columns] = [x.shape[0], x.shape[1]];
        match self.dice.below(9) {
            0 | 1 => {
                let width = self.dice.pick(&SIZES);
                let (weights, start) = (self.argument(&[columns, width]), self.accumulator(&[rows, width]));
                self.structured(("linalg.matmul", 3), "", &[x, &weights], &start, "")
            }
            2 => {
                let (other, output) = (self.argument(&x.shape), self.destination(&x.shape));
                self.structured(("linalg.add", 2), "", &[x, &other], &output, "")
            }
            3 => {
                let (bias, output) = (self.argument(&[columns]), self.destination(&x.shape));
                let block = "%s = arith.addf %a, %b : f32 %r = arith.maximumf %s, %one : f32";
                self.generic(&["i, j", "j", "i, j"], "parallel", &[x, &bias], &output, block)
            }
            4 => {
                let output = self.destination(&[columns, rows]);
                let block = "%i = linalg.index 0 : index %j = linalg.index 1 : index \
                             %n = affine.apply affine_map<(i, j) -> ((i * 2 + j) mod 3)>(%i, %j) \
                             %w = arith.index_cast %n : index to i32 %f = arith.sitofp %w : i32 to f32 %r = arith.addf %a, %f : f32";
                self.generic(&["j, i", "i, j"], "parallel", &[x], &output, block)
            }
            5 => {
                let start = self.accumulator(&[rows]);
                let combine = self.dice.word("addf maximumf subf");
                let totals = self.generic(
                    &["i, j", "i"],
                    "reduction",
                    &[x],
                    &start,
                    &format!("%r = arith.{combine} %out, %a : f32"),
                );
                let output = self.destination(&x.shape);
                self.generic(&["i, j", "i", "i, j"], "parallel", &[x, &totals], &output, "%r = arith.subf %a, %b : f32")
            }
            6 => {
                let window = [rows.min(2), columns.min(3)];
                let (filter, start) =
                    (self.argument(&window), self.accumulator(&[rows + 1 - window[0], columns + 1 - window[1]]));
                self.structured(("linalg.conv_2d", 4), "", &[x, &filter], &start, "")
            }
            7 => {
                let [a, b, c, d] = [0; 4].map(|_| self.dice.below(4));
                let source = format!(
                    "{} low[{a}, {b}] high[{c}, {d}] {{ ^bb0(%i: index, %j: index): tensor.yield %one : f32 }} : {}",
                    x.name,
                    self.ty(x)
                );
                self.ops.push(("tensor.pad", 2));
                self.define(&[rows + a + c, columns + b + d], |ty| format!("tensor.pad {source} to {ty}"))
            }
            // In place, and with an order that matters.
            _ => {
                let other = self.argument(&x.shape);
                self.generic(&["i, j", "i, j"], "parallel", &[&other], x, "%r = arith.subf %a, %out : f32")
            }
        }
    }
}

/// A program with its script, and the line on which that starts.
pub fn scheduled_program(dice: &mut Dice) -> (String, u32) {
    let is_dynamic = dice.below(5) == 4;
    let mut payload = Payload { dice, is_dynamic, arguments: Vec::new(), lines: Vec::new(), ops: Vec::new() };
    let shape = [0; 2].map(|_| payload.dice.pick(&SIZES));
    let mut tensors = vec![payload.argument(&shape)];
    for _ in 0..=payload.dice.below(3) {
        tensors.push(payload.layer(&tensors[tensors.len() - 1]));
    }
    let results = &tensors[tensors.len() - 1 - payload.dice.below(4) / 3..];
    let joined =
        |tensors: &[Tensor], part: &dyn Fn(&Tensor) -> String| tensors.iter().map(part).collect::<Vec<_>>().join(", ");
    let [inputs, outputs] = [&payload.arguments[..], results].map(|tensors| joined(tensors, &|it| payload.ty(it)));
    let mut text = format!(
        "func.func private @kernel({}) -> ({outputs}) {{\n%one = arith.constant 1.0 : f32\n{}\nreturn {} : {outputs}\n}}\n\
         func.func @main() {{\n%c0 = arith.constant 0 : index\n%zero = arith.constant 0.0 : f32\n",
        joined(&payload.arguments, &|it| format!("{}: {}", it.name, payload.ty(it))),
        payload.lines.join("\n"),
        joined(results, &|it| it.name.clone()),
    );
    for (number, Tensor { name, shape }) in payload.arguments.iter().enumerate() {
        let row = |row: usize| {
            (0..shape[shape.len() - 1])
                .map(|at| format!("{}.0", ((row * 3 + at * 2 + number) % 5) as i32 - 2))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let rows = if shape.len() == 1 {
            row(0)
        } else {
            (0..shape[0]).map(|at| format!("[{}]", row(at))).collect::<Vec<_>>().join(", ")
        };
        let [fixed, passed] = [false, is_dynamic].map(|is_dynamic| written(shape, is_dynamic, "tensor"));
        text += &format!(
            "{name}_fixed = arith.constant dense<[{rows}]> : {fixed}\n{name} = tensor.cast {name}_fixed : {fixed} to {passed}\n"
        );
    }
    text += &format!(
        "%r:{} = call @kernel({}) : ({inputs}) -> ({outputs})\n",
        results.len(),
        joined(&payload.arguments, &|it| it.name.clone())
    );
    for (number, result) in results.iter().enumerate() {
        let (ty, vector) = (payload.ty(result), written(&result.shape, false, "vector"));
        text += &format!(
            "%v{number} = vector.transfer_read %r#{number}[%c0, %c0], %zero : {ty}, {vector}\nvector.print %v{number} : {vector}\n"
        );
    }
    text += "return\n}\n";
    let first_line = text.lines().count() as u32 + 1;
    let Payload { dice, ops, .. } = payload;
    (text + &Script { dice, ops, lines: Vec::new() }.write(), first_line)
}

struct Script<'a> {
    dice: &'a mut Dice,
    ops: Vec<(&'static str, usize)>,
    lines: Vec<String>,
}

impl Script<'_> {
    /// Returns the handles that the line yields.
    fn line(&mut self, text: String, results: usize) -> Vec<String> {
        let name = format!("%h{}", self.lines.len());
        let [operands, types] = [text.matches('%').count(), results].map(|count| vec![HANDLE; count].join(", "));
        self.lines.push(match results {
            0 => format!("transform.{text} : {HANDLE}"),
            1 => format!("{name} = transform.{text} : ({operands}) -> {types}"),
            _ => format!("{name}:{results} = transform.{text} : ({operands}) -> ({types})"),
        });
        (0..results).map(|result| format!("{name}#{result}")).collect()
    }

    /// All such ops in the kernel.
    fn find(&mut self, op_name: &str) -> String {
        let kernel = self.kernel();
        self.line(format!("structured.match ops{{[\"{op_name}\"]}} in {kernel}"), 1).remove(0)
    }

    fn kernel(&mut self) -> String {
        self.line("structured.match attributes {sym_name = \"kernel\"} in %root".into(), 1).remove(0)
    }

    /// One of the first few, or none.
    fn find_one(&mut self, op_name: &str, place: usize) -> String {
        let all = self.find(op_name);
        self.line(
            format!("split_handle {all} {{overflow_result = {}, fail_on_payload_too_small = false}}", place + 1),
            place + 2,
        )
        .remove(place)
    }

    fn find_op(&mut self, at: usize) -> (String, usize) {
        let (name, depth) = self.ops[at];
        (self.find_one(name, self.ops[..at].iter().filter(|(other, _)| *other == name).count()), depth)
    }

    fn order(&mut self, depth: usize) -> Vec<usize> {
        let mut rest: Vec<_> = (0..depth).collect();
        (0..depth).map(|_| rest.remove(self.dice.below(rest.len()))).collect()
    }

    fn tile(&mut self) {
        let at = self.ops.len() - 1 - self.dice.below(2 * self.ops.len()).saturating_sub(self.ops.len());
        let (target, depth) = self.find_op(at);
        let kind = self.dice.below(7);
        let count = if kind >= 4 && self.dice.below(4) < 3 { depth.min(2) } else { depth };
        let mut sizes: Vec<usize> = (0..count).map(|_| self.dice.pick(&[2, 3, 1, 0, 4, 1, 5])).collect();
        sizes[0] += usize::from(sizes.iter().all(|&size| size == 0));
        let loops = sizes.iter().filter(|&&size| size > 0).count();
        let order = self.order(depth);
        let handles = match kind {
            0 | 1 => self.line(
                format!("structured.tile_using_for {target} tile_sizes {sizes:?} interchange = {order:?}"),
                1 + loops,
            ),
            2 | 3 => {
                self.line(format!("structured.fuse {target} tile_sizes {sizes:?} interchange {order:?}"), 1 + loops)
            }
            4 => self.line(format!("structured.tile_using_forall {target} tile_sizes {sizes:?}"), 2),
            5 => self.line(format!("structured.tile_using_forall {target} num_threads {sizes:?}"), 2),
            _ => self.line(format!("structured.fuse {target} tile_sizes {sizes:?} {{use_forall}}"), 2),
        };
        let mut container = handles[1].clone();
        for producer in (0..at).rev().take(if matches!(kind, 0 | 4 | 5) { self.dice.below(4) } else { 0 }) {
            let (producer, _) = self.find_op(producer);
            container =
                self.line(format!("structured.fuse_into_containing_op {producer} into {container}"), 2).remove(1);
        }
        if self.dice.below(30) == 29 {
            self.line(format!("print {target}"), 0);
        }
    }

    /// As for a fast product: small tiles with the terms innermost, vectors, and hoisting.
    fn tile_for_registers(&mut self) {
        let at = self.ops.iter().rposition(|&(name, _)| name == "linalg.matmul").unwrap_or(self.ops.len() - 1);
        let (target, depth) = self.find_op(at);
        let sizes: Vec<_> = (0..depth).map(|_| self.dice.pick(&[1, 2, 1, 1])).collect();
        self.line(format!("structured.tile_using_for {target} tile_sizes {sizes:?}"), 1 + depth);
        if self.dice.below(2) == 1 {
            self.change_loop();
            self.tidy();
        }
        self.vectorize();
    }

    fn vectorize(&mut self) {
        let kernel = self.kernel();
        let attrs = self.dice.pick(&["", "{vectorize_padding}", "{disable_multi_reduction_to_contract_patterns}"]);
        self.line(format!("structured.vectorize_children_and_apply_patterns {kernel} {attrs}"), 1);
        self.hoist();
    }

    fn tidy(&mut self) {
        let kernel = self.kernel();
        let text = match self.dice.below(5) {
            0..3 => format!("apply_patterns to {kernel} {{ transform.apply_patterns.canonicalization }} {{apply_cse}}"),
            3 => format!("apply_cse to {kernel}"),
            _ => format!("apply_dce to {kernel}"),
        };
        self.line(text, 0);
    }

    fn change_loop(&mut self) {
        let place = self.dice.below(3);
        let target = self.find_one("scf.for", place);
        let name = format!("%h{}", self.lines.len());
        match self.dice.below(4) {
            0 | 1 => {
                let factor = self.dice.pick(&[2, 3, 1, 4]);
                self.line(format!("loop.unroll {target} {{factor = {factor}}}"), 0);
            }
            kind => self.lines.extend([
                format!("{name} = transform.cast {target} : {HANDLE} to {LOOP}"),
                format!(
                    "{name}_2:2 = transform.loop.peel {name} {{peel_front = {}}} : ({LOOP}) -> ({HANDLE}, {HANDLE})",
                    kind == 3
                ),
            ]),
        }
    }

    fn hoist(&mut self) {
        let loops = self.find("scf.for");
        self.line(format!("apply_licm to {loops}"), 0);
        self.line(format!("loop.hoist_loop_invariant_subsets {loops}"), 0);
        let kernel = self.kernel();
        self.line(format!("structured.hoist_redundant_vector_transfers {kernel}"), 1);
    }

    fn write(mut self) -> String {
        for round in 0..=self.dice.below(7) {
            match if round == 0 { self.dice.pick(&[0, 0, 0, 0, 9, 9, 7, 8]) } else { self.dice.below(9) } {
                0 => self.tile(),
                1 => self.tidy(),
                2 | 3 => self.change_loop(),
                4 | 5 => self.vectorize(),
                6 => self.hoist(),
                9 => self.tile_for_registers(),
                7 => {
                    let at = self.dice.below(self.ops.len());
                    let (target, depth) = self.find_op(at);
                    let (generic, order) =
                        (self.line(format!("structured.generalize {target}"), 1).remove(0), self.order(depth));
                    self.line(format!("structured.interchange {generic} iterator_interchange = {order:?}"), 1);
                    self.ops[at].0 = "linalg.generic";
                }
                _ => {
                    let kernel = self.kernel();
                    self.line(
                        format!("bufferization.one_shot_bufferize {kernel} {{allow_return_allocs_from_loops = true}}"),
                        1,
                    );
                    if self.dice.below(2) == 1 { self.tile_for_registers() } else { self.tile() }
                }
            }
        }
        format!(
            "module attributes {{transform.with_named_sequence}} {{\n\
             transform.named_sequence @__transform_main(%root: {HANDLE} {{transform.readonly}}) {{\n{}\ntransform.yield\n}}\n}}\n",
            self.lines.join("\n")
        )
    }
}
