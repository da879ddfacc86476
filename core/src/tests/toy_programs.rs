//! Random Toy programs, with what they must print worked out apart from the compiler.

use proptest::prelude::*;

#[derive(Debug)]
pub struct ToyProgram {
    pub source: String,
    pub output: String,
}

const PRELUDE: &str = "struct Pair { var left; var right; }
def flip(x) { return transpose(x); }
def blend(x, y) { var both = x + y; return both * flip(flip(x)) * 1; }
def second(Pair p) { return p.right; }
def show(x) { print(x); }
";

#[derive(Clone)]
struct Matrix {
    rows: usize,
    columns: usize,
    cells: Vec<f64>,
}

impl Matrix {
    fn new(rows: usize, columns: usize, cell: impl Fn(usize, usize) -> f64) -> Matrix {
        Matrix { rows, columns, cells: (0..rows * columns).map(|at| cell(at / columns, at % columns)).collect() }
    }

    fn at(&self, row: usize, column: usize) -> f64 {
        self.cells[row * self.columns + column]
    }

    fn zip(&self, other: &Matrix, combine: fn(f64, f64) -> f64) -> Matrix {
        Matrix::new(self.rows, self.columns, |i, j| combine(self.at(i, j), other.at(i, j)))
    }

    fn format(&self, cell: impl Fn(f64) -> String, between: &str, row: impl Fn(String) -> String) -> Vec<String> {
        self.cells
            .chunks(self.columns)
            .map(|cells| row(cells.iter().map(|&x| cell(x)).collect::<Vec<_>>().join(between)))
            .collect()
    }

    fn literal(&self) -> String {
        format!("[{}]", self.format(|x| x.to_string(), ", ", |row| format!("[{row}]")).join(", "))
    }

    fn printed(&self) -> String {
        self.format(|x| format!("{x:.6} ").to_lowercase(), "", |row| row + "\n").concat()
    }
}

/// Each statement is a choice of its kind, and two numbers that pick its operands or sizes.
pub fn toy_program() -> impl Strategy<Value = ToyProgram> {
    prop::collection::vec((0..15_usize, 0..60_usize, 0..60_usize), 1..14).prop_map(|statements| {
        let mut variables = vec![Matrix::new(2, 3, |i, j| (i * 3 + j) as f64)];
        let (mut body, mut output) = ("  var v0<2, 3> = [0, 1, 2, 3, 4, 5];\n".to_owned(), String::new());
        for (kind, first, second) in statements {
            let (shape, expression, value) = statement(&variables, kind, first, second);
            body += &format!("  var v{}{shape} = {expression};\n", variables.len());
            if (first + second) % 3 == 0 {
                body += &format!("  {}(v{});\n", if first % 2 == 0 { "print" } else { "show" }, variables.len());
                output += &value.printed();
            }
            variables.push(value);
        }
        let last = variables.len() - 1;
        let source = format!("{PRELUDE}def main() {{\n{body}  print(v{last});\n}}\n");
        ToyProgram { source, output: output + &variables[last].printed() }
    })
}

fn statement(variables: &[Matrix], kind: usize, first: usize, second: usize) -> (String, String, Matrix) {
    let i = first % variables.len();
    let a = &variables[i];
    let alike: Vec<_> =
        (0..variables.len()).filter(|&j| (variables[j].rows, variables[j].columns) == (a.rows, a.columns)).collect();
    let j = alike[second % alike.len()];
    let b = &variables[j];
    let flipped = Matrix::new(a.columns, a.rows, |row, column| a.at(column, row));
    let fresh = Matrix::new(1 + first % 3, 1 + second % 4, |row, column| ((row + column * first) % 4) as f64 - 0.5);
    let (expression, value) = match kind {
        0 => (format!("v{i} + v{j}"), a.zip(b, |x, y| x + y)),
        1 => (format!("v{i} * v{j}"), a.zip(b, |x, y| x * y)),
        2 => (format!("-v{i} - v{j} / 4"), a.zip(b, |x, y| -x - y / 4.0)),
        3 => (format!("transpose(v{i})"), flipped),
        4 => (format!("flip(v{i})"), flipped),
        5 => (format!("transpose(flip(v{i}))"), a.clone()),
        6 => (format!("blend(v{i}, v{j})"), a.zip(b, |x, y| (x + y) * x)),
        7 => (fresh.literal(), fresh),
        8 => (format!("second({{1, {}}})", fresh.literal()), fresh),
        9 => (
            format!("range({}, {})", fresh.rows, fresh.columns),
            Matrix::new(fresh.rows, fresh.columns, |row, column| (row * fresh.columns + column) as f64),
        ),
        10 => {
            let product = |row, column| (0..a.columns).fold(0.0, |sum, k| sum + a.at(row, k) * b.at(column, k));
            (format!("v{i} @ transpose(v{j})"), Matrix::new(a.rows, a.rows, product))
        }
        11 => {
            let total = b.cells.iter().fold(0.0, |sum, cell| sum + cell);
            (format!("v{i} + sum(v{j})"), Matrix::new(a.rows, a.columns, |row, column| a.at(row, column) + total))
        }
        12 => return ("<2, 2>".into(), second.to_string(), Matrix::new(2, 2, |_, _| second as f64)),
        13 => return (format!("<{}, {}>", a.rows, a.columns), format!("v{i}"), a.clone()),
        _ => {
            return (
                format!("<{}, {}>", a.columns, a.rows),
                format!("v{i}"),
                Matrix { cells: a.cells.clone(), ..flipped },
            );
        }
    };
    (String::new(), expression, value)
}
