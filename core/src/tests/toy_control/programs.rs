//! Random Toy programs with nested branches and loops. Each is first a small tree, which is then both written as source
//! and evaluated here, apart from the compiler.

use crate::tests::dice::Dice;
use crate::tests::toy_programs::ToyProgram;

/// Each variable's name tells its shape: these are scalars, and the others 2x2 matrices. Some are also keywords.
const SCALARS: [&str; 4] = ["a", "b", "if", "for"];
const MATRICES: [&str; 3] = ["m", "n", "while"];
/// `x` has whichever shape the caller gives it. Each function may call those before it.
const FUNCTIONS: [&str; 2] = ["else", "in"];
const PRELUDE: &str = "struct Pair { var scalar; var matrix; }\ndef shown(x) { print(x); return x; }\n";

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Scalar,
    Matrix,
    /// That of the parameter `x`.
    Generic,
}

enum Expr {
    /// One element or four.
    Literal(Vec<f64>),
    Variable(String),
    Binary(Box<Expr>, char, Box<Expr>),
    Call(&'static str, Box<Expr>),
}

struct Condition(Expr, &'static str, Expr);

enum Statement {
    Declare(String, Expr),
    /// `var m<2, 2> = scalar`
    Fill(String, Expr),
    Assign(String, Expr),
    /// `pair = {scalar, matrix}`, with all elements alike.
    AssignPair(f64),
    Print(Expr),
    Return(Option<Expr>),
    If(Condition, Vec<Statement>, Vec<Statement>),
    While(Condition, Vec<Statement>),
    For(&'static str, usize, Vec<Statement>),
}

pub fn program(dice: &mut Dice) -> ToyProgram {
    let bodies: Vec<_> =
        (0..=FUNCTIONS.len()).map(|function| Author { dice, function, counters: 0 }.function()).collect();
    let mut source = PRELUDE.to_owned();
    for (function, body) in bodies.iter().enumerate() {
        let head = FUNCTIONS.get(function).map_or("main()".into(), |name| format!("{name}(x)"));
        source += &format!("def {head} {{\nPair pair = {{1, [[1, 1], [1, 1]]}};\n{}}}\n", written(body));
    }
    let mut evaluator = Evaluator { bodies: &bodies, variables: Vec::new(), output: String::new() };
    evaluator.call(FUNCTIONS.len(), vec![0.0]);
    ToyProgram { source, output: evaluator.output }
}

struct Author<'a> {
    dice: &'a mut Dice,
    /// The last is `main`.
    function: usize,
    counters: usize,
}

impl Author<'_> {
    fn is_main(&self) -> bool {
        self.function == FUNCTIONS.len()
    }

    fn function(&mut self) -> Vec<Statement> {
        let names =
            SCALARS.map(|name| (name, Shape::Scalar)).into_iter().chain(MATRICES.map(|name| (name, Shape::Matrix)));
        let mut body: Vec<_> =
            names.map(|(name, shape)| Statement::Declare(name.into(), self.literal(shape))).collect();
        for _ in 0..if self.is_main() { 4 } else { 2 } {
            self.statement(if self.is_main() { 3 } else { 2 }, &mut body);
        }
        if self.is_main() {
            body.extend(SCALARS.iter().chain(&MATRICES).map(|name| Statement::Print(variable(name))));
        } else {
            body.push(Statement::Return(Some(self.expr(Shape::Generic, 2))));
        }
        body
    }

    fn body(&mut self, depth: usize) -> Vec<Statement> {
        let mut body = Vec::new();
        match self.dice.below(8) {
            6 => body.push(Statement::Declare(self.dice.pick(&SCALARS).into(), self.expr(Shape::Scalar, 1))),
            7 => body.push(Statement::Fill(self.dice.pick(&MATRICES).into(), self.expr(Shape::Scalar, 1))),
            _ => {}
        }
        (0..self.dice.below(4)).for_each(|_| self.statement(depth, &mut body));
        body
    }

    fn statement(&mut self, depth: usize, body: &mut Vec<Statement>) {
        let shape = self.shape();
        let statement = match self.dice.below(if depth == 0 { 7 } else { 15 }) {
            0..3 => Statement::Assign(self.name(shape).into(), self.expr(shape, 2)),
            3 => Statement::Print(self.expr(shape, 1)),
            4 => Statement::AssignPair(self.number()),
            // A swap, or some other shuffle of values that compute nothing.
            5 | 6 => {
                let [first, second] = [self.name(shape), self.name(shape)];
                let old = self.fresh_name();
                body.push(Statement::Declare(old.clone(), variable(first)));
                body.push(Statement::Assign(first.into(), variable(second)));
                Statement::Assign(second.into(), variable(&old))
            }
            7 | 8 => Statement::If(self.condition(), self.body(depth - 1), self.body(depth - 1)),
            9 => {
                let mut then = self.body(depth - 1);
                then.push(Statement::Return((!self.is_main()).then(|| self.expr(Shape::Generic, 1))));
                Statement::If(self.condition(), then, Vec::new())
            }
            10..13 => Statement::For(self.dice.pick(&SCALARS), self.dice.pick(&[2, 3, 0, 1]), self.body(depth - 1)),
            // Nothing else assigns its counter, so it ends.
            _ => {
                let counter = self.fresh_name();
                body.push(Statement::Declare(counter.clone(), Expr::Literal(vec![self.dice.pick(&[2.0, 3.0, 0.0])])));
                let mut inner = self.body(depth - 1);
                inner.push(Statement::Assign(
                    counter.clone(),
                    binary(variable(&counter), '-', Expr::Literal(vec![1.0])),
                ));
                let tested =
                    if self.dice.below(3) == 2 { call("shown", variable(&counter)) } else { variable(&counter) };
                Statement::While(Condition(tested, self.dice.pick(&[">", "!="]), Expr::Literal(vec![0.0])), inner)
            }
        };
        body.push(statement);
    }

    fn fresh_name(&mut self) -> String {
        self.counters += 1;
        format!("t{}", self.counters)
    }

    fn shape(&mut self) -> Shape {
        [Shape::Scalar, Shape::Matrix, Shape::Generic][self.dice.below(if self.is_main() { 2 } else { 3 })]
    }

    fn name(&mut self, shape: Shape) -> &'static str {
        match shape {
            Shape::Scalar => self.dice.pick(&SCALARS),
            Shape::Matrix => self.dice.pick(&MATRICES),
            Shape::Generic => "x",
        }
    }

