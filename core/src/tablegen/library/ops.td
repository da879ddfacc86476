// A family of ops and types. Its `name` comes before each of theirs.
class Dialect {
  string name = ?;
  string summary = "";
  string description = "";
  string cppNamespace = "";
  list<string> dependentDialects = [];
  string extraClassDeclaration = "";
  bit hasCanonicalizer = 0;
  bit hasConstantMaterializer = 0;
  bit hasNonDefaultDestructor = 0;
  bit hasOperationAttrVerify = 0;
  bit isExtensible = 0;
  bit useDefaultAttributePrinterParser = 0;
  bit useDefaultTypePrinterParser = 0;
  bit usePropertiesForAttributes = 1;
}

// Starts the list of an op's operands and attributes, or of a type's parameters.
def ins;
// Starts the list of an op's results.
def outs;
// An operand or an attribute with a few words on it.
class Arg<Constraint what, string words = ""> {
  Constraint constraint = what;
  string summary = words;
}
// A result with a few words on it.
class Res<Constraint what, string words = ""> : Arg<what, words>;

// Something that holds of every op of a kind.
class Trait;
// Several traits as one.
class TraitList<list<Trait> all> : Trait { list<Trait> traits = all; }
// A trait that is written in C++. Toyground cannot follow it.
class NativeOpTrait<string name> : Trait;
// An interface that is implemented in C++.
class _Interface : Trait;
// Declares an interface's methods, for C++ to implement. Toyground has no need of it.
class DeclareOpInterfaceMethods<_Interface which, list<string> methods = []> : _Interface;
// Its operands may be swapped. `cse` knows that, and folding moves a constant to the right.
def Commutative : Trait;
// It works on each element by itself. A `meaning` on numbers then serves for vectors and tensors too.
def Elementwise : Trait;
def _Mappable : _Interface;
// `Elementwise`, and the traits that let MLIR apply it to vectors and tensors.
def ElementwiseMappable : TraitList<[Elementwise, _Mappable]>;
// All its operands have one type.
def SameTypeOperands : Trait;
// Its operands and results have one shape.
def SameOperandsAndResultShape : Trait;
// Its operands and results have one element type.
def SameOperandsAndResultElementType : Trait;
// These operands, results and attributes have one type: `AllTypesMatch<["lhs", "result"]>`.
class AllTypesMatch<list<string> all> : Trait { list<string> values = all; }
// Its result has the type of its first attribute.
def FirstAttrDerivedResultType : Trait;
// It is a constant. MLIR then needs a `fold` in C++, so Toyground goes without.
def ConstantLike : Trait;
// Lets an op have more than one `Variadic` or `Optional` operand.
def AttrSizedOperandSegments : Trait;

// A further way for C++ to make the op. Toyground has no need of it.
class OpBuilder<dag parameters, string body = "">;
// A parameter of an `OpBuilder`, with a default.
class CArg<string type, string value = "">;

// An op: its dialect, its name there, and its traits.
class Op<Dialect dialect, string mnemonic, list<Trait> props = []> {
  Dialect opDialect = dialect;
  string opName = mnemonic;
  list<Trait> traits = props;
  string summary = "";
  string description = "";
  dag arguments = (ins);
  dag results = (outs);
  dag regions = ?;
  dag successors = ?;
  string assemblyFormat = ?;
  string cppNamespace = "";
  list<OpBuilder> builders = [];
  string extraClassDeclaration = "";
  string extraClassDefinition = "";
  bit skipDefaultBuilders = 0;
  bit hasCanonicalizer = 0;
  bit hasCanonicalizeMethod = 0;
  bit hasCustomAssemblyFormat = 0;
  bit hasFolder = 0;
  bit hasVerifier = 0;
}
// Gives an op its arguments, in place of `let arguments`.
class Arguments<dag all> { dag arguments = all; }
// Gives an op its results, in place of `let results`.
class Results<dag all> { dag results = all; }

// A further way for C++ to make the type. Toyground has no need of it.
class TypeBuilder<dag parameters, string body = "">;
// As `TypeBuilder`.
class TypeBuilderWithInferredContext<dag parameters, string body = ""> : TypeBuilder<parameters, body>;
// A parameter of a type: its type in C++, and a few words on it.
class TypeParameter<string type, string words> {
  string cppType = type;
  string summary = words;
}
// A type of your own. It needs a `mnemonic`, and may have `parameters`: integers and types.
class TypeDef<Dialect owner, string name, list<Trait> props = []> : Type<TruePred> {
  Dialect dialect = owner;
  string cppClassName = name # "Type";
  string mnemonic = ?;
  dag parameters = (ins);
  string assemblyFormat = "";
  list<TypeBuilder> builders = [];
  string extraClassDeclaration = "";
  string extraClassDefinition = "";
  bit skipDefaultBuilders = 0;
  bit genVerifyDecl = 0;
  bit hasCustomAssemblyFormat = 0;
}
