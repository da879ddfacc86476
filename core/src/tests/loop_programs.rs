//! Random programs of small affine nests, whose buffers may overlap and whose subscripts stay in bounds.

use super::dice::{Dice, dice};
use super::mlir_programs::{joined, numbered_buffer, print_buffer};
use proptest::prelude::*;

/// Induction variables lie in 0..6. A subscript adds up to two of them or takes one away, from an offset of 5 to 7.
const SIDE: i64 = 18;
const BUFFER: &str = "memref<18x18xi64, strided<[?, ?], offset: ?>>";

pub fn loop_program() -> impl Strategy<Value = String> {
    dice(300).prop_map(|dice| Writer { dice, ..Writer::default() }.program())
}

#[derive(Default)]
struct Writer {
    dice: Dice,
    text: String,
    names: usize,
    ivs: Vec<String>,
    /// The `i64` values in scope.
    values: Vec<String>,
    /// In a tame program most nests are plain and alike, so that passes apply. In a wild one, few are.
    wildness: usize,
}

impl Writer {
    fn rarely(&mut self) -> bool {
        self.dice.below(24) >= 24 - self.wildness
    }

    fn pick(&mut self, options: &[&str]) -> String {
        self.dice.pick(options).into()
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%x{}", self.names)
    }

    fn program(mut self) -> String {
        self.wildness = [0, 1, 3, 8][self.dice.below(4)];
        self.values.push("%three".into());
        for _ in 0..=self.dice.below(3) {
            let depth = 1 + self.dice.below(3);
            self.nest(depth);
            if self.rarely() {
                self.statement();
            }
        }
        let last = if self.rarely() { self.pick(&["%v0", "%shifted", "%folded"]) } else { "%v2".into() };
        let (buffers, types): (String, Vec<_>) =
            (0..3).map(|number| numbered_buffer(number, &[SIDE + 1; 2], false)).unzip();
        let view = |name: &str, number, [offset, stride]: [i64; 2]| {
            let (whole, row) = (&types[0], SIDE + 1);
            let ty = format!("memref<18x18xi64, strided<[{}, 1], offset: {}>>", row * stride, offset * (row + 1));
            format!(
                "%s{name} = memref.subview %m{number}[{offset}, {offset}] [18, 18] [{stride}, 1] : {whole} to {ty}
                 %{name} = memref.cast %s{name} : {ty} to {BUFFER}\n"
            )
        };
        let views = [view("v0", 0, [0, 1]), view("v1", 1, [0, 1]), view("v2", 2, [0, 1]), view("shifted", 0, [1, 1])];
        let prints = joined((0..3).map(|number| print_buffer(number, &[SIDE + 1; 2], &types[0])), "");
        format!(
            "memref.global @total : memref<i64> = dense<1>
             func.func @tally(%x: i64) -> i64 {{
               %g = memref.get_global @total : memref<i64>
               %old = affine.load %g[] : memref<i64>
               %twice = arith.addi %old, %old : i64
               %new = arith.xori %twice, %x : i64
               affine.store %new, %g[] : memref<i64>
               return %new : i64
             }}
             func.func @kernel(%a: {BUFFER}, %b: {BUFFER}, %c: {BUFFER}, %n: index) {{
               %three = arith.constant 3 : i64
               %t = memref.alloc() : memref<18x18xi64>
               %d = memref.subview %a[0, 0] [18, 18] [1, 1] : {BUFFER} to {BUFFER}
               affine.for %f = 0 to 18 {{ affine.for %g = 0 to 18 {{ affine.store %three, %t[%f, %g] : memref<18x18xi64> }} }}
               {}
               return
             }}
             func.func @main() {{
               {buffers}{}{}
               %n = arith.constant {} : index
               call @kernel(%v0, %v1, {last}, %n) : ({BUFFER}, {BUFFER}, {BUFFER}, index) -> ()
               {prints}return
             }}",
            self.text.clone(),
            views.concat(),
            view("folded", 2, [0, 0]),
            self.dice.below(8) as i64 - 1,
        )
    }