    fn condition(&mut self) -> Condition {
        Condition(
            self.expr(Shape::Scalar, 1),
            self.dice.pick(&["<", "<=", ">", ">=", "==", "!="]),
            self.expr(Shape::Scalar, 1),
        )
    }

    fn number(&mut self) -> f64 {
        self.dice.pick(&[1.0, 0.0, 2.0, 0.5, 3.0, -1.0])
    }

    fn literal(&mut self, shape: Shape) -> Expr {
        Expr::Literal((0..if shape == Shape::Scalar { 1 } else { 4 }).map(|_| self.number()).collect())
    }

    fn expr(&mut self, shape: Shape, depth: usize) -> Expr {
        match (self.dice.below(if depth == 0 { 5 } else { 13 }), shape) {
            (3, Shape::Scalar | Shape::Matrix) => self.literal(shape),
            (4, Shape::Scalar) => variable("pair.scalar"),
            (4, Shape::Matrix) => variable("pair.matrix"),
            (0..5, _) => variable(self.name(shape)),
            (5, _) if self.function > 0 => {
                call(self.dice.pick(&FUNCTIONS[..self.function]), self.expr(shape, depth - 1))
            }
            (6, _) => call(self.dice.pick(&["transpose", "shown"]), self.expr(shape, depth - 1)),
            (7, Shape::Scalar) => {
                let any = self.shape();
                call("sum", self.expr(any, depth - 1))
            }
            (7, Shape::Matrix) => binary(self.expr(shape, depth - 1), '@', self.expr(shape, depth - 1)),
            (choice, _) => {
                let other = if choice % 2 == 0 { shape } else { Shape::Scalar };
                // Division brings infinities and NaNs.
                binary(
                    self.expr(shape, depth - 1),
                    self.dice.pick(&['+', '-', '*', '+', '/']),
                    self.expr(other, depth - 1),
                )
            }
        }
    }
}

fn variable(name: &str) -> Expr {
    Expr::Variable(name.into())
}

fn binary(left: Expr, operator: char, right: Expr) -> Expr {
    Expr::Binary(left.into(), operator, right.into())
}

fn call(callee: &'static str, argument: Expr) -> Expr {
    Expr::Call(callee, argument.into())
}

impl std::fmt::Display for Expr {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Expr::Literal(elements) => match elements[..] {
                [a, b, c, d] => write!(f, "[[{a}, {b}], [{c}, {d}]]"),
                _ => write!(f, "{}", elements[0]),
            },
            Expr::Variable(name) => write!(f, "{name}"),
            Expr::Binary(left, operator, right) => write!(f, "({left} {operator} {right})"),
            Expr::Call(callee, argument) => write!(f, "{callee}({argument})"),
        }
    }
}

fn written(statements: &[Statement]) -> String {
    let write = |statement: &Statement| match statement {
        Statement::Declare(name, value) => format!("var {name} = {value};\n"),
        Statement::Fill(name, value) => format!("var {name}<2, 2> = {value};\n"),
        Statement::Assign(name, value) => format!("{name} = {value};\n"),
        Statement::AssignPair(x) => format!("pair = {{{x}, {}}};\n", Expr::Literal(vec![*x; 4])),
        Statement::Print(value) => format!("print({value});\n"),
        Statement::Return(None) => "return;\n".into(),
        Statement::Return(Some(value)) => format!("return {value};\n"),
        Statement::If(Condition(left, sign, right), then, otherwise) => {
            let otherwise = match otherwise[..] {
                [] => "\n".into(),
                [Statement::If(..)] => format!(" else {}", written(otherwise)),
                _ => format!(" else {{\n{}}}\n", written(otherwise)),
            };
            format!("if ({left} {sign} {right}) {{\n{}}}{otherwise}", written(then))
        }
        Statement::While(Condition(left, sign, right), body) => {
            format!("while ({left} {sign} {right}) {{\n{}}}\n", written(body))
        }
        Statement::For(name, count, body) => format!("for {name} in range({count}) {{\n{}}}\n", written(body)),
    };
    statements.iter().map(write).collect()
}

