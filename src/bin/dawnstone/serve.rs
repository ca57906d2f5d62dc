//! `dawnstone serve`.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use clap::Args;
use dawnstone::server::Server;
use serde_json::json;

use crate::options::ThreadFlag;
use crate::terminal::Terminal;

/// Start a local web server, to play, analyse and explore games in the browser
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone serve --library games")]
pub struct Arguments {
    /// The port to listen on. With 0, any free port is used
    #[arg(long, default_value_t = 8064)]
    port: u16,
    /// The IP address to listen on. Unless it is a loopback address, every request needs the token from the printed
    /// link
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    listen: IpAddr,
    /// Also accept requests that are addressed to this host name. May be repeated
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// The folder in which the server keeps its game libraries (one for each game, rule and size) and its evolution
    /// runs
    #[arg(long, value_name = "DIR", default_value = "dawnstone-library")]
    library: PathBuf,
    #[command(flatten)]
    threads: ThreadFlag,
}

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        let address = SocketAddr::new(self.listen, self.port);
        let server = Server::bind(address, self.allow_host, &self.library, self.threads.count())?;

        let url = server.url();
        let token = server.token();
        let link = format!("{url}?token={token}");
        let file = server.token_file().ok().map(|file| file.display().to_string());
        terminal.print(json!({ "url": url, "link": link, "token": token, "token_file": file }), &link)?;
        let folder = self.library.display();
        terminal.note(format_args!("Open this link in a browser. Games are kept in {folder}. Ctrl-C stops."));
        terminal.note("Anyone who has the link can read your games and runs, add to them, and delete runs.");
        if let Err(fault) = server.token_file() {
            terminal.note(format_args!(
                "The link will change at the next start, because its token cannot be saved: {fault}"
            ));
        }

        server.run(&stop);
        terminal.note("The server has stopped.");
        Ok(())
    }
}
