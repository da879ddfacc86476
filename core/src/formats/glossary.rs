//! A course's glossary: a heading for each term, and below it what that means.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Glossary {
    pub terms: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// Its name, and then any other words for it.
    words: Vec<String>,
    /// Markdown.
    pub meaning: String,
}

impl Glossary {
    pub const FILE: &str = "glossary.md";

    pub fn new(text: &str) -> Glossary {
        let mut terms = Vec::new();
        for line in text.lines() {
            if let Some(heading) = line.strip_prefix("## ") {
                terms.push(Term {
                    words: heading.split(',').map(|word| word.trim().into()).collect(),
                    meaning: String::new(),
                });
            } else if let Some(term) = terms.last_mut() {
                term.meaning.extend([line, "\n"]);
            }
        }
        Glossary { terms }
    }

    /// By any of its words, in the singular or the plural, or by its slug.
    pub fn get(&self, word: &str) -> Option<&Term> {
        let wanted = spaced(word);
        let is_wanted = |word: &String| forms(word).contains(&wanted);
        self.terms.iter().find(|term| term.words.iter().any(is_wanted))
    }

    /// Those that a text mentions, in the order that it does.
    pub fn terms_in(&self, text: &str) -> Vec<&Term> {
        let text = spaced(text);
        let mut found = std::collections::BTreeMap::new();
        for term in &self.terms {
            let places = term.words.iter().flat_map(|word| forms(word)).filter_map(|form| text.find(&form));
            found.extend(places.min().map(|place| (place, term)));
        }
        found.into_values().collect()
    }
}

impl Term {
    pub fn name(&self) -> &str {
        &self.words[0]
    }

    /// As it stands in an address.
    pub fn slug(&self) -> String {
        spaced(self.name()).trim().replace(' ', "-")
    }
}

/// In lower case, with one space around each word and no other signs.
fn spaced(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(" ".into(), |all: String, word| all + &word.to_lowercase() + " ")
}

fn forms(word: &str) -> [String; 3] {
    let word = spaced(word);
    ["", "s", "es"].map(|ending| format!("{}{ending} ", word.trim_end()))
}
