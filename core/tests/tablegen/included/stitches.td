include "knit.td"

def Knit_Yarn : TypeDef<Knit_Dialect, "Yarn"> {
  let mnemonic = "yarn";
  let parameters = (ins "unsigned":$ply, AnyFloat:$fibre);
  let assemblyFormat = "`<` $ply `of` $fibre `>`";
}
def Knit_Needle : TypeDef<Knit_Dialect, "Needle"> { let mnemonic = "needle"; }
def SpinOp : Knit_Op<"spin", (ins), "attr-dict `:` type($y)", [], (outs Knit_Yarn:$y)>;
def NeedleOp : Knit_Op<"needle", (ins), "attr-dict", [], (outs Knit_Needle)>;
def RowOp : Knit_Op<"row", (ins Variadic<AnyType>:$all, Optional<I32>:$last, UnitAttr:$tight),
    "(`tight` $tight^)? `(` $all `)` (`then` $last^):(`alone`)? attr-dict `:` functional-type($all, results)",
    [AttrSizedOperandSegments]>;
def PurlOp : Knit_Op<"purl", (ins I32:$x, DefaultValuedAttr<I64Attr, "2">:$times, F32Attr:$gauge,
    DenseI64ArrayAttr:$gaps, DefaultValuedStrAttr<StrAttr, "red">:$colour),
    "$x (`times` $times^)? `gauge` `=` $gauge `gaps` $gaps attr-dict-with-keyword">;
def PickOp : Knit_Op<"pick", (ins I1:$which, AnyType:$a, AnyType:$b), "operands attr-dict `->` type($r)",
    [AllTypesMatch<["a", "b", "r"]>], (outs AnyType:$r)>;
def BareOp : Op<Knit_Dialect, "bare"> {
  let arguments = (ins ConfinedAttr<I32Attr, [IntPositive]>:$n);
  let results = (outs I32);
}
