//! The files, their format, and the options that the formats bring.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use crate::puzzle::{Format, FormatOption, Options};

/// What to read. Its arguments depend on the formats, so clap's derive cannot define them.
pub(crate) struct InputArgs {
    pub(crate) files: Vec<PathBuf>,
    /// The one that `--format` names.
    pub(crate) format: Option<&'static Format>,
    pub(crate) formats: Vec<&'static Format>,
    pub(crate) options: Options,
    /// The program's commands, for a hint where a file's name seems to be one of them.
    pub(crate) commands: Vec<String>,
}

impl InputArgs {
    pub(crate) fn augment(command: Command, formats: &[&'static Format]) -> Command {
        let files = Arg::new("files").value_name("FILE").action(ArgAction::Append);
        let names = formats.iter().map(|format| PossibleValue::new(format.name).help(format.about));
        let format = Arg::new("format")
            .long("format")
            .value_name("FORMAT")
            .value_parser(PossibleValuesParser::new(names))
            .help("The format of the files [default: by a file's name and first lines]");
        let options = distinct_options(formats).map(|option| {
            let namesakes = formats.iter().filter_map(|format| format.option(option.name));
            let mut helps = Vec::from_iter(namesakes.map(|namesake| namesake.help));
            helps.dedup();
            let arg = Arg::new(option.name).long(option.name).help(helps.join("; "));
            match option.value_name {
                Some(value_name) => arg.value_name(value_name).action(ArgAction::Append),
                None => arg.action(ArgAction::SetTrue),
            }
        });
        let help = "Files of puzzles. With none, or for -, standard input is read";
        command
            .arg(files.value_parser(value_parser!(PathBuf)).help(help))
            .args([format].into_iter().chain(options).map(|arg| arg.help_heading("Input")))
    }

    pub(crate) fn new(matches: &ArgMatches, formats: &[&'static Format], app: &Command) -> Self {
        let mut options = Vec::new();
        for &FormatOption { name, value_name, .. } in distinct_options(formats) {
            if value_name.is_some() {
                let values = matches.get_many::<String>(name).into_iter().flatten();
                options.extend(values.map(|value| (name, value.clone())));
            } else if matches.get_flag(name) {
                options.push((name, String::new()));
            }
        }
        let named = matches.get_one::<String>("format").map(String::as_str);
        Self {
            files: matches.get_many("files").into_iter().flatten().cloned().collect(),
            format: formats.iter().copied().find(|format| Some(format.name) == named),
            formats: formats.to_vec(),
            options: Options(options),
            commands: app.get_subcommands().map(|command| command.get_name().to_owned()).collect(),
        }
    }
}

/// The first option of each name.
fn distinct_options(formats: &[&'static Format]) -> impl Iterator<Item = &'static FormatOption> {
    formats.iter().enumerate().flat_map(move |(index, format)| {
        let is_new = move |name| formats[..index].iter().all(|other| other.option(name).is_none());
        format.options.iter().filter(move |option| is_new(option.name))
    })
}
