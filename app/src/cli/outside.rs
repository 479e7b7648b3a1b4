//! Keeps the user's other files out of what they hand out or publish, unless they agree.

use std::io::{BufRead, IsTerminal, stderr, stdin};
use std::path::PathBuf;

use ptxplay_session::client::Client;
use ptxplay_session::protocol::commands::FindOutside;

use super::session::ask;

#[derive(clap::Args)]
pub struct OutsideFlag {
    /// Let the output hold this file, or those in this folder, though it lies outside the folder
    /// of the file that names it
    #[arg(long, value_name = "PATH")]
    allow_outside: Vec<PathBuf>,
}

impl OutsideFlag {
    /// Fails if the output would hold a file from elsewhere that the user has not allowed.
    /// At a terminal, they are asked.
    pub fn check(&self, client: &Client, question: FindOutside) -> anyhow::Result<()> {
        let Some(text) = self.warning(client, question)? else { return Ok(()) };
        anyhow::ensure!(
            is_attended(),
            "{text}\nTo include them, give each one, or its folder, to --allow-outside"
        );
        confirm(&text)
    }

    /// For an output that the user keeps and edits. With no terminal, it only lists the files.
    pub fn check_own(&self, client: &Client, question: FindOutside) -> anyhow::Result<()> {
        match self.warning(client, question)? {
            Some(text) if is_attended() => return confirm(&text),
            Some(text) => note!("note: {text}"),
            None => {}
        }
        Ok(())
    }

    fn warning(&self, client: &Client, question: FindOutside) -> anyhow::Result<Option<String>> {
        let input = question.named.input.to_string();
        let allowed = Vec::from_iter(self.allow_outside.iter().flat_map(|it| it.canonicalize()));
        let mut paths = ask(client, question)??;
        paths.retain(|path| !allowed.iter().any(|allowed| path.starts_with(allowed)));
        let list = String::from_iter(paths.iter().map(|path| format!("\n  {}", path.display())));
        Ok((!paths.is_empty()).then(|| {
            format!(
                "`{input}` reads files that are hidden or lie outside its folder, and whoever gets \
                 the output could read them:{list}"
            )
        }))
    }
}

fn is_attended() -> bool {
    stdin().is_terminal() && stderr().is_terminal()
}

fn confirm(warning: &str) -> anyhow::Result<()> {
    note!("{warning}\nInclude them? [y/N]");
    anyhow::ensure!(is_yes(stdin().lock()), "nothing was written");
    Ok(())
}

fn is_yes(answers: impl BufRead) -> bool {
    let answer = answers.lines().next().and_then(Result::ok).unwrap_or_default();
    ["y", "yes"].contains(&answer.trim().to_lowercase().as_str())
}

#[cfg(test)]
mod tests {
    use super::is_yes;

    #[test]
    fn only_a_yes_agrees() {
        for (typed, agrees) in
            [("y\n", true), (" Yes\r\n", true), ("\ny\n", false), ("n\n", false), ("", false)]
        {
            assert_eq!(is_yes(typed.as_bytes()), agrees, "{typed:?}");
        }
    }
}
