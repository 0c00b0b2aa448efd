//! Reads the trees that Divan draws.

/// Deeper labels are taken for a benchmark's own output.
const MAX_DEPTH: usize = 64;

/// The depth of a line's branch, from 1, and the text after it.
pub fn branch(line: &str) -> Option<(usize, &str)> {
    let mut rest = line;
    for depth in 1..MAX_DEPTH {
        if let Some(label) = rest.strip_prefix("├─ ").or_else(|| rest.strip_prefix("╰─ ")) {
            return Some((depth, label));
        }
        rest = rest.strip_prefix("│  ").or_else(|| rest.strip_prefix("   "))?;
    }
    None
}

/// The paths of the leaves of a tree that has no columns. A root is the line above its first branch.
pub fn leaves(output: &str) -> Vec<String> {
    let mut leaves = Vec::new();
    let mut labels: Vec<&str> = Vec::new();
    let mut above = "";
    for line in output.lines() {
        match branch(line) {
            None if line.is_empty() => labels.clear(),
            None => above = line,
            Some((depth, label)) => {
                if labels.is_empty() {
                    labels.push(above);
                }
                // The label before this one was a parent after all.
                if depth == labels.len() && depth > 1 {
                    leaves.pop();
                }
                labels.truncate(depth);
                labels.push(label);
                leaves.push(labels.join("::"));
            }
        }
    }
    leaves
}

/// The paths of the benchmarks that a table has run. Two spaces end a label there.
pub fn rows(table: &str) -> Vec<String> {
    let without_columns = |line: &str| {
        let label = branch(line).map_or(line, |(_, label)| label);
        let columns = label.find("  ").map_or("", |end| &label[end..]);
        match line.strip_suffix(columns) {
            // The line of a counter, or of a benchmark that was left out.
            Some(start) if start.trim_matches(['│', ' ']).is_empty() && !line.is_empty() => None,
            _ if columns.trim_start().starts_with("(ignored)") => None,
            start => start.map(|start| format!("{start}\n")),
        }
    };
    leaves(&table.lines().filter_map(without_columns).collect::<String>())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_table_lists_what_it_ran() {
        let table = "b         fastest │ mean\n├─ a b    1 ns    │ 1 ns\n│         1 B/s   │ 1 B/s\n\
                     ├─ left   (ignored) │\n╰─ m              │\n   ╰─ 7   1 ns    │ 1 ns\n          1 B/s   │ 1 B/s\n\n";
        assert_eq!(super::rows(table), ["b::a b", "b::m::7"]);
    }

    #[test]
    fn only_leaves_are_listed() {
        let tree = "banner\nb\n├─ a\n│  ├─ \n│  ╰─ x y \nchatter\n├─ c\n╰─ m\n   ╰─ g\n      ╰─ u8\n\nlib\n╰─ d\n\n";
        assert_eq!(super::leaves(tree), ["b::a::", "b::a::x y ", "b::c", "b::m::g::u8", "lib::d"]);
    }
}
