//! Reads an op's `assemblyFormat`, and checks that it says all that there is to know of the op.

use super::layout::{Spacing, Tokens};
use super::signature::{Place, Signature};
use crate::diagnostic::Diagnostic;
use crate::ir::signature::Arity;
use crate::source::Span;
use crate::tablegen::record::Text;
use crate::tablegen::{Checked, outside};

/// Groups inside one another.
const MOST_DEPTH: usize = 8;

pub(super) enum Element {
    /// Tokens and spaces.
    Text(String),
    /// These slots, with commas between them.
    Operands(Vec<usize>),
    Attr(usize),
    Types {
        places: Vec<Place>,
        is_qualified: bool,
    },
    Functional(Vec<Place>, Vec<Place>),
    Dictionary {
        has_keyword: bool,
    },
    /// `then` is written if the anchor is there.
    Group {
        anchor: Place,
        then: Vec<Element>,
        otherwise: Vec<Element>,
    },
    /// A unit attribute whose group stands for it.
    Implied(usize),
}

pub(super) fn read(text: Text, signature: &Signature) -> Checked<Vec<Element>> {
    let (written, typed) = Default::default();
    let tokens = Tokens::new(text);
    let mut reader =
        Reader { tokens, signature, spacing: Spacing::START, written, typed, has_dictionary: false, depth: 0 };
    let (elements, _) = reader.sequence("")?;
    reader.check_whole().map_err(|why| Diagnostic::error(text.span, why))?;
    Ok(elements)
}

struct Reader<'r> {
    tokens: Tokens<'r>,
    signature: &'r Signature,
    spacing: Spacing,
    /// The operands and attributes so far, and the places whose types have been written.
    written: Vec<Place>,
    typed: Vec<Place>,
    has_dictionary: bool,
    depth: usize,
}

