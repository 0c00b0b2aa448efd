//! From the text of a rules file to rules.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use toml::Spanned;

use super::bodies::{self, Body};
use super::fields::{Fields, Table};
use super::{Include, Rule, RulesFile, Scope, policy};
use crate::build::Spec;
use crate::model::pattern::Pattern;
use crate::model::results::RuleKind;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Document {
    time: Vec<Spanned<Table>>,
    count: Vec<Spanned<Table>>,
    code: Vec<Spanned<Table>>,
    compare: Vec<Spanned<Table>>,
    accept: Vec<Spanned<Table>>,
    include: Vec<Spanned<Table>>,
    build: BTreeMap<Spanned<String>, Table>,
}

/// A mistake, and its offset in the file.
type Fault = (usize, anyhow::Error);

/// The text of a rules file, and where its lines start.
struct Source<'a> {
    text: &'a str,
    name: &'a str,
    line_starts: Vec<usize>,
}

pub fn file(text: &str, name: &str) -> Result<RulesFile> {
    let line_starts = text.match_indices('\n').map(|(at, _)| at + 1).collect();
    let source = Source { text, name, line_starts };
    source
        .read()
        .map_err(|(offset, error)| error.context(format!("{name}:{}", source.line(offset))))
}

impl Source<'_> {
    fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) + 1
    }

    fn read(&self) -> Result<RulesFile, Fault> {
        let mut top = Fields::new(self.toml()?);
        top.allow(["time", "count", "code", "compare", "accept", "include", "build"]);
        top.finish()?;
        let document: Document = self.toml()?;

        let mut file = RulesFile::default();
        for (kind, tables) in [
            (RuleKind::Time, document.time),
            (RuleKind::Count, document.count),
            (RuleKind::Code, document.code),
        ] {
            for table in tables {
                file.rules.push(self.rule(kind, table)?);
            }
        }
        file.rules.sort_by_key(|rule| rule.line);

        for table in document.compare {
            file.policies.push(self.entry(table, policy::Policy::read)?);
        }
        for table in document.accept {
            file.acceptances.extend(self.entry(table, policy::Acceptance::read)?);
        }
        for table in document.include {
            file.includes.push(self.entry(table, include)?);
        }

        for (label, table) in document.build {
            let start = label.span().start;
            let mut fields = Fields::new(table);
            let spec = build(label.into_inner(), &mut fields);
            fields.finish()?;
            file.builds.push(spec.map_err(|error| (start, error))?);
        }
        Ok(file)
    }

    fn toml<T: serde::de::DeserializeOwned>(&self) -> Result<T, Fault> {
        toml::from_str(self.text).map_err(|error| {
            let start = error.span().unwrap_or_default().start;
            let line = self.text.lines().nth(self.line(start) - 1).unwrap_or_default();
            let hint = if error.message().contains("expected a sequence") {
                "; an entry starts with double brackets, as in [[time]] or [[compare]]"
            } else if line.contains('\u{a0}') {
                "; the line has a no-break space, which TOML does not take for a space"
            } else {
                ""
            };
            (start, anyhow!("{}{hint}", error.message()))
        })
    }

    /// `read` is given the table's keys, and its place in the file.
    fn entry<T>(
        &self,
        table: Spanned<Table>,
        read: fn(&mut Fields, String) -> Result<T>,
    ) -> Result<T, Fault> {
        let start = table.span().start;
        let mut fields = Fields::new(table.into_inner());
        let entry = read(&mut fields, format!("{}:{}", self.name, self.line(start)));
        fields.finish()?;
        entry.map_err(|error| (start, error))
    }

    fn rule(&self, kind: RuleKind, table: Spanned<Table>) -> Result<Rule, Fault> {
        let start = table.span().start;
        let mut fields = Fields::new(table.into_inner());
        let body = bodies::read(kind, &mut fields);
        let (target, rustc, why) =
            (fields.text("target"), fields.text("rustc"), fields.text("why"));
        let known_broken = fields.texts("known_broken");
        fields.finish()?;
        let known_broken = known_broken.iter().map(|text| text.parse()).collect::<Result<_, _>>();
        let known_broken =
            known_broken.context("`known_broken` is not a requirement such as \"*\" or \"<1.89\"");
        let Body { subject, names, versus, limits } = body.map_err(|error| (start, error))?;
        Ok(Rule {
            kind,
            subject: Pattern::new(&subject).map_err(|error| (start, error))?,
            names,
            versus,
            limits,
            scopes: vec![Scope::new(target, rustc).map_err(|error| (start, error))?],
            known_broken: known_broken.map_err(|error| (start, error))?,
            why,
            file: self.name.to_owned(),
            line: self.line(start),
        })
    }
}

fn include(fields: &mut Fields, place: String) -> Result<Include> {
    let (folder, target, rustc) =
        (fields.text("comments_in"), fields.text("target"), fields.text("rustc"));
    let folder = folder.context("the entry has no `comments_in`")?;
    Ok(Include { folder, scope: Scope::new(target, rustc)?, place })
}

fn build(label: String, fields: &mut Fields) -> Result<Spec> {
    let settings = Spec::SETTINGS.map(|key| match key {
        "rev" | "toolchain" => (key, Vec::from_iter(fields.text(key))),
        _ => (key, fields.texts(key)),
    });
    ensure!(label != "current" && !label.contains('='), "a build cannot be named `{label}`");
    let mut spec = Spec { label, ..Spec::default() };
    for (key, values) in settings {
        values.iter().try_for_each(|value| spec.set(key, value))?;
    }
    Ok(spec)
}

