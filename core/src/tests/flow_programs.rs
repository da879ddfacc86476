//! Programs with slots, calls, nested regions and control-flow graphs of any shape, irreducible ones too.
//!
//! Each ends, as a jump back burns fuel. None prints what a slot holds before its first store, though some load it.

use super::dice::{Dice, dice};
use super::mlir_programs::joined;
use proptest::prelude::*;

pub fn flow_program() -> impl Strategy<Value = String> {
    dice(900).prop_map(|dice| Writer { dice, ..Writer::default() }.program())
}

const BUMP: &str = "func.func private @bump(%cell: memref<i32>) {
  %old = memref.load %cell[] : memref<i32>
  %new = arith.addi %old, %old : i32
  memref.store %new, %cell[] : memref<i32>
  return
}\n";

const DEEPEST: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Scalar,
    OneElement,
    Pointer,
    /// Reached through another slot, which holds its address.
    Indirect,
}

#[derive(Clone)]
struct Slot {
    name: String,
    kind: Kind,
    /// For a slot that starts with no value: another, which says whether it has one.
    guard: Option<Box<Slot>>,
    depth: usize,
}

/// What may be used at a point.
#[derive(Clone, Default)]
struct Scope {
    values: Vec<String>,
    slots: Vec<Slot>,
    depth: usize,
}

#[derive(Default)]
struct Writer {
    dice: Dice,
    text: String,
    names: usize,
    functions: usize,
}

