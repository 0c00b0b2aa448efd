//! Patterns that let one rule cover a family of names.

use anyhow::{Context, Result, bail};
use regex_lite::{Regex, escape};

use crate::sys::text::suggestion;

/// A name in which `*` stands for any text and `{a,b}` for either word.
#[derive(Clone, Debug)]
pub struct Pattern {
    text: String,
    /// `None` for a plain name.
    regex: Option<Regex>,
    /// The words of each wildcard, in order; none for a `*`.
    choices: Vec<Vec<String>>,
}

/// What the wildcards stood for in one name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Captures(Vec<String>);

impl Captures {
    /// Puts the first wildcard's text for `$1`, and so on up to `$9`.
    pub fn fill(&self, template: &str) -> String {
        let mut parts = template.split('$');
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let number = part.get(..1).and_then(|digit| digit.parse::<usize>().ok());
            match number.and_then(|number| self.0.get(number.checked_sub(1)?)) {
                Some(text) => filled.extend([text, &part[1..]]),
                None => filled.extend(["$", part]),
            }
        }
        filled
    }
}

impl Pattern {
    pub fn new(text: &str) -> Result<Self> {
        let mut expression = String::from("(?s)^");
        let mut choices = Vec::new();
        let mut rest = text;
        while let Some(at) = rest.find(['*', '{']) {
            let (head, wild) = rest.split_at(at);
            expression += &escape(head);
            let end = wild[1..].find(['{', '}']).map_or(0, |end| end + 1);
            if let Some(after) = wild.strip_prefix('*') {
                expression += "(.*)";
                choices.push(Vec::new());
                rest = after;
            } else if wild[end..].starts_with('}') && wild[..end].contains(',') {
                let words: Vec<_> = wild[1..end].split(',').map(|w| w.trim().to_owned()).collect();
                let escaped: Vec<_> = words.iter().map(|word| escape(word)).collect();
                expression += &format!("({})", escaped.join("|"));
                choices.push(words);
                rest = &wild[end + 1..];
            } else {
                expression += &escape("{");
                rest = &wild[1..];
            }
        }
        expression += &format!("{}$", escape(rest));
        if choices.len() > 9 {
            bail!("a pattern may hold at most 9 wildcards");
        }
        let regex = (!choices.is_empty()).then(|| Regex::new(&expression)).transpose();
        Ok(Self {
            text: text.to_owned(),
            regex: regex.context("the pattern is too long")?,
            choices,
        })
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn has_wildcards(&self) -> bool {
        self.regex.is_some()
    }

    pub fn captures(&self, name: &str) -> Option<Captures> {
        if name == self.text {
            return Some(Captures::default());
        }
        let fixed = self.text.split(['*', '{']).next().unwrap_or_default();
        let found = self.regex.as_ref().filter(|_| name.starts_with(fixed))?.captures(name)?;
        Some(Captures(found.iter().skip(1).flatten().map(|m| m.as_str().to_owned()).collect()))
    }

    /// The `items` that match. One with exactly this name is taken alone, wildcards or not.
    ///
    /// The pattern, and each word in its braces, must match something, so that a typo cannot
    /// shrink a family unnoticed.
    pub fn select<'a, T>(
        &self,
        noun: &str,
        items: impl Iterator<Item = (&'a str, T)> + Clone,
    ) -> Result<Vec<(T, Captures)>> {
        let exact = items.clone().filter(|(name, _)| *name == self.text);
        let exact: Vec<_> = exact.map(|(_, item)| (item, Captures::default())).collect();
        if !exact.is_empty() {
            return Ok(exact);
        }
        let found: Vec<_> =
            items.clone().filter_map(|(name, item)| Some((item, self.captures(name)?))).collect();
        if found.is_empty() {
            let nearest = suggestion(&self.text, items.map(|(name, _)| name));
            bail!("no {noun} is named `{}`{nearest}", self.text);
        }
        for (index, words) in self.choices.iter().enumerate() {
            let unused = |word: &&String| !found.iter().any(|(_, c)| c.0[index] == **word);
            if let Some(word) = words.iter().find(unused) {
                bail!("`{word}` in `{}` matches no {noun}", self.text);
            }
        }
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [&str; 5] = ["s::int::le", "s::int::be", "s::long::le", "s::a*", "s::ab"];

    fn select(pattern: &str, template: &str) -> Result<Vec<String>> {
        let found = Pattern::new(pattern)?.select("benchmark", NAMES.iter().map(|n| (*n, *n)))?;
        Ok(found.iter().map(|(name, c)| format!("{name} {}", c.fill(template))).collect())
    }

    #[test]
    fn wildcards_select_and_fill() {
        assert_eq!(
            select("s::{int, long}::l*", "$2/$1/$3").unwrap(),
            ["s::int::le e/int/$3", "s::long::le e/long/$3"]
        );
    }

    #[test]
    fn an_exact_name_is_not_a_pattern() {
        assert_eq!(select("s::a*", "$1").unwrap(), ["s::a* $1"]);
    }

    #[test]
    fn a_typo_is_an_error() {
        let message = |pattern| select(pattern, "").unwrap_err().to_string();
        assert!(message("s::{int,lnog}::le").contains("`lnog`"));
        assert!(message("s::lnog::le").contains("the nearest is `s::long::le`"));
    }

    proptest::proptest! {
        #![proptest_config(crate::model::seeded(1000))]
        #[test]
        fn any_text_matches_itself_after_a_wildcard(text in r"[a{}(\\.$é\n\[|]{0,8}") {
            let captures = Pattern::new(&format!("*{text}")).unwrap().captures(&format!("x{text}"));
            assert_eq!(captures.unwrap().fill("$1"), "x");
        }
    }
}
