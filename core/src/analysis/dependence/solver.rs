//! Integer linear constraints, and the values that they leave for a sum of their unknowns.
//!
//! Equations are solved exactly, by Euclid's algorithm on their factors. The unknowns that remain are removed from the
//! inequalities one by one (Fourier–Motzkin), rounding to whole numbers on the way. So "no solution" is always true,
//! while a range may be wider than the truth.

use crate::sort::SharedSort;

/// Past this many inequalities the solver gives up, and answers that anything is possible.
const MOST_ROWS: usize = 400;

/// `factors[0] * x0 + factors[1] * x1 + … + constant`. Missing factors are 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Row {
    pub factors: Vec<i64>,
    pub constant: i64,
}

#[derive(Clone, Default)]
pub(super) struct System {
    unknowns: usize,
    pub zero: Vec<Row>,
    pub not_negative: Vec<Row>,
}

/// The values from one number to another, both included. `None` is no bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Range {
    pub least: Option<i64>,
    pub most: Option<i64>,
}

enum Stop {
    NoSolution,
    GaveUp,
}

impl Row {
    fn factor(&self, unknown: usize) -> i64 {
        self.factors.get(unknown).copied().unwrap_or(0)
    }

    /// `self + other * factor`, or `None` on overflow.
    pub fn plus(&self, other: &Row, factor: i64) -> Option<Row> {
        let add = |a: i64, b: i64| a.checked_add(b.checked_mul(factor)?).filter(|&sum| sum != i64::MIN);
        let factors = (0..self.factors.len().max(other.factors.len())).map(|at| add(self.factor(at), other.factor(at)));
        Some(Row { factors: factors.collect::<Option<_>>()?, constant: add(self.constant, other.constant)? })
    }

    pub fn shifted(&self, by: i64) -> Option<Row> {
        Some(Row { factors: self.factors.clone(), constant: self.constant.checked_add(by)? })
    }

    pub fn negated(&self) -> Option<Row> {
        Row::default().plus(self, -1)
    }

    /// The greatest common divisor of its factors, which is 0 if they all are.
    fn divisor(&self) -> i64 {
        self.factors.iter().fold(0, |a, &b| {
            let mut a = a;
            let mut b = b.abs();
            while b != 0 {
                (a, b) = (b, a % b);
            }
            a
        })
    }

    fn divide(&mut self, divisor: i64) {
        self.factors.iter_mut().for_each(|factor| *factor /= divisor);
        self.constant = self.constant.div_euclid(divisor);
    }
}

impl System {
    pub fn new_unknown(&mut self) -> Row {
        self.unknowns += 1;
        Row { factors: (1..=self.unknowns).map(|at| i64::from(at == self.unknowns)).collect(), constant: 0 }
    }

    pub fn may_have_solution(&self) -> bool {
        self.range_of(&Row::default()).is_some()
    }

    /// `None` if there is no solution.
    pub fn range_of(&self, goal: &Row) -> Option<Range> {
        match self.clone().solve(goal.clone()) {
            Ok(range) => Some(range),
            Err(Stop::GaveUp) => Some(Range::default()),
            Err(Stop::NoSolution) => None,
        }
    }

    fn solve(mut self, mut goal: Row) -> Result<Range, Stop> {
        while let Some(equation) = self.zero.pop() {
            self.use_equation(equation, &mut goal)?;
        }
        // One more unknown is pinned to the goal, and is the only one that stays.
        let gap = self.new_unknown().plus(&goal, -1).ok_or(Stop::GaveUp)?;
        self.not_negative.extend([gap.negated().ok_or(Stop::GaveUp)?, gap]);
        let kept = self.unknowns - 1;
        self.tidy()?;
        while let Some(unknown) = self.cheapest_unknown(kept) {
            self.eliminate(unknown)?;
            self.tidy()?;
        }
        let bound = |sign| self.not_negative.iter().find(|row| row.factor(kept) == sign).map(|row| row.constant);
        let range = Range { least: bound(1).and_then(i64::checked_neg), most: bound(-1) };
        match range.least.zip(range.most) {
            Some((least, most)) if least > most => Err(Stop::NoSolution),
            _ => Ok(range),
        }
    }