type Tensor = Vec<f64>;

struct Evaluator<'a> {
    bodies: &'a [Vec<Statement>],
    /// A name stands for the last variable that has it.
    variables: Vec<(&'a str, Tensor)>,
    output: String,
}

impl<'a> Evaluator<'a> {
    fn call(&mut self, function: usize, argument: Tensor) -> Tensor {
        let own = vec![("x", argument), ("pair.scalar", vec![1.0]), ("pair.matrix", vec![1.0; 4])];
        self.body(&self.bodies[function], own).err().unwrap_or_default()
    }

    /// A `return` is an `Err`.
    fn body(&mut self, statements: &'a [Statement], own: Vec<(&'a str, Tensor)>) -> Result<(), Tensor> {
        let outer = self.variables.len();
        self.variables.extend(own);
        let outcome = statements.iter().try_for_each(|statement| self.statement(statement));
        self.variables.truncate(outer);
        outcome
    }

    fn statement(&mut self, statement: &'a Statement) -> Result<(), Tensor> {
        match statement {
            Statement::Declare(name, value) | Statement::Fill(name, value) => {
                let copies = if matches!(statement, Statement::Fill(..)) { 4 } else { 1 };
                let value = self.expr(value).repeat(copies);
                self.variables.push((name, value));
            }
            Statement::Assign(name, value) => *self.variable(name) = self.expr(value),
            Statement::AssignPair(x) => {
                ["pair.scalar", "pair.matrix"].into_iter().for_each(|name| self.variable(name).fill(*x))
            }
            Statement::Print(value) => {
                let value = self.expr(value);
                self.print(&value);
            }
            Statement::Return(value) => return Err(value.as_ref().map(|value| self.expr(value)).unwrap_or_default()),
            Statement::If(condition, then, otherwise) => {
                let taken = if self.holds(condition) { then } else { otherwise };
                self.body(taken, Vec::new())?;
            }
            Statement::While(condition, body) => {
                while self.holds(condition) {
                    self.body(body, Vec::new())?;
                }
            }
            Statement::For(name, count, body) => {
                (0..*count).try_for_each(|i| self.body(body, vec![(name, vec![i as f64])]))?
            }
        }
        Ok(())
    }

    fn variable(&mut self, name: &str) -> &mut Tensor {
        &mut self.variables.iter_mut().rfind(|(other, _)| *other == name).unwrap().1
    }

    fn holds(&mut self, Condition(left, sign, right): &Condition) -> bool {
        let [left, right] = [left, right].map(|side| self.expr(side)[0]);
        match *sign {
            "<" => left < right,
            "<=" => left <= right,
            ">" => left > right,
            ">=" => left >= right,
            "==" => left == right,
            _ => left != right,
        }
    }

    fn expr(&mut self, expr: &Expr) -> Tensor {
        match expr {
            Expr::Literal(elements) => elements.clone(),
            Expr::Variable(name) => self.variable(name).clone(),
            Expr::Binary(left, operator, right) => {
                let [left, right] = [left, right].map(|side| self.expr(side));
                let element = |k: usize| match (operator, left[k], right[k % right.len()]) {
                    ('+', a, b) => a + b,
                    ('-', a, b) => a - b,
                    ('*', a, b) => a * b,
                    ('/', a, b) => a / b,
                    _ => 0.0 + left[k / 2 * 2] * right[k % 2] + left[k / 2 * 2 + 1] * right[2 + k % 2],
                };
                (0..left.len()).map(element).collect()
            }
            Expr::Call(callee, argument) => {
                let argument = self.expr(argument);
                match (*callee, &argument[..]) {
                    ("sum", _) => vec![argument.iter().fold(0.0, |sum, element| sum + element)],
                    ("transpose", &[a, b, c, d]) => vec![a, c, b, d],
                    ("transpose", _) => argument,
                    ("shown", _) => {
                        self.print(&argument);
                        argument
                    }
                    _ => self.call(FUNCTIONS.iter().position(|name| name == callee).unwrap(), argument),
                }
            }
        }
    }

    fn print(&mut self, tensor: &[f64]) {
        for (k, element) in tensor.iter().enumerate() {
            self.output += &format!("{element:.6} {}", if k % 2 == 1 { "\n" } else { "" }).to_lowercase();
        }
    }
}
