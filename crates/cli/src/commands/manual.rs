//! `completions` and `man`: what the argument definitions say, in other tools' languages.

use std::io::Write;

use clap::{Args, Command};
use clap_complete::Shell;
use clap_mangen::Man;

use crate::failure::Failure;
use crate::output::Stdout;

#[derive(Args)]
#[command(after_help = "\
Examples:
  statespace completions bash > ~/.local/share/bash-completion/completions/statespace
  statespace completions fish > ~/.config/fish/completions/statespace.fish")]
pub(crate) struct CompletionsArgs {
    /// The shell
    shell: Shell,
}

pub(super) fn completions(args: &CompletionsArgs, mut app: Command) -> Result<(), Failure> {
    let name = app.get_name().to_owned();
    clap_complete::generate(args.shell, &mut app, name, &mut Stdout);
    Ok(())
}

/// One page, with a section for each command.
pub(super) fn man(app: Command) -> Result<(), Failure> {
    let mut cli = app.disable_help_subcommand(true);
    cli.build();
    let page = Man::new(cli.clone());
    page.render_title(&mut Stdout)?;
    page.render_name_section(&mut Stdout)?;
    page.render_synopsis_section(&mut Stdout)?;
    page.render_description_section(&mut Stdout)?;
    page.render_options_section(&mut Stdout)?;
    let mut extra = Vec::new();
    page.render_extra_section(&mut extra)?;
    let extra = String::from_utf8_lossy(&extra).replace(".SH EXTRA\n", ".SH USAGE\n.nf\n");
    writeln!(Stdout, "{extra}.fi")?;

    for command in cli.get_subcommands() {
        let title = format!("{} {}", cli.get_name(), command.get_name()).to_uppercase();
        writeln!(Stdout, ".SH \"{title}\"")?;
        let (page, mut text) = (Man::new(command.clone()), Vec::new());
        page.render_synopsis_section(&mut text)?;
        page.render_description_section(&mut text)?;
        page.render_options_section(&mut text)?;
        Stdout.write_all(String::from_utf8_lossy(&text).replace("\n.SH ", "\n.SS ").as_bytes())?;
    }
    Ok(())
}