impl Writer {
    fn program(mut self) -> String {
        self.text += BUMP;
        for number in 0..self.dice.below(3) {
            let visibility = self.dice.pick(&["private ", "private ", ""]);
            self.line(format!("func.func {visibility}@f{number}(%a: i32, %b: i32) -> i32 {{"));
            self.graph(Scope { values: vec!["%a".into(), "%b".into()], ..Scope::default() }, Some("func.return"));
            self.line("}");
            self.functions += 1;
        }
        self.line("func.func @main() {");
        self.graph(Scope::default(), None);
        self.text + "}\n"
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.text += line.as_ref();
        self.text += "\n";
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn define(&mut self, op: impl AsRef<str>) -> String {
        let name = self.name();
        self.line(format!("{name} = {}", op.as_ref()));
        name
    }

    fn constant(&mut self, choices: &str, ty: &str) -> String {
        let number = self.dice.word(choices);
        self.define(format!("arith.constant {number} : {ty}"))
    }

    /// Mostly a recent one.
    fn value(&mut self, scope: &Scope) -> String {
        match self.dice.below(5) {
            1.. if !scope.values.is_empty() => self.dice.pick(&scope.values[scope.values.len().saturating_sub(6)..]),
            _ => self.constant("1 0 1 2 3 -1 7", "i32"),
        }
    }

    fn condition(&mut self, scope: &Scope) -> String {
        let predicate = self.dice.word("slt eq ne sge ult");
        let operands = [self.value(scope), self.value(scope)].join(", ");
        self.define(format!("arith.cmpi {predicate}, {operands} : i32"))
    }

    /// From 0 to 3.
    fn small(&mut self, scope: &Scope) -> String {
        let operands = [self.value(scope), self.constant("3", "i32")].join(", ");
        self.define(format!("arith.andi {operands} : i32"))
    }

    fn small_index(&mut self, scope: &Scope) -> String {
        let small = self.small(scope);
        self.define(format!("arith.index_cast {small} : i32 to index"))
    }

    fn allocate(&mut self, scope: &Scope, kind: Kind) -> Slot {
        let name = match kind {
            Kind::Scalar => self.define("memref.alloca() : memref<i32>"),
            Kind::OneElement => self.define("memref.alloca() : memref<1x1xi32>"),
            Kind::Pointer | Kind::Indirect => {
                let one = self.constant("1", "i32");
                let slot = self.define(format!("llvm.alloca {one} x i32 : (i32) -> !llvm.ptr"));
                if kind == Kind::Pointer {
                    slot
                } else {
                    let holder = self.define(format!("llvm.alloca {one} x !llvm.ptr : (i32) -> !llvm.ptr"));
                    self.line(format!("llvm.store {slot}, {holder} : !llvm.ptr, !llvm.ptr"));
                    holder
                }
            }
        };
        Slot { name, kind, guard: None, depth: scope.depth }
    }

    fn declare(&mut self, scope: &mut Scope) {
        let kind = self.dice.pick(&[Kind::Scalar, Kind::Scalar, Kind::OneElement, Kind::Pointer, Kind::Indirect]);
        let mut slot = self.allocate(scope, kind);
        if self.dice.below(4) == 3 {
            let guard = self.allocate(scope, Kind::Scalar);
            let zero = self.constant("0", "i32");
            self.store(&guard, &zero);
            slot.guard = Some(Box::new(guard));
        } else {
            let value = self.value(scope);
            self.store(&slot, &value);
        }
        scope.slots.push(slot);
    }

    /// The dialect that accesses it, and the text that follows a stored value.
    fn address(&mut self, slot: &Slot) -> (&'static str, String) {
        let name = &slot.name;
        match slot.kind {
            Kind::Scalar => ("memref", format!("{name}[] : memref<i32>")),
            Kind::OneElement => {
                let zero = self.constant("0", "index");
                ("memref", format!("{name}[{zero}, {zero}] : memref<1x1xi32>"))
            }
            Kind::Pointer => ("llvm", name.clone()),
            Kind::Indirect => ("llvm", self.define(format!("llvm.load {name} : !llvm.ptr -> !llvm.ptr"))),
        }
    }

    fn store(&mut self, slot: &Slot, value: &str) {
        let (dialect, address) = self.address(slot);
        self.line(format!(
            "{dialect}.store {value}, {address}{}",
            if dialect == "llvm" { " : i32, !llvm.ptr" } else { "" }
        ));
        if let Some(guard) = &slot.guard {
            let one = self.constant("1", "i32");
            self.store(guard, &one);
        }
    }

    fn load(&mut self, slot: &Slot) -> String {
        let (dialect, address) = self.address(slot);
        let loaded = self
            .define(format!("{dialect}.load {address}{}", if dialect == "llvm" { " : !llvm.ptr -> i32" } else { "" }));
        let Some(guard) = &slot.guard else { return loaded };
        let flag = self.load(guard);
        let is_set = self.define(format!("arith.trunci {flag} : i32 to i1"));
        self.define(format!("arith.select {is_set}, {loaded}, {flag} : i32"))
    }

    /// Mostly of this region, as a use in another keeps a slot in memory.
    fn slot(&mut self, scope: &Scope) -> Option<Slot> {
        let reaches_out = self.dice.below(3) == 2;
        let slots: Vec<_> = scope.slots.iter().filter(|slot| reaches_out || slot.depth == scope.depth).collect();
        (!slots.is_empty()).then(|| self.dice.pick(&slots).clone())
    }

    fn statements(&mut self, scope: &mut Scope) {
        for _ in 0..=self.dice.below(4) {
            let value = self.statement(scope);
            scope.values.extend(value);
        }
    }

    fn statement(&mut self, scope: &mut Scope) -> Option<String> {
        let value = self.value(scope);
        match self.dice.below(20) {
            0..3 => self.line(format!("vector.print {value} : i32")),
            3..7 => self.slot(scope).into_iter().for_each(|slot| self.store(&slot, &value)),
            7..11 => return self.slot(scope).map(|slot| self.load(&slot)),
            11..14 => {
                let name = self.dice.word("addi subi muli andi ori xori maxsi minui divsi remsi");
                let is_division = matches!(name, "divsi" | "remsi");
                let other = if is_division { self.constant("1 2 3", "i32") } else { self.value(scope) };
                return Some(self.define(format!("arith.{name} {value}, {other} : i32")));
            }
            14 => {
                let operands = [self.condition(scope), value, self.value(scope)].join(", ");
                return Some(self.define(format!("arith.select {operands} : i32")));
            }
            15 => self.declare(scope),
            16 if self.functions > 0 => {
                let callee = self.dice.below(self.functions);
                let other = self.value(scope);
                return Some(self.define(format!("func.call @f{callee}({value}, {other}) : (i32, i32) -> i32")));
            }
            16 => {
                let slot = self.slot(scope).filter(|slot| slot.kind == Kind::Scalar && slot.guard.is_none())?;
                self.line(format!("func.call @bump({}) : (memref<i32>) -> ()", slot.name));
            }
            _ if scope.depth < DEEPEST => return Some(self.region_op(scope, &value)),
            _ => {}
        }
        None
    }

    fn region_op(&mut self, outer: &Scope, initial: &str) -> String {
        let scope = Scope { depth: outer.depth + 1, ..outer.clone() };
        let [variable, carried] = [self.name(), self.name()];
        let carrying = Scope { values: [&scope.values[..], std::slice::from_ref(&carried)].concat(), ..scope.clone() };
        let carries = format!("iter_args({carried} = {initial}) -> i32");
        let (head, regions, end) = match self.dice.below(8) {
            0 | 1 => (format!("scf.if {} -> i32", self.condition(outer)), vec![("", &scope), ("else", &scope)], "scf"),
            2 => {
                let [lower, upper, step] =
                    [self.constant("0 1", "index"), self.small_index(outer), self.constant("1 2", "index")];
                (format!("scf.for {variable} = {lower} to {upper} step {step} {carries}"), vec![("", &carrying)], "scf")
            }
            3 => (
                format!("affine.for {variable} = 0 to {} {carries}", self.dice.below(4)),
                vec![("", &carrying)],
                "affine",
            ),
            4 => {
                let head =
                    format!("affine.if affine_set<(d0) : (d0 - 1 >= 0)>({}) -> i32", self.constant("0 1", "index"));
                (head, vec![("", &scope), ("else", &scope)], "affine")
            }
            5 => {
                let head = format!("scf.index_switch {} -> i32", self.small_index(outer));
                (head, vec![("case 1", &scope), ("case 3", &scope), ("default", &scope)], "scf")
            }
            6 => return self.while_loop(&scope, initial),
            _ => {
                let result = self.define("scf.execute_region -> i32 {");
                self.graph(scope, Some("scf.yield"));
                self.line("}");
                return result;
            }
        };
        let result = self.define(head);
        for (keyword, scope) in regions {
            self.line(format!("{keyword} {{"));
            let yielded = self.body(scope.clone());
            self.line(format!("{end}.yield {yielded} : i32\n}}"));
        }
        result
    }

    fn body(&mut self, mut scope: Scope) -> String {
        self.statements(&mut scope);
        self.value(&scope)
    }

    fn while_loop(&mut self, scope: &Scope, initial: &str) -> String {
        let [count, zero, one] = [self.small(scope), self.constant("0", "i32"), self.constant("1", "i32")];
        let [left, carried] = [self.name(), self.name()];
        let carrying =
            Scope { values: [&scope.values[..], &[left.clone(), carried.clone()]].concat(), ..scope.clone() };
        let results = self.name();
        self.line(format!(
            "{results}:2 = scf.while ({left} = {count}, {carried} = {initial}) : (i32, i32) -> (i32, i32) {{"
        ));
        let forwarded = self.body(carrying.clone());
        let goes_on = self.define(format!("arith.cmpi sgt, {left}, {zero} : i32"));
        self.line(format!("scf.condition({goes_on}) {left}, {forwarded} : i32, i32\n}} do {{"));
        self.line(format!("^bb0({left}: i32, {carried}: i32):"));
        let yielded = self.body(carrying);
        let fewer = self.define(format!("arith.subi {left}, {one} : i32"));
        self.line(format!("scf.yield {fewer}, {yielded} : i32, i32\n}}"));
        results + "#1"
    }

    /// The blocks of a region. The last ends with `exit` and a value, or else returns nothing.
    fn graph(&mut self, mut shared: Scope, exit: Option<&str>) {
        let count = 1 + self.dice.below(if shared.depth == 0 && exit.is_none() { 8 } else { 4 });
        let arities: Vec<_> = (0..count).map(|_| self.dice.below(3)).collect();
        let fuel = self.allocate(&shared, Kind::Scalar);
        let supply = self.constant("2 0 5", "i32");
        self.store(&fuel, &supply);
        (0..=self.dice.below(3)).for_each(|_| self.declare(&mut shared));
        self.statements(&mut shared);
        let mut scope = shared.clone();
        for block in 1..count {
            self.branch(&scope, &fuel, &arities, block);
            scope = shared.clone();
            let arguments: Vec<_> = (0..arities[block]).map(|_| self.name()).collect();
            let declared = joined(arguments.iter().map(|argument| format!("{argument}: i32")), ", ");
            self.line(if arguments.is_empty() { format!("^b{block}:") } else { format!("^b{block}({declared}):") });
            scope.values.extend(arguments);
            self.statements(&mut scope);
        }
        for slot in shared.slots.iter().filter(|slot| slot.depth == shared.depth).take(self.dice.below(4)) {
            let last = self.load(slot);
            self.line(format!("vector.print {last} : i32"));
        }
        let value = self.value(&scope);
        self.line(exit.map_or(format!("vector.print {value} : i32\nreturn"), |exit| format!("{exit} {value} : i32")));
    }

    /// Ends the block before `next`.
    fn branch(&mut self, scope: &Scope, fuel: &Slot, arities: &[usize], next: usize) {
        let mut edge = |targets: std::ops::Range<usize>| {
            let target = targets.start + self.dice.below(targets.len());
            let passed = joined((0..arities[target]).map(|_| self.value(scope)), ", ");
            let types = joined((0..arities[target]).map(|_| "i32"), ", ");
            if passed.is_empty() { format!("^b{target}") } else { format!("^b{target}({passed} : {types})") }
        };
        let count = arities.len();
        let [near, far, any] = [next..count.min(next + 2), next..count, 1..(next + 1)].map(&mut edge);
        let branch = match self.dice.below(6) {
            0 => format!("cf.br {near}"),
            1 | 2 => format!("cf.cond_br {}, {near}, {far}", self.condition(scope)),
            3 => format!("cf.switch {} : i32, [default: {near}, 1: {far}, 2: {near}]", self.small(scope)),
            _ => {
                let [left, one] = [self.load(fuel), self.constant("1", "i32")];
                let fewer = self.define(format!("arith.subi {left}, {one} : i32"));
                self.store(fuel, &fewer);
                format!("cf.cond_br {}, {any}, {near}", self.define(format!("arith.cmpi sge, {left}, {one} : i32")))
            }
        };
        self.line(branch);
    }
}
