//! The games' command line.

use std::path::PathBuf;

#[derive(Default)]
pub struct Options {
    pub seed: Option<u64>,
    pub record: Option<PathBuf>,
}

impl Options {
    pub fn from_command_line() -> Self {
        Self::parse(std::env::args().skip(1)).unwrap_or_else(|problem| {
            eprintln!("{problem}. The options are `--seed NUMBER` and `--record FOLDER`.");
            std::process::exit(2)
        })
    }

    fn parse(mut words: impl Iterator<Item = String>) -> Result<Self, String> {
        let mut options = Self::default();
        while let Some(option) = words.next() {
            let mut value = || words.next().ok_or(format!("`{option}` needs a value"));
            match option.as_str() {
                "--seed" => {
                    options.seed =
                        Some(value()?.parse().map_err(|_| "A seed is a whole number from 0")?)
                }
                "--record" => options.record = Some(value()?.into()),
                _ => return Err(format!("`{option}` is not an option")),
            }
        }
        Ok(options)
    }
}
