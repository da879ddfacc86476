//! Functions, calls, branches and loops.

use super::{Type, Writer, joined};

impl Writer {
    pub(super) fn function(&mut self) {
        let (inputs, mut results) = (self.any_types(3), self.any_types(2));
        // A buffer may be on the stack.
        results.retain(|ty| !ty.is_buffer());
        let parameters = self.arguments(&inputs);
        let (number, typed) = (self.functions.len(), typed(&parameters, &inputs));
        self.line(format!("func.func private @f{number}({typed}) -> ({}) {{", joined(&results, ", ")));
        self.statements(3);
        self.terminator("return", &results);
        self.line("}");
        self.scope.clear();
        self.functions.push([inputs, results]);
    }

    pub(super) fn call(&mut self) {
        let number = self.dice.below(self.functions.len().max(1));
        let Some([inputs, results]) = self.functions.get(number).cloned() else { return };
        let (arguments, inputs) = (self.values(&inputs).join(", "), joined(inputs, ", "));
        let op = format!("func.call @f{number}({arguments}) : ({inputs}) -> ({})", joined(&results, ", "));
        self.with_results(&results, |writer| writer.line(op));
    }

    pub(super) fn control(&mut self) {
        let types = self.any_types(2);
        match self.dice.below(if self.depth == 0 { 10 } else { 8 }) {
            0 | 1 => self.for_loop(&types),
            2 => self.conditional(&types),
            3 => self.while_loop(&types),
            4 => self.parallel_loop(),
            5 => self.index_switch(&types),
            6 => self.region_with_branch(&types),
            7 => self.affine_parallel(),
            _ => self.branch(&types),
        }
    }

    fn for_loop(&mut self, types: &[Type]) {
        let (initial, lower, upper) = (self.values(types), self.index_below(2), self.index_below(6));
        let step = self.dice.pick(&[1, 1, 2, 3]);
        let step = self.index(step);
        self.with_results(types, |writer| {
            let (iv, carried) = (writer.arguments(&[Type::scalar("index")]).concat(), writer.arguments(types));
            let carried = match types {
                [] => String::new(),
                _ => format!("iter_args({}) -> ({})", assigned(&carried, &initial), joined(types, ", ")),
            };
            writer.line(format!("scf.for {iv} = {lower} to {upper} step {step} {carried} {{"));
            writer.region(types, "}");
        });
    }

    fn conditional(&mut self, types: &[Type]) {
        let condition = self.condition(&Type::scalar(self.favourite));
        self.with_results(types, |writer| {
            writer.line(format!("scf.if {condition} -> ({}) {{", joined(types, ", ")));
            writer.region(types, "} else {");
            writer.region(types, "}");
        });
    }

    fn index_switch(&mut self, types: &[Type]) {
        let flag = self.index_below(4);
        self.with_results(types, |writer| {
            let results = if types.is_empty() { String::new() } else { format!("-> {}", joined(types, ", ")) };
            writer.line(format!("scf.index_switch {flag} {results}\ncase 0 {{"));
            writer.region(types, "} case 2 {");
            writer.region(types, "} default {");
            writer.region(types, "}");
        });
    }

    fn region_with_branch(&mut self, types: &[Type]) {
        self.with_results(types, |writer| {
            writer.line(format!("scf.execute_region -> ({}) {{", joined(types, ", ")));
            writer.branch(&[]);
            writer.region(types, "}");
        });
    }

    fn affine_parallel(&mut self) {
        let ty = Type::scalar("i64");
        let (rows, kind) = (self.dice.below(4), self.dice.word("addi muli"));
        self.with_results(std::slice::from_ref(&ty), |writer| {
            let ivs = writer.arguments(&vec![Type::scalar("index"); 2]).join(", ");
            writer.line(format!("affine.parallel ({ivs}) = (0, 1) to ({rows}, 3) reduce (\"{kind}\") -> (i64) {{"));
            writer.arithmetic(&ty);
            writer.terminator("affine.yield", std::slice::from_ref(&ty));
            writer.line("}");
        });
    }

