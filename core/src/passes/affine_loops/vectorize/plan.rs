//! Checks that every op of a loop has a form for lanes, before anything is changed. Dependences are not its concern.

use crate::analysis::index::{Atom, Index};
use crate::analysis::nests;
use crate::dialects::affine;
use crate::ir::{Ir, Op, Traits, Value};
use crate::passes::lane_values::{Spread, Spreads, UNIFORM, check_element, spread, spread_of};
use rustc_hash::FxHashMap;

pub(super) struct Plan {
    pub op: Op,
    pub lanes: i64,
    /// Whether the last vector may have lanes with no iteration to run.
    pub has_tail: bool,
    pub spreads: Spreads,
    /// For each load and store that becomes a transfer, the dimension of its buffer that the lanes run along.
    pub along: FxHashMap<Op, usize>,
    pub runs_along_rows: bool,
}

impl Plan {
    pub fn new(ir: &Ir, op: Op, lanes: i64) -> Result<Plan, String> {
        if !ir.results(op).is_empty() {
            return Err("it hands values from one iteration to the next, and lanes run side by side".into());
        }
        if let step @ 2.. = affine::step(ir, op) {
            return Err(format!("its step is {step}, and a transfer moves neighbouring elements"));
        }
        let has_tail = lanes > 1 && nests::trip_count(ir, op).is_none_or(|trip_count| trip_count % lanes != 0);
        let spreads = Spreads::from_iter([(affine::induction_variable(ir, op), Spread::Stepping(1))]);
        let mut plan = Plan { op, lanes, has_tail, spreads, along: FxHashMap::default(), runs_along_rows: true };
        for inner in ir.walk(op).into_iter().skip(1).filter(|&inner| !ir.has(inner, Traits::TERMINATOR)) {
            let line = || ir.source.line(ir.span(inner).start);
            let spread =
                plan.add(ir, inner).map_err(|why| format!("the `{}` on line {} {why}", ir.op_name(inner), line()))?;
            let iv = ir.is(inner, &affine::FOR).then(|| affine::induction_variable(ir, inner));
            plan.spreads.extend(ir.owned_values(inner).filter(|&it| Some(it) != iv).map(|value| (value, spread)));
        }
        if plan.along.is_empty() {
            return Err("no load or store in it moves on with its induction variable".into());
        }
        Ok(plan)
    }

    /// Returns the spread of the op's results.
    fn add(&mut self, ir: &Ir, op: Op) -> Result<Spread, String> {
        if ir.is(op, &affine::FOR) {
            if [0, 1].iter().flat_map(|&slot| ir.segment(op, slot)).any(|&bound| self.varies(bound)) {
                return Err("would take other iterations in each lane".into());
            }
            let carries_scalars = ir.types(&ir.results(op)).into_iter().all(|ty| ir.is_scalar(ty));
            return if carries_scalars {
                Ok(Spread::Varying)
            } else {
                Err("carries something other than numbers".into())
            };
        }
        let Some((buffer, at)) = ir.element_access(op) else { return Ok(spread_of(ir, op, &self.spreads)?) };
        if at.operands.iter().any(|&operand| spread(&self.spreads, operand) == Spread::Varying) {
            return Err("has a subscript that is not affine in the induction variable, and no transfer gathers".into());
        }
        let moves = at.operands.iter().any(|&operand| self.varies(operand));
        let Some(dim) = (if moves { self.running_dim(ir, &Index::of_map(ir, &at))? } else { None }) else {
            return if ir.results(op).is_empty() {
                Err("would have all lanes write one element".into())
            } else {
                Ok(UNIFORM)
            };
        };
        check_element(ir, ir.element(ir.ty(buffer))).map_err(|why| format!("has a buffer, but {why}"))?;
        self.along.insert(op, dim);
        self.runs_along_rows &= dim + 1 == at.map.results.len();
        Ok(Spread::Varying)
    }

    fn varies(&self, value: Value) -> bool {
        spread(&self.spreads, value) != UNIFORM
    }

    /// The dimension in which successive iterations see successive elements. `None` if they all see the same one.
    fn running_dim(&self, ir: &Ir, subscripts: &[Option<Index>]) -> Result<Option<usize>, String> {
        let iv = Atom::Value(affine::induction_variable(ir, self.op));
        let mut running = None;
        for (dim, subscript) in subscripts.iter().enumerate() {
            let subscript = subscript.as_ref().ok_or("has a subscript that is not affine")?;
            for (atom, factor) in subscript.terms.iter().filter(|(atom, _)| atom.mentions(&|value| self.varies(value)))
            {
                match *factor {
                    _ if *atom != iv => {
                        return Err("divides the induction variable, so its elements are not in a row".into());
                    }
                    1 if running.replace(dim).is_none() => {}
                    1 => return Err("runs diagonally through its buffer, which no transfer can".into()),
                    _ => {
                        return Err(format!(
                            "moves {factor} elements an iteration, and a transfer moves neighbouring ones"
                        ));
                    }
                }
            }
        }
        Ok(running)
    }
}