impl Reader<'_> {
    /// With the anchor, if it has one.
    fn sequence(&mut self, end: &str) -> Checked<(Vec<Element>, Option<Place>)> {
        let mut elements = Vec::new();
        let mut anchor = None;
        while self.tokens.peek() != end {
            let span = self.tokens.here();
            let is_first = elements.is_empty();
            let spacing = self.spacing;
            let before = elements.len();
            self.element(&mut elements)?;
            if !self.tokens.eat("^") {
                continue;
            }
            let place =
                self.anchor(elements.last(), span).and_then(|place| match self.depth > 0 && anchor.is_none() {
                    true => Ok(place),
                    false => Err(Diagnostic::error(span, "a `^` marks one anchor in an optional group: `(… $x^ …)?`")),
                })?;
            if let Place::Attr(index) = place
                && self.signature.attrs[index].storage == "UnitAttr"
                && !is_first
            {
                elements.splice(before.., [Element::Implied(index)]);
                self.spacing = spacing;
            }
            anchor = Some(place);
        }
        Ok((elements, anchor))
    }

    fn anchor(&self, element: Option<&Element>, span: Span) -> Checked<Place> {
        let place = match element {
            Some(Element::Attr(index)) => Some(Place::Attr(*index)),
            Some(Element::Operands(slots)) => slots.first().copied().map(Place::Operand),
            Some(Element::Types { places, .. }) => places.first().copied(),
            _ => None,
        };
        let advice = "an anchor must be something that may be left out: `Optional`, `Variadic`, or an attribute that is optional or has a default";
        place.filter(|&place| self.may_be_absent(place)).ok_or_else(|| Diagnostic::error(span, advice))
    }

    fn may_be_absent(&self, place: Place) -> bool {
        match place {
            Place::Attr(index) => self.signature.attrs[index].may_be_left_out(),
            _ => self.signature.value_spec(place).is_some_and(|spec| spec.arity != Arity::One),
        }
    }

    fn element(&mut self, elements: &mut Vec<Element>) -> Checked<()> {
        let span = self.tokens.here();
        let element = match self.tokens.peek() {
            literal if literal.starts_with('`') => {
                if let (Some(Element::Attr(index)), "`:`") = (elements.last(), literal)
                    && self.signature.attrs[*index].may_have_type()
                {
                    return Err(self.tokens.error("this `:` could be taken for the start of the attribute's own type"));
                }
                Element::Text(self.spacing.literal(self.tokens.literal()?))
            }
            "(" => self.group()?,
            directive @ ("attr-dict" | "attr-dict-with-keyword") => {
                if std::mem::replace(&mut self.has_dictionary, true) || self.depth > 0 {
                    return Err(self.tokens.error("a format has one `attr-dict`, outside its groups"));
                }
                self.tokens.advance();
                self.spacing.dictionary();
                Element::Dictionary { has_keyword: directive != "attr-dict" }
            }
            directive @ ("custom" | "oilist" | "ref" | "regions" | "successors" | "prop-dict") => {
                return Err(outside(span, &format!("the directive `{directive}`")));
            }
            _ => {
                elements.push(Element::Text(self.spacing.value().into()));
                self.value()?
            }
        };
        elements.push(element);
        Ok(())
    }

    fn value(&mut self) -> Checked<Element> {
        let span = self.tokens.here();
        if self.tokens.eat("qualified") {
            self.tokens.expect("(")?;
            if self.tokens.peek() == "qualified" {
                return Err(self.tokens.error("one `qualified` is enough"));
            }
            let inner = self.value()?;
            self.tokens.expect(")")?;
            return match inner {
                Element::Types { places, .. } => Ok(Element::Types { places, is_qualified: true }),
                Element::Attr(index) if self.signature.attrs[index].storage.starts_with("DenseI") => {
                    Err(outside(span, "`qualified` around a dense array"))
                }
                _ => Ok(inner),
            };
        }
        if self.tokens.eat("type") {
            self.tokens.expect("(")?;
            let is_qualified = !self.tokens.peek().starts_with('$');
            let places = self.typed_places()?;
            return self.tokens.expect(")").map(|()| Element::Types { places, is_qualified });
        }
        if self.tokens.eat("functional-type") {
            self.tokens.expect("(")?;
            let inputs = self.typed_places()?;
            self.tokens.expect(",")?;
            let results = self.typed_places()?;
            return self.tokens.expect(")").map(|()| Element::Functional(inputs, results));
        }
        let places = self.places()?;
        self.note(&places, span, false)?;
        let slot = |place: &Place| if let Place::Operand(slot) = *place { Some(slot) } else { None };
        match places[..] {
            [Place::Attr(index)] => Ok(Element::Attr(index)),
            _ => places.iter().map(slot).collect::<Option<_>>().map(Element::Operands).ok_or_else(|| {
                Diagnostic::error(span, "a result stands before the `=`, so a format can have only its `type(…)`")
            }),
        }
    }

    fn typed_places(&mut self) -> Checked<Vec<Place>> {
        let span = self.tokens.here();
        let places = self.places()?;
        if matches!(places[..], [Place::Attr(_)]) {
            return Err(Diagnostic::error(span, "only an operand or a result can stand here"));
        }
        self.note(&places, span, true).map(|()| places)
    }

    fn places(&mut self) -> Checked<Vec<Place>> {
        let signature = self.signature;
        let places = match self.tokens.peek() {
            "operands" => (0..signature.operands.len()).map(Place::Operand).collect(),
            "results" => (0..signature.results.len()).map(Place::Result).collect(),
            token => {
                let name = token.strip_prefix('$').ok_or_else(|| self.tokens.stray())?;
                vec![signature.place(name).ok_or_else(|| signature.unknown_name(name, self.tokens.here()))?]
            }
        };
        if places.iter().filter(|&&place| self.may_be_absent(place)).count() > 1 {
            return Err(self
                .tokens
                .error("this would not show where one list ends and the next starts. Name each by itself"));
        }
        self.tokens.advance();
        Ok(places)
    }

    fn note(&mut self, places: &[Place], span: Span, is_type: bool) -> Checked<()> {
        let is_optional = places.iter().all(|&place| self.may_be_absent(place));
        if self.depth > 0 && !is_optional {
            return Err(Diagnostic::error(span, "this is always there, so it cannot stand in an optional group"));
        }
        let seen = if is_type { &mut self.typed } else { &mut self.written };
        if places.iter().any(|place| seen.contains(place)) {
            return Err(Diagnostic::error(span, "this is in the format already"));
        }
        seen.extend(places);
        Ok(())
    }

    /// `( … )?` or `( … ) : ( … )?`
    fn group(&mut self) -> Checked<Element> {
        let span = self.tokens.here();
        self.tokens.advance();
        let (then, anchor) = self.nested(|reader| reader.sequence(")"))?;
        self.tokens.advance();
        let mut otherwise = Vec::new();
        if self.tokens.eat(":") {
            self.tokens.expect("(")?;
            let (elements, anchor) = self.nested(|reader| reader.sequence(")"))?;
            if anchor.is_some() {
                return Err(outside(span, "an anchor after the `:` of a group"));
            }
            otherwise = elements;
            self.tokens.advance();
        }
        if !self.tokens.eat("?") {
            return Err(Diagnostic::error(
                span,
                "an optional group ends in `)?`. A plain parenthesis stands between backticks",
            ));
        }
        let anchor = anchor
            .ok_or_else(|| Diagnostic::error(span, "this group needs an anchor: a `^` after what may be left out"))?;
        match first_token(&then) {
            Some(Element::Text(_) | Element::Operands(_) | Element::Attr(_)) => {
                Ok(Element::Group { anchor, then, otherwise })
            }
            _ => Err(Diagnostic::error(span, "a group must start with a literal, an operand or an attribute")),
        }
    }

    fn nested<T>(&mut self, read: fn(&mut Self) -> Checked<T>) -> Checked<T> {
        if self.depth == MOST_DEPTH {
            return Err(self.tokens.error(format!("this is nested past the limit of {MOST_DEPTH} levels")));
        }
        self.depth += 1;
        let read = read(self);
        self.depth -= 1;
        read
    }

    fn check_whole(&self) -> Result<(), String> {
        let signature = self.signature;
        if !self.has_dictionary {
            return Err("every format needs an `attr-dict`, where any further attributes are written".into());
        }
        let operands = (0..signature.operands.len()).map(Place::Operand);
        let results_are_inferred = signature.infers_results();
        for place in operands.chain((0..signature.results.len()).map(Place::Result)) {
            let Some(spec) = signature.value_spec(place) else { continue };
            let is_operand = matches!(place, Place::Operand(_));
            let name = if spec.name.is_empty() {
                if is_operand { "operands" } else { "results" }.into()
            } else {
                format!("${}", spec.name)
            };
            if is_operand && !self.written.contains(&place) {
                return Err(format!("this format lacks `{name}`"));
            }
            let is_told = |other| self.typed.contains(&other) || matches!(other, Place::Attr(_));
            let is_counted = is_operand || spec.arity == Arity::One;
            let is_implied =
                spec.is_buildable() || signature.tied_to(place).any(is_told) || !is_operand && results_are_inferred;
            if !(self.typed.contains(&place) || is_counted && is_implied) {
                return Err(format!("this format does not tell the type of its {}. Add `type({name})`", spec.label));
            }
        }
        Ok(())
    }
}

/// The element that shows whether a group is there.
pub(super) fn first_token(elements: &[Element]) -> Option<&Element> {
    elements.iter().find(|element| !matches!(element, Element::Text(text) if text.trim().is_empty()))
}
