//! Functions of floats that a library computes.

/// Back ends call it by its name, which is C's. It computes on `f64`, and a narrower result is rounded afterwards.
#[derive(Clone, Copy)]
pub(crate) struct MathFunction {
    pub name: &'static str,
    pub compute: Compute,
}

/// What a math function does.
#[derive(Clone, Copy)]
pub enum Compute {
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
}

impl MathFunction {
    pub fn arity(self) -> usize {
        if let Compute::Unary(_) = self.compute { 1 } else { 2 }
    }
}

impl PartialEq for MathFunction {
    fn eq(&self, other: &MathFunction) -> bool {
        self.name == other.name
    }
}

/// As compiled code has it: by squaring, with each product rounded to an `f64` or else to an `f32`.
pub(crate) fn repeated_product(base: f64, exponent: i32, is_double: bool) -> f64 {
    let rounded = |number: f64| if is_double { number } else { f64::from(number as f32) };
    let mut product = 1.0;
    let mut square = base;
    for bit in 0..u32::BITS - exponent.unsigned_abs().leading_zeros() {
        if exponent.unsigned_abs() >> bit & 1 == 1 {
            product = rounded(product * square);
        }
        square = rounded(square * square);
    }
    if exponent < 0 { rounded(1.0 / product) } else { product }
}
