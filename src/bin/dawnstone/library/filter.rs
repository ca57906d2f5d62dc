//! The flags that select some of a library's games.

use anyhow::ensure;
use clap::Args;
use dawnstone::game::Color;
use dawnstone::library::{Filter, Library, Recordable};

use crate::options::color_parser;
use crate::terminal::Terminal;

#[derive(Args)]
pub struct FilterFlags {
    /// Use only this player's games. Part of the name is enough if it matches only one player. Case and accents are
    /// ignored
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Use only the games in which that player had this colour
    #[arg(long = "color", alias = "colour", value_name = "COLOR", requires = "player", ignore_case = true)]
    #[arg(value_parser = color_parser())]
    player_color: Option<Color>,
    /// Use only the games whose event name contains this text
    #[arg(long, value_name = "TEXT")]
    event: Option<String>,
    /// Use only the games played in this year or later
    #[arg(long = "from", value_name = "YEAR", value_parser = year)]
    first_year: Option<u32>,
    /// Use only the games played in this year or earlier
    #[arg(long = "to", value_name = "YEAR", value_parser = year)]
    last_year: Option<u32>,
}

fn year(text: &str) -> Result<u32, &'static str> {
    text.trim().parse().map_err(|_| "expected a year, such as 2015")
}

impl FilterFlags {
    /// The filter, with the player's name as `library` spells it.
    pub fn filter<G: Recordable>(&self, library: &Library<G>, terminal: &Terminal) -> anyhow::Result<Filter> {
        if let Some((first, last)) = self.first_year.zip(self.last_year) {
            ensure!(first <= last, "the first year, {first}, is after the last, {last}");
        }
        let mut filter = Filter::default();
        if let Some(name) = &self.player {
            let whole = library.whole_name(name)?.unwrap_or_else(|| {
                terminal.note(format_args!("no player is named {name:?}: `library players` lists them"));
                name.clone()
            });
            filter.player = Some((whole, self.player_color));
        }
        filter.event = self.event.clone();
        filter.from = self.first_year;
        filter.to = self.last_year;
        Ok(filter)
    }

    /// The filter, for a command that writes. Selecting no game is an error, so that a misspelt name changes no file.
    pub fn nonempty_filter<G: Recordable>(
        &self,
        library: &Library<G>,
        terminal: &Terminal,
    ) -> anyhow::Result<Filter> {
        let filter = self.filter(library, terminal)?;
        ensure!(
            filter == Filter::default() || library.games_among(&filter)?.any(|game| game.is_ok()),
            "no game in the library matches these filters"
        );
        Ok(filter)
    }
}
