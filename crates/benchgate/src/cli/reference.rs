//! Keeps the option tables in `docs/commands.md` the same as `--help`.

use clap::{Arg, Command};

const START: &str =
    "<!-- Generated from the command line. `UPDATE_DOCS=1 cargo test` rewrites what follows. -->\n";

fn row(argument: &Arg) -> String {
    let value = argument
        .get_value_names()
        .filter(|_| argument.get_action().takes_values())
        .map(|names| names[0].as_str());
    let short = argument.get_short().map(|short| format!("-{short},"));
    let long = argument.get_long().map(|long| format!("--{long}"));
    let usage: Vec<_> = short.into_iter().chain(long).chain(value.map(str::to_owned)).collect();

    let mut help = argument.get_help().map(ToString::to_string).unwrap_or_default();
    let choices: Vec<_> = argument
        .get_possible_values()
        .iter()
        .map(|choice| format!("`{}`", choice.get_name()))
        .collect();
    if value.is_some() && !choices.is_empty() {
        help += &format!(": {}", choices.join(", "));
    }
    if let ([default], Some(_)) = (argument.get_default_values(), value) {
        help += &format!(" [default: {}]", default.display());
    }
    format!("| `{}` | {help} |\n", usage.join(" "))
}

fn table<'a>(title: &str, arguments: impl Iterator<Item = &'a Arg>) -> String {
    format!(
        "\n### {title}\n\n| Argument | Meaning |\n|---|---|\n{}",
        arguments.map(row).collect::<String>()
    )
}

fn tables(command: &Command) -> String {
    let mut out = String::new();
    for own in command.get_subcommands().filter(|own| own.get_name() != "help") {
        let arguments = own.get_arguments().filter(|argument| {
            argument.get_help_heading().is_none() && argument.get_id() != "help"
        });
        out += &table(&format!("`{}`", own.get_name()), arguments);
    }
    let shared: Vec<_> = command.find_subcommand("run").unwrap().get_arguments().collect();
    for group in shared.chunk_by(|a, b| a.get_help_heading() == b.get_help_heading()) {
        out.extend(
            group[0].get_help_heading().map(|heading| table(heading, group.iter().copied())),
        );
    }
    out
}

#[test]
fn the_option_tables_are_current() {
    let mut command = super::public_commands();
    command.build();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/commands.md");
    let written = std::fs::read_to_string(path).unwrap();
    let current = format!("{}{START}{}", written.split_once(START).unwrap().0, tables(&command));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, current).unwrap();
    }
    assert_eq!(written, current, "run `UPDATE_DOCS=1 cargo test -p benchgate --lib reference`");
}