    /// It counts down in a first value, which nothing else uses.
    fn while_loop(&mut self, types: &[Type]) {
        let all = [&[Type::scalar("index")], types].concat();
        let (initial, one) = ([vec![self.index_below(4)], self.values(types)].concat(), self.index(1));
        self.with_results(&all, |writer| {
            let (before, written): (Vec<_>, _) = (all.iter().map(|_| writer.name()).collect(), joined(&all, ", "));
            writer.line(format!("scf.while ({}) : ({written}) -> ({written}) {{", assigned(&before, &initial)));
            let goes_on = writer.temporary(format!("arith.cmpi sge, {}, {one} : index", before[0]));
            let after = [vec![writer.name()], writer.arguments(types)].concat();
            writer.line(format!("scf.condition({goes_on}) {} : {written}\n}} do {{", before.join(", ")));
            writer.line(format!("^bb0({}):", typed(&after, &all)));
            writer.statements(3);
            let left = writer.temporary(format!("arith.subi {}, {one} : index", after[0]));
            let next = [vec![left], writer.values(types)].concat();
            writer.line(format!("scf.yield {} : {written}\n}}", next.join(", ")));
        });
    }

    fn parallel_loop(&mut self) {
        let ty = Type::scalar(self.dice.word("index i64"));
        let [start, zero, one, rows] = [self.value(&ty), self.index(0), self.index(1), self.index_below(4)];
        self.with_results(std::slice::from_ref(&ty), |writer| {
            let ivs = writer.arguments(&vec![Type::scalar("index"); 2]).join(", ");
            let space = format!("({zero}, {zero}) to ({rows}, {rows}) step ({one}, {one})");
            writer.line(format!("scf.parallel ({ivs}) = {space} init ({start}) -> {ty} {{"));
            writer.arithmetic(&ty);
            let [term, a, b] = [writer.value(&ty), writer.name(), writer.name()];
            writer.line(format!("scf.reduce({term} : {ty}) {{\n^bb0({a}: {ty}, {b}: {ty}):"));
            let sum = writer.temporary(format!("arith.addi {a}, {b} : {ty}"));
            writer.line(format!("scf.reduce.return {sum} : {ty}\n}}\n}}"));
        });
    }

    /// Jumps over a block, or does not.
    fn branch(&mut self, types: &[Type]) {
        let types = [&[self.number_type()], types].concat();
        let (condition, skipping) = (self.condition(&Type::scalar(self.favourite)), self.values(&types).join(", "));
        let (label, written, known) = (self.name().replace('%', "^"), joined(&types, ", "), self.scope.len());
        let (side, past) = (format!("{label}_side"), format!("{label}({skipping} : {written})"));
        if self.dice.below(3) == 2 {
            let flag = self.value(&Type::scalar("i32"));
            self.line(format!("cf.switch {flag} : i32, [default: {side}, 1: {past}, 3: {side}, 7: {past}]\n{side}:"));
            let seven = self.temporary("arith.constant 7 : i32");
            let holds = self.temporary(format!("arith.cmpi ne, {flag}, {seven} : i32"));
            self.line(format!("cf.assert {holds}, \"case 7 goes past\""));
        } else {
            self.line(format!("cf.cond_br {condition}, {side}, {past}\n{side}:"));
        }
        self.statements(2);
        let passed = self.values(&types).join(", ");
        self.scope.truncate(known);
        let received = self.arguments(&types);
        self.line(format!("cf.br {label}({passed} : {written})\n{label}({}):", typed(&received, &types)));
    }

    /// Names the results of the op that `write` writes. What that adds to the scope stays inside the op.
    pub(super) fn with_results(&mut self, types: &[Type], write: impl FnOnce(&mut Self)) {
        let (results, known): (Vec<_>, _) = (types.iter().map(|_| self.name()).collect(), self.scope.len());
        if !types.is_empty() {
            self.text += &format!("{} = ", results.join(", "));
        }
        self.depth += 1;
        write(self);
        self.depth -= 1;
        self.scope.truncate(known);
        self.scope.extend(results.into_iter().zip(types.iter().cloned()));
    }

    fn region(&mut self, types: &[Type], end: &str) {
        let known = self.scope.len();
        self.statements(3);
        self.terminator("scf.yield", types);
        self.line(end);
        self.scope.truncate(known);
    }

    pub(super) fn terminator(&mut self, op: &str, types: &[Type]) {
        let values = self.values(types).join(", ");
        self.line(if types.is_empty() { op.into() } else { format!("{op} {values} : {}", joined(types, ", ")) });
    }

    pub(super) fn arguments(&mut self, types: &[Type]) -> Vec<String> {
        let names: Vec<_> = types.iter().map(|_| self.name()).collect();
        self.scope.extend(names.iter().cloned().zip(types.iter().cloned()));
        names
    }
}

pub(super) fn typed(names: &[String], types: &[Type]) -> String {
    joined(names.iter().zip(types).map(|(name, ty)| format!("{name}: {ty}")), ", ")
}

fn assigned(names: &[String], values: &[String]) -> String {
    joined(names.iter().zip(values).map(|(name, value)| format!("{name} = {value}")), ", ")
}
