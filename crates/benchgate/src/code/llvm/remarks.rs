//! LLVM's reasons for leaving a loop unvectorised, from its file of remarks.

use anyhow::Result;
use yaml_rust2::{Yaml, YamlLoader};

/// The remarks about the function with this symbol, each once.
pub fn read(file: &str, symbol: &str) -> Result<Vec<String>> {
    let mut remarks = Vec::new();
    // The file covers the whole crate, so only the likely documents are parsed.
    for document in file.split("\n...\n").filter(|document| document.contains(symbol)) {
        for remark in YamlLoader::load_from_str(document)? {
            let is_reason = !document.starts_with("--- !Passed")
                && remark["Name"].as_str().is_some_and(is_about_vectorising);
            let words = message(&remark);
            if is_reason && remark["Function"].as_str() == Some(symbol) && !remarks.contains(&words)
            {
                remarks.push(words);
            }
        }
    }
    Ok(remarks)
}

/// `MissedDetails` only repeats that the loop was not vectorised.
fn is_about_vectorising(name: &str) -> bool {
    name != "MissedDetails" && !name.starts_with("Interleav")
}

fn message(remark: &Yaml) -> String {
    let arguments = remark["Args"].as_vec().into_iter().flatten();
    let texts = arguments.filter_map(|argument| argument.as_hash()?.front()?.1.as_str());
    texts.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn only_the_functions_own_reasons_are_read() {
    let remark = |kind: &str, name: &str, function: &str| {
        format!(
            "--- !{kind}\nName: {name}\nFunction: {function}\nArgs:\n  - String: 'loop not vectorized: '\n  \
             - String: {name}\n...\n"
        )
    };
    let file = [
        remark("Analysis", "Early", "f"),
        remark("Analysis", "Early", "f"),
        remark("Analysis", "Other", "f2"),
        remark("Missed", "MissedDetails", "f"),
        remark("Passed", "Vectorized", "f"),
    ];
    assert_eq!(read(&file.concat(), "f").unwrap(), ["loop not vectorized: Early"]);
}