    fn nest(&mut self, depth: usize) {
        let (iv, known) = (self.name(), self.values.len());
        let range = match (self.rarely(), self.dice.below(6), self.ivs.last()) {
            (false, ..) => "0 to 5".into(),
            (_, 0, Some(outer)) => format!("0 to affine_map<(d0) -> (d0 + 1)>({outer})"),
            (_, 1, Some(outer)) => {
                format!("max affine_map<(d0) -> (d0 - 1, 1)>({outer}) to min affine_map<()[s0] -> (s0, 5)>()[%n]")
            }
            _ => self.pick(&["0 to %n", "1 to 6", "0 to 6 step 2", "1 to %n step 3", "2 to 3"]),
        };
        let carried = self.rarely().then(|| [self.name(), self.name(), self.value()]);
        self.text += &match &carried {
            Some([result, so_far, start]) => {
                format!("{result} = affine.for {iv} = {range} iter_args({so_far} = {start}) -> i64 {{\n")
            }
            None => format!("affine.for {iv} = {range} {{\n"),
        };
        self.ivs.push(iv);
        self.values.extend(carried.iter().map(|names| names[1].clone()));
        if depth > 1 {
            self.nest(depth - 1);
        }
        if depth == 1 || self.rarely() {
            (0..=self.dice.below(2)).for_each(|_| self.statement());
        }
        if carried.is_some() {
            self.text += &format!("affine.yield {} : i64\n", self.values[self.values.len() - 1]);
        }
        self.text += "}\n";
        self.ivs.pop();
        self.values.truncate(known);
        self.values.extend(carried.map(|[result, ..]| result));
    }

    fn statement(&mut self) {
        let (known, guard) = (self.values.len(), self.rarely().then(|| self.iv()).flatten());
        if let Some(iv) = &guard {
            let (test, lead) = (self.pick(&["d0 - 2 >= 0", "d0 mod 2 == 0"]), self.pick(&["", "} else {"]));
            self.text += &format!("affine.if affine_set<(d0) : ({test})>({iv}) {{ {lead}\n");
        }
        let ([loaded, scaled, sum], other, element) =
            ([self.name(), self.name(), self.name()], self.value(), self.element());
        self.text += &format!("{loaded} = affine.load {element}\n");
        let kind = (self.rarely(), self.dice.below(4), self.iv());
        self.text += &match kind {
            (true, 0, _) => format!("{scaled} = func.call @tally({other}) : (i64) -> i64\n"),
            (true, 1, _) => format!("vector.print {loaded} : i64\n{scaled} = arith.divsi {other}, %three : i64\n"),
            (_, 2, Some(iv)) => format!("{scaled} = arith.index_cast {iv} : index to i64\n"),
            _ => format!("{scaled} = arith.muli {other}, %three : i64\n"),
        };
        let element = self.element();
        self.text += &format!("{sum} = arith.addi {loaded}, {scaled} : i64\naffine.store {sum}, {element}\n");
        self.values.push(sum);
        if guard.is_some() {
            self.text += "}\n";
            self.values.truncate(known);
        }
    }

    fn value(&mut self) -> String {
        let back = self.dice.below(self.values.len().min(3));
        self.values[self.values.len() - 1 - back].clone()
    }

    fn iv(&mut self) -> Option<String> {
        let at = self.dice.below(self.ivs.len().max(1));
        self.ivs.get(at).cloned()
    }

    fn element(&mut self) -> String {
        let buffer = self.pick(&["%a", "%b", "%c", "%d", "%t", "%t"]);
        let mut subscripts = [1, 0].map(|from_inside| self.subscript(from_inside));
        if self.dice.below(4) == 0 {
            subscripts.reverse();
        }
        format!("{buffer}[{}] : {}", subscripts.join(", "), if buffer == "%t" { "memref<18x18xi64>" } else { BUFFER })
    }

    fn subscript(&mut self, from_inside: usize) -> String {
        let offset = self.pick(&["6", "6", "6", "5", "7"]);
        let Some(own) = self.ivs.iter().rev().nth(from_inside).cloned() else { return offset };
        let other = self.iv().unwrap_or_default();
        match (self.rarely(), self.dice.below(7)) {
            (true, 0) => offset,
            (true, 1) => format!("{offset} - {own}"),
            (true, 2) => format!("{offset} + {own} + {other}"),
            (true, 3) => format!("{offset} + {own} * 2"),
            (true, 4) => format!("{offset} + ({own} + {other}) mod 3"),
            (true, 5) => format!("{offset} + {own} floordiv 2"),
            (true, _) => format!("({offset} + {own} * symbol(%n)) mod 9"),
            _ => format!("{offset} + {own}"),
        }
    }
}
