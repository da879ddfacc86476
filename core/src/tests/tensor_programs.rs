//! Random programs on tensors. Any tensor in scope may be read, written to, yielded or passed at any time, so most
//! writes have a conflict or come close to one.

use proptest::prelude::*;

use super::dice::{Dice, dice};
use super::mlir_programs::joined;

const FIXED: &str = "tensor<4x4xi64>";
const SAME: &str = "affine_map<(i, j) -> (i, j)>";

pub fn tensor_program() -> impl Strategy<Value = String> {
    dice(900).prop_map(|dice| Writer { dice, ..Writer::default() }.program())
}

#[derive(Default)]
struct Writer {
    dice: Dice,
    text: String,
    names: usize,
    /// That of all tensors in scope. They are 4 by 4, though it may not say so.
    ty: &'static str,
    tensors: Vec<String>,
    /// Each is 0 or 1.
    bits: Vec<String>,
    /// The numbers of arguments and of results of the functions so far.
    functions: Vec<[usize; 2]>,
}

impl Writer {
    fn program(mut self) -> String {
        self.ty = self.dice.pick(&[FIXED, FIXED, "tensor<?x?xi64>"]);
        for _ in 0..self.dice.below(3) {
            self.function();
        }
        self.text += "func.func @main() {\n";
        self.tensors.clear();
        self.start_body(&[]);
        self.statements(2);
        self.branches();
        self.statements(2);
        for _ in 0..=self.dice.below(3) {
            self.print();
        }
        self.text + "return\n}\n"
    }

    fn function(&mut self) {
        let counts = [1 + self.dice.below(2), 1 + self.dice.below(2)];
        self.tensors = (0..counts[0]).map(|_| self.name()).collect();
        let ty = self.ty;
        let arguments = joined(self.tensors.iter().map(|name| format!("{name}: {ty}")), ", ");
        let results = self.types(counts[1]);
        self.text +=
            &format!("func.func private @f{}(%bit: index, {arguments}) -> ({results}) {{\n", self.functions.len());
        self.start_body(&["%bit"]);
        self.statements(1);
        self.branches();
        let returned = self.some(counts[1]);
        self.text += &format!("return {returned} : {results}\n}}\n");
        self.functions.push(counts);
    }

