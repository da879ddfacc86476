include "mlir/IR/OpBase.td"

// Raises a pattern's benefit, which is otherwise the number of ops that it matches. The highest is tried first.
def addBenefit;
// Replaces the op by a value that is there already: `(replaceWithValue $x)`.
def replaceWithValue;
// Matches two operands in either order: `(either $x, (SomeOp $y))`.
def either;
// As the last argument of a new op, gives its result's type: `(returnType $x)`.
def returnType;

// A rewrite with several results to build. The last ones replace the op that it matches.
class Pattern<dag source, list<dag> results, list<dag> preds = [], list<dag> supplemental_results = [],
              dag benefitAdded = (addBenefit 0)> {
  dag sourcePattern = source;
  list<dag> resultPatterns = results;
  list<dag> constraints = preds;
  list<dag> supplementalPatterns = supplemental_results;
  dag benefitDelta = benefitAdded;
}
// A rewrite: what to match, what to put in its place, and a list of constraints that must hold.
class Pat<dag pattern, dag result, list<dag> preds = [], list<dag> supplemental_results = [],
          dag benefitAdded = (addBenefit 0)> : Pattern<pattern, [result], preds, supplemental_results, benefitAdded>;

// Computes an attribute, a type or a value in C++. Its arguments are `$0`, `$1` and so on.
class NativeCodeCall<string call> { string expression = call; }
// Matches a constant of any dialect, and binds its attribute: `(ConstantLikeMatcher APIntAttr:$c)`.
def ConstantLikeMatcher;
// Nothing uses this value: `(HasNoUseOf:$x)`.
def HasNoUseOf : Constraint<CPred<"$_self.use_empty()">, "is unused">;
