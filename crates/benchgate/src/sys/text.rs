//! Users' text: reading it, showing it and guessing at it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// Reads a UTF-8 file of at most `limit_mib` MiB, without any byte-order mark.
pub fn read_file(path: &Path, limit_mib: u64) -> Result<String> {
    let limit = limit_mib << 20;
    let too_large = || format!("{} is larger than the limit of {limit_mib} MiB", path.display());
    let unreadable = || format!("cannot read {}", path.display());
    let file = File::open(path).with_context(unreadable)?;
    ensure!(file.metadata()?.len() <= limit, too_large());
    let mut bytes = Vec::new();
    // A pipe has no length to refuse beforehand.
    file.take(limit + 1).read_to_end(&mut bytes).with_context(unreadable)?;
    ensure!(bytes.len() as u64 <= limit, too_large());
    let mut text = String::from_utf8(bytes)
        .with_context(|| format!("{} is not UTF-8 text, or is cut short", path.display()))?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

/// Whether a character steers a terminal or the direction of text, or is barred from XML.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Spells out invisible characters, so that the text stays text on one line.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_invisible(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// The end of a message that suggests the nearest of `known`; empty if there is none.
pub fn suggestion<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    // Edit distance is quadratic, and a name may be as long as its file.
    let clip = |text: &str| text.chars().take(200).collect::<String>();
    let wrong = clip(wrong);
    let distance = |name: &&str| {
        (
            !name.ends_with(&wrong),
            !name.starts_with(&wrong),
            strsim::osa_distance(&wrong, &clip(name)),
        )
    };
    let nearest = known.into_iter().min_by_key(distance);
    nearest.map(|name| format!("; the nearest is `{name}`")).unwrap_or_default()
}

/// The last lines of a child's output, indented to stand under a message.
pub fn tail(output: &str) -> String {
    let mut lines: Vec<_> = output.trim_end().lines().rev().take(40).collect();
    lines.reverse();
    lines.iter().map(|line| format!("\n    {line:.300}")).collect()
}

/// `1 rule`, `2 rules`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