    fn start_body(&mut self, bits: &[&str]) {
        self.text += &joined((0..5).map(|n| format!("%c{n} = arith.constant {n} : index\n")), "");
        self.bits = ["%c0", "%c1"].iter().chain(bits).map(|&bit| bit.into()).collect();
        self.fresh();
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn define(&mut self, op: String) -> String {
        let name = self.name();
        self.text += &format!("{name} = {op}\n");
        name
    }

    fn define_tensor(&mut self, op: String) {
        let name = self.define(op);
        self.tensors.push(name);
    }

    /// Starts an op with so many tensors as results, which are in scope once it is closed.
    fn open(&mut self, count: usize, head: &str) -> Vec<String> {
        let results: Vec<_> = (0..count).map(|_| self.name()).collect();
        self.text += &format!("{} = {head}\n", results.join(", "));
        results
    }

    /// Mostly a recent one.
    fn tensor(&mut self) -> String {
        let reach = self.dice.pick(&[1, 2, 4, 100]).min(self.tensors.len());
        self.tensors[self.tensors.len() - 1 - self.dice.below(reach)].clone()
    }

    fn some(&mut self, count: usize) -> String {
        joined((0..count).map(|_| self.tensor()), ", ")
    }

    fn types(&self, count: usize) -> String {
        vec![self.ty; count].join(", ")
    }

    fn bit(&mut self) -> String {
        self.dice.pick(&self.bits)
    }

    fn number(&mut self) -> String {
        self.define(format!("arith.constant {} : i64", 100 + self.names))
    }

    fn condition(&mut self) -> String {
        let bit = self.bit();
        self.define(format!("arith.cmpi eq, {bit}, %c1 : index"))
    }

    fn cast(&mut self, value: String, from: &str, to: &str) -> String {
        if from == to { value } else { self.define(format!("tensor.cast {value} : {from} to {to}")) }
    }

    fn fixed(&mut self) -> String {
        let tensor = self.tensor();
        self.cast(tensor, self.ty, FIXED)
    }

    fn define_fixed(&mut self, op: String) {
        let value = self.define(op);
        let value = self.cast(value, FIXED, self.ty);
        self.tensors.push(value);
    }

    fn fresh(&mut self) {
        let (ty, x) = (self.ty, self.number());
        let sizes = if ty == FIXED { "" } else { "%c4, %c4" };
        match self.dice.below(4) {
            0 => {
                let rows = (0..4).map(|row| format!("[{}]", joined((0..4).map(|column| self.names + row * 4 + column), ", ")));
                self.define_fixed(format!("arith.constant dense<[{}]> : {FIXED}", joined(rows, ", ")))
            }
            1 => {
                let empty = self.define(format!("tensor.empty({sizes}) : {ty}"));
                self.define_tensor(format!("linalg.fill ins({x} : i64) outs({empty} : {ty}) -> {ty}"))
            }
            2 => self.define_fixed(format!("tensor.splat {x} : {FIXED}")),
            _ => self.define_tensor(format!(
                "tensor.generate {sizes} {{ ^bb0(%i: index, %j: index):
                   %row = arith.muli %i, %c4 : index\n%at = arith.addi %row, %j : index
                   %n = arith.index_cast %at : index to i64\n%e = arith.addi %n, {x} : i64\ntensor.yield %e : i64 }} : {ty}"
            )),
        }
    }

    fn print(&mut self) {
        let (ty, tensor, x) = (self.ty, self.tensor(), self.number());
        let all = self.define(format!(
            "vector.transfer_read {tensor}[%c0, %c0], {x} {{in_bounds = [true, true]}} : {ty}, vector<4x4xi64>"
        ));
        self.text += &format!("vector.print {all} : vector<4x4xi64>\n");
    }

    fn statements(&mut self, depth: usize) {
        for _ in 0..self.dice.below(2 + 2 * depth) + 1 {
            match self.dice.below(if depth == 0 { 13 } else { 19 }) {
                0 | 1 => self.element(),
                2..6 => self.slices(),
                6 | 7 => self.structured(),
                8 => self.print(),
                9 => self.fresh(),
                10 => self.rearrange(),
                11 | 12 => self.call(),
                13 | 14 => self.conditional(depth - 1),
                15 | 16 => self.counted_loop(depth - 1),
                17 => self.while_loop(depth - 1),
                _ => self.forall(),
            }
        }
    }

    fn element(&mut self) {
        let (ty, [from, into], [i, j]) = (self.ty, [self.tensor(), self.tensor()], [self.bit(), self.bit()]);
        let x = self.number();
        if self.dice.below(3) == 0 {
            let lanes = self.define(format!("vector.transfer_read {from}[{i}, %c2], {x} : {ty}, vector<3xi64>"));
            return self
                .define_tensor(format!("vector.transfer_write {lanes}, {into}[{j}, {i}] : vector<3xi64>, {ty}"));
        }
        let old = self.define(format!("tensor.extract {from}[{i}, {j}] : {ty}"));
        let new = self.define(format!("arith.addi {old}, {x} : i64"));
        self.define_tensor(format!("tensor.insert {new} into {into}[{j}, {i}] : {ty}"));
    }

    fn window(&mut self, rows: usize) -> String {
        let (bit, stride) = (self.bit(), self.dice.word("1 1 2"));
        let [row, column] =
            [(); 2].map(|()| self.dice.pick(&["0", "1", &bit, if stride == "1" { "2" } else { "0" }]).to_owned());
        format!("[{row}, {column}] [{rows}, 2] [{stride}, {stride}]")
    }

    /// Takes a slice, changes it, and puts it back: often where it came from, and often close by.
    fn slices(&mut self) {
        let (rows, part) = self.dice.pick(&[(2, "tensor<2x2xi64>"), (2, "tensor<2x2xi64>"), (1, "tensor<2xi64>")]);
        let (ty, from, window) = (self.ty, self.tensor(), self.window(rows));
        let slice = self.define(format!("tensor.extract_slice {from}{window} : {ty} to {part}"));
        if self.dice.below(4) == 3 {
            self.element();
        }
        let x = self.number();
        let changed = match self.dice.below(4) {
            0 => self.define(format!("linalg.fill ins({x} : i64) outs({slice} : {part}) -> {part}")),
            1 => self.define(format!("tensor.insert {x} into {slice}[{}] : {part}", vec!["%c1"; rows].join(", "))),
            2 => {
                let (source, window) = (self.tensor(), self.window(rows));
                let other = self.define(format!("tensor.extract_slice {source}{window} : {ty} to {part}"));
                self.define(format!(
                    "linalg.add ins({slice}, {other} : {part}, {part}) outs({slice} : {part}) -> {part}"
                ))
            }
            _ => slice.clone(),
        };
        for source in [changed, slice].into_iter().take(1 + self.dice.below(4) / 3) {
            let into = if self.dice.below(3) < 2 { from.clone() } else { self.tensor() };
            let window = if self.dice.below(3) < 2 { window.clone() } else { self.window(rows) };
            self.define_tensor(format!("tensor.insert_slice {source} into {into}{window} : {part} into {ty}"));
        }
    }

    fn structured(&mut self) {
        let (ty, [a, b, c]) = (self.ty, [(); 3].map(|()| self.tensor()));
        let map = self.dice.pick(&[SAME, SAME, "affine_map<(i, j) -> (j, i)>", "affine_map<(i, j) -> (i, 1)>"]);
        let addend = self.dice.word("%x %old");
        let op = match self.dice.below(6) {
            0 => format!("arith.addi {a}, {b} : {ty}"),
            1 => format!("linalg.sub ins({a}, {b} : {ty}, {ty}) outs({c} : {ty}) -> {ty}"),
            2 => format!("linalg.matmul ins({a}, {b} : {ty}, {ty}) outs({c} : {ty}) -> {ty}"),
            3 => format!("linalg.transpose ins({a} : {ty}) outs({c} : {ty}) permutation = [1, 0]"),
            _ => format!(
                r#"linalg.generic {{indexing_maps = [{map}, {SAME}], iterator_types = ["parallel", "parallel"]}}
                   ins({a} : {ty}) outs({c} : {ty}) {{ ^bb0(%x: i64, %old: i64):
                   %j = linalg.index 1 : index
                   %n = arith.index_cast %j : index to i64
                   %sum = arith.addi %x, {addend} : i64
                   %e = arith.xori %sum, %n : i64
                   linalg.yield %e : i64 }} -> {ty}"#
            ),
        };
        self.define_tensor(op);
    }

    fn rearrange(&mut self) {
        let (ty, [a, b], x) = (self.ty, [self.fixed(), self.fixed()], self.number());
        let (whole, whole_type) = match self.dice.below(6) {
            0 => {
                let flat = self.define(format!("tensor.collapse_shape {a} [[0, 1]] : {FIXED} into tensor<16xi64>"));
                let flat = self.define(format!("tensor.insert {x} into {flat}[%c4] : tensor<16xi64>"));
                return self.define_fixed(format!(
                    "tensor.expand_shape {flat} [[0, 1]] output_shape [4, 4] : tensor<16xi64> into {FIXED}"
                ));
            }
            1 => {
                let (condition, both) = (self.condition(), self.some(2));
                return self.define_tensor(format!("arith.select {condition}, {both} : {ty}"));
            }
            2 => return self.define_fixed(format!("bufferization.alloc_tensor() copy({a}) : {FIXED}")),
            3 => {
                return self.define_fixed(format!(
                    "tensor.insert_slice {a} into {b}[0, 0] [4, 4] [1, 1] : {FIXED} into {FIXED}"
                ));
            }
            4 => (format!("tensor.concat dim(0) {a}, {b} : ({FIXED}, {FIXED}) ->"), "tensor<8x4xi64>"),
            _ => (
                format!(
                    "tensor.pad {a} low[2, 0] high[0, 1] {{ ^bb0(%i: index, %j: index): tensor.yield {x} : i64 }} : {FIXED} to"
                ),
                "tensor<6x5xi64>",
            ),
        };
        let whole = self.define(format!("{whole} {whole_type}"));
        self.define_fixed(format!("tensor.extract_slice {whole}[1, 0] [4, 4] [1, 1] : {whole_type} to {FIXED}"));
    }

    fn call(&mut self) {
        let callee = self.dice.below(self.functions.len().max(1));
        let Some(&[inputs, outputs]) = self.functions.get(callee) else { return self.slices() };
        let (bit, arguments) = (self.bit(), self.some(inputs));
        let head = format!(
            "func.call @f{callee}({bit}, {arguments}) : (index, {}) -> ({})",
            self.types(inputs),
            self.types(outputs)
        );
        let results = self.open(outputs, &head);
        self.tensors.extend(results);
    }

    /// Writes statements with more in scope, and returns some tensors for a terminator.
    fn block(&mut self, depth: usize, tensors: &[String], bit: Option<&str>, count: usize) -> String {
        let known = (self.tensors.len(), self.bits.len());
        self.tensors.extend_from_slice(tensors);
        self.bits.extend(bit.map(String::from));
        if self.dice.below(5) < 4 {
            self.statements(depth);
        }
        let yielded = self.some(count);
        self.tensors.truncate(known.0);
        self.bits.truncate(known.1);
        yielded
    }

    fn conditional(&mut self, depth: usize) {
        let (count, condition) = (1 + self.dice.below(2), self.condition());
        let types = self.types(count);
        let results = self.open(count, &format!("scf.if {condition} -> ({types}) {{"));
        for end in ["} else {", "}"] {
            let yielded = self.block(depth, &[], None, count);
            self.text += &format!("scf.yield {yielded} : {types}\n{end}\n");
        }
        self.tensors.extend(results);
    }

    /// The arguments of a loop, and the text that gives them their first values.
    fn carried(&mut self) -> (Vec<String>, String) {
        let names: Vec<_> = (0..=self.dice.below(2)).map(|_| self.name()).collect();
        let text = joined(names.iter().map(|name| format!("{name} = {}", self.tensor())), ", ");
        (names, text)
    }

    fn counted_loop(&mut self, depth: usize) {
        let ((carried, firsts), iv, end) = (self.carried(), self.name(), self.dice.word("%c2 %c3 %c1 %c0"));
        let types = self.types(carried.len());
        let results = self
            .open(carried.len(), &format!("scf.for {iv} = %c0 to {end} step %c1 iter_args({firsts}) -> ({types}) {{"));
        let bit = self.define(format!("arith.remui {iv}, %c2 : index"));
        let yielded = self.block(depth, &carried, Some(&bit), carried.len());
        self.text += &format!("scf.yield {yielded} : {types}\n}}\n");
        self.tensors.extend(results);
    }

    fn while_loop(&mut self, depth: usize) {
        let ((carried, firsts), [last, count, again, inner]) = (self.carried(), [(); 4].map(|()| self.name()));
        let (ty, types) = (self.ty, self.types(carried.len()));
        self.text += &format!("{last}, ");
        let results =
            self.open(1, &format!("scf.while ({count} = %c0, {firsts}) : (index, {types}) -> (index, {ty}) {{"));
        let goes_on = self.define(format!("arith.cmpi ult, {count}, %c2 : index"));
        let passed = self.block(0, &carried, None, 1);
        self.text += &format!(
            "scf.condition({goes_on}) {count}, {passed} : index, {ty}\n}} do {{\n^bb0({again}: index, {inner}: {ty}):\n"
        );
        let next = self.define(format!("arith.addi {again}, %c1 : index"));
        let yielded = self.block(depth, &[inner], Some(&again), carried.len());
        self.text += &format!("scf.yield {next}, {yielded} : index, {types}\n}}\n");
        self.tensors.extend(results);
    }

    fn forall(&mut self) {
        let (ty, row, first, [iv, shared]) = (self.ty, "tensor<4xi64>", self.tensor(), [self.name(), self.name()]);
        let end = self.dice.word("4 3");
        let results =
            self.open(1, &format!("scf.forall ({iv}) in ({end}) shared_outs({shared} = {first}) -> ({ty}) {{"));
        let other = self.block(0, &[], None, 1);
        let own = self.define(format!("tensor.extract_slice {shared}[{iv}, 0] [1, 4] [1, 1] : {ty} to {row}"));
        let column = self.define(format!("tensor.extract_slice {other}[0, {iv}] [4, 1] [1, 1] : {ty} to {row}"));
        let into = self.dice.pick(&[&own, &column]);
        let sum = self.define(format!("linalg.add ins({own}, {column} : {row}, {row}) outs({into} : {row}) -> {row}"));
        self.text += &format!(
            "scf.forall.in_parallel {{ tensor.parallel_insert_slice {sum} into {shared}[{iv}, 0] [1, 4] [1, 1] : {row} into {ty} }}\n}}\n"
        );
        self.tensors.extend(results);
    }

    /// Now and then, a diamond or a loop of blocks.
    fn branches(&mut self) {
        let (ty, [inner, count, joined], first) = (self.ty, [(); 3].map(|()| self.name()), self.tensor());
        match self.dice.below(8) {
            6 => {
                let (condition, other) = (self.condition(), self.tensor());
                self.text += &format!(
                    "cf.cond_br {condition}, ^side({first} : {ty}), ^end({other} : {ty})\n^side({inner}: {ty}):\n"
                );
                let passed = self.block(1, &[inner], None, 1);
                self.text += &format!("cf.br ^end({passed} : {ty})\n");
            }
            7 => {
                self.text +=
                    &format!("cf.br ^head(%c0, {first} : index, {ty})\n^head({count}: index, {inner}: {ty}):\n");
                let next = self.define(format!("arith.addi {count}, %c1 : index"));
                let goes_on = self.define(format!("arith.cmpi ult, {next}, %c2 : index"));
                let passed = self.block(1, &[inner], Some(&count), 1);
                let again = self.dice.pick(&[&passed, &first]);
                self.text +=
                    &format!("cf.cond_br {goes_on}, ^head({next}, {again} : index, {ty}), ^end({passed} : {ty})\n");
            }
            _ => return,
        }
        self.text += &format!("^end({joined}: {ty}):\n");
        self.tensors.push(joined);
    }
}