    /// Renames unknowns until one has the factor 1 or -1, and then solves for that.
    fn use_equation(&mut self, mut equation: Row, goal: &mut Row) -> Result<(), Stop> {
        match equation.divisor() {
            0 if equation.constant == 0 => return Ok(()),
            divisor if equation.constant.checked_rem(divisor) == Some(0) => equation.divide(divisor),
            _ => return Err(Stop::NoSolution),
        }
        loop {
            let factors = equation.factors.iter().copied().enumerate().filter(|&(_, factor)| factor != 0);
            let (pivot, smallest) = factors.min_by_key(|(_, factor)| factor.abs()).ok_or(Stop::GaveUp)?;
            let mut taken = equation.clone();
            let is_last = smallest.abs() == 1;
            taken.divide(smallest);
            if !is_last {
                taken.factors[pivot] = 0;
            }
            for row in self.zero.iter_mut().chain(&mut self.not_negative).chain([&mut *goal, &mut equation]) {
                if row.factor(pivot) != 0 {
                    *row = row.plus(&taken, -row.factor(pivot)).ok_or(Stop::GaveUp)?;
                }
            }
            if is_last {
                return Ok(());
            }
        }
    }

    /// Rounds each inequality, and keeps the tightest of those that differ only in their constants.
    fn tidy(&mut self) -> Result<(), Stop> {
        for row in &mut self.not_negative {
            row.factors.resize(self.unknowns, 0);
            match row.divisor() {
                0 if row.constant < 0 => return Err(Stop::NoSolution),
                0 | 1 => {}
                divisor => row.divide(divisor),
            }
        }
        self.not_negative.retain(|row| row.factors.iter().any(|&factor| factor != 0));
        self.not_negative.shared_sort();
        self.not_negative.dedup_by(|looser, tighter| looser.factors == tighter.factors);
        if self.not_negative.len() > MOST_ROWS { Err(Stop::GaveUp) } else { Ok(()) }
    }

    /// Of those below `kept`. Removing one with no factor but 1 and -1 loses nothing, so such go first.
    fn cheapest_unknown(&self, kept: usize) -> Option<usize> {
        let cost = |unknown: usize| {
            let factors = || self.not_negative.iter().map(move |row| row.factors[unknown]);
            let [lower, upper] = [1, -1].map(|sign| factors().filter(|factor| factor.signum() == sign).count());
            let is_lossy = factors().any(|factor| factor > 1) && factors().any(|factor| factor < -1);
            (lower + upper > 0).then_some((is_lossy, lower * upper, unknown))
        };
        (0..kept).filter_map(cost).min().map(|(.., unknown)| unknown)
    }

    /// Each lower bound on the unknown must lie below each upper bound.
    fn eliminate(&mut self, unknown: usize) -> Result<(), Stop> {
        let bounds: Vec<_> = self.not_negative.extract_if(.., |row| row.factors[unknown] != 0).collect();
        for lower in bounds.iter().filter(|row| row.factors[unknown] > 0) {
            for upper in bounds.iter().filter(|row| row.factors[unknown] < 0) {
                let scaled = Row::default().plus(lower, -upper.factors[unknown]);
                let combined = scaled.and_then(|scaled| scaled.plus(upper, lower.factors[unknown]));
                self.not_negative.push(combined.ok_or(Stop::GaveUp)?);
            }
        }
        Ok(())
    }
}

impl Range {
    pub fn exact(self) -> Option<i64> {
        self.least.filter(|_| self.least == self.most)
    }

    /// As compiler books write it: `<` if the sink's iteration is the later one, and `*` if it may be either.
    pub fn direction(self) -> &'static str {
        match (self.least, self.most) {
            (Some(0), Some(0)) => "=",
            (Some(1..), _) => "<",
            (_, Some(..0)) => ">",
            (Some(0), _) => "<=",
            (_, Some(0)) => ">=",
            _ => "*",
        }
    }
}

impl std::fmt::Display for Range {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match (self.least, self.most) {
            (Some(least), Some(most)) if least == most => write!(f, "{least}"),
            (Some(least), Some(most)) => write!(f, "{least} to {most}"),
            (Some(least), None) => write!(f, "{least} or more"),
            (None, Some(most)) => write!(f, "{most} or less"),
            (None, None) => write!(f, "any"),
        }
    }
}