#[cfg(test)]
mod tests {
    use super::*;

    const RULES: &str = "[[time]]\nbench = 'a'\nversus = 'b'\nmax_ratio = 2\nwhy = '''x\ny'''\n\n\
        [[code]]\nfunction = 'f'\nmin_store_bytes = 4\n\n[[time]]\nbench = 'a'\nmax = '1500ns'\n\n\
        [build.fast]\nrustflags = ['-Ca', '-Cb']\nfeatures = 'x'\n";

    fn read(text: &str) -> String {
        file(text, "f").map_or_else(|error| format!("{error:#}"), |file| format!("{file:?}"))
    }

    #[test]
    fn rules_know_their_lines() {
        let file = file(RULES, "f").unwrap();
        assert_eq!(file.rules.iter().map(|rule| rule.line).collect::<Vec<_>>(), [1, 8, 12]);
        assert_eq!(file.builds[0].rustflags, ["-Ca", "-Cb"]);
    }

    #[test]
    fn other_spellings_read_the_same() {
        for (from, to) in [
            ("\n", "\r\n"),
            ("= 2", "= 2.0"),
            ("= 4", "= 4.0"),
            ("1500ns", "1.5 us"),
            ("1500ns", "1.5 µs"),
        ] {
            assert_eq!(read(&RULES.replace(from, to)), read(RULES), "{to:?}");
        }
    }

    #[test]
    fn mistakes_are_named_and_located() {
        let deep = format!("max_ratio = {}", "[".repeat(100_000));
        let long_cfg = format!("max_ratio = 2\ntarget = 'cfg({})'", "not(".repeat(100_000));
        for (from, to, expected) in [
            ("max_ratio", "max_raito", "f:4: unknown key `max_raito`; the nearest is `max_ratio`"),
            ("[[code]]", "[[cod]]", "f:8: unknown key `cod`; the nearest is `code`"),
            ("[[code]]", "[code]", "double brackets"),
            ("= 2", "=\u{a0}2", "no-break space"),
            ("max_ratio = 2", "", "f:1: the rule has no limit"),
            ("min_store_bytes = 4", "calls = []", "f:8: the rule has no limit"),
            ("= 2", "= nan", "f:4: `max_ratio`: it must be a finite number, not NaN"),
            ("= 2", "= inf", "finite"),
            ("= 2", "= 0", "more than 0"),
            ("= 2", "= '2'", "without quotes"),
            ("= 2", "= 2\nmin_ratio = 3", "less than `min_ratio`"),
            ("versus = 'b'", "", "need a `versus`"),
            ("'1500ns'", "1500", "f:14: `max`: it must be a time with a unit"),
            ("= 2", "= 2\nrustc = 'new'", "not a requirement"),
            ("= 2", "= 2\ntarget = 'x86_64'", "not a target triple"),
            ("= 2", "= 2\ntarget = 'cfg(target_acrh = \"x\")'", "the nearest is `target_arch`"),
            ("= 2", "= 2\ntarget = 'cfg(target_arch = \"x86-64\")'", "the nearest is `x86_64`"),
            ("= 2", "= 2\ntarget = 'cfg(not(target_os = \"osx\"))'", "no known platform has"),
            ("= 2", "= 2\ntarget = 'cfg(all(unix, windows))'", "no known platform matches"),
            ("= 2", "= 2\ntarget = 'cfg(target_feature = \"axv2\")'", "the nearest is `avx2`"),
            (
                "= 2",
                "= 2\ntarget = 'x86_64-unknown-linux'",
                "the nearest is `x86_64-unknown-linux-",
            ),
            ("= 4", "= 4\nmax_extra_stores = 0", "go with `versus`"),
            ("= 4", "= 4\nversus = 'g'", "`versus` needs a limit"),
            ("features", "feature", "f:18: unknown key `feature`"),
            ("[build.fast]", "[compare]\nthreshold = '10%'\n[build.fast]", "double brackets"),
            (
                "[build.fast]",
                "[[compare]]\nthreshold = '10%'\n[build.fast]",
                "f:16: the entry has no `bench`",
            ),
            (
                "[build.fast]",
                "[[compare]]\nbench = 'a'\nthreshold = 10\n[build.fast]",
                "such as \"5%\"",
            ),
            ("[build.fast]", "[[compare]]\nbench = 'a'\n[build.fast]", "sets nothing"),
            (
                "[build.fast]",
                "[[accept]]\nbench = 'a'\nmax_ratio = 2\nwhy = ' '\n[build.fast]",
                "`why`",
            ),
            ("[build.fast]", "[[accept]]\nbench = 'a'\nwhy = 'x'\n[build.fast]", "`max_ratio`"),
            ("max_ratio = 2", &deep, "f:4"),
            ("max_ratio = 2", &long_cfg, "longer than 1000 bytes"),
        ] {
            let message = read(&RULES.replace(from, to));
            assert!(message.contains(expected), "{to:.40}: {message:.200}");
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::model::seeded(2000))]
        #[test]
        fn a_damaged_file_never_loses_a_rule_silently(at in 0..RULES.len(), with in r"[x\[\]='\n0]?") {
            let mut text = RULES.to_owned();
            text.replace_range(at..=at, &with);
            if let Ok(file) = file(&text, "f") {
                assert_eq!(file.rules.len(), 3, "{text}");
            }
        }
    }
}
