//! Gomoku inside another program: the engine plays both sides until the solver proves a win.

use std::time::Duration;

use dawnstone::game::Game;
use dawnstone::gomoku::{Engine, Position, Rule, Threats, Verdict};
use dawnstone::search::{Limits, Settings};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut position = Position::parse("h8 h9 j10", Rule::Renju, 15)?;
    let mut engine = Engine::new(Settings::default())?;
    let limits = Limits::default().with_time(Duration::from_millis(50));

    while let Some(best) = engine.analyze(&position, &limits).best {
        if let Verdict::Win(line) = engine.solve(&position, Threats::Vct, &limits).verdict {
            println!("{} wins by force: {line:?}", position.turn());
            break;
        }
        println!("{} plays {best}; forbidden to black: {:?}", position.turn(), position.forbidden_points());
        position.try_play(best)?;
    }
    println!("{position}");
    Ok(())
}
