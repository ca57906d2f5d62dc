//! Which sites may ask, and what a browser may do with the answer.
//!
//! Any site that the user visits can send requests to loopback. Such a request gives itself away by its `Origin`
//! or, if the site has pointed a name of its own at this machine, by its `Host`.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::http::uri::Authority;
use axum::middleware::Next;
use axum::response::IntoResponse;

use super::refusal::{Answer, Refusal};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
                      require-trusted-types-for 'script'";

/// The hosts that the server answers to.
pub struct Hosts {
    /// Off loopback, it is reached by addresses that it cannot know. No other site can make one of those its own.
    any_address: bool,
    names: Vec<String>,
}

impl Hosts {
    pub fn new(listening_on: IpAddr, mut names: Vec<String>) -> Hosts {
        names.push("localhost".into());
        Hosts { any_address: !listening_on.is_loopback(), names }
    }

    /// The port is free, since a tunnel may change it.
    fn include(&self, host: &str) -> bool {
        host.parse::<Authority>().is_ok_and(|authority| {
            match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
                Ok(address) if self.any_address || address.is_loopback() => true,
                _ => self.names.iter().any(|name| name.eq_ignore_ascii_case(authority.host())),
            }
        })
    }

    fn check(&self, request: &Request) -> Result<(), String> {
        let header =
            |name| request.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()));
        let host = header("host").unwrap_or_default();
        if !self.include(&host) {
            return Err(format!(
                "the host {host:?} is not this server: use localhost, or start the server with --allow-host"
            ));
        }
        let is_own =
            |origin: &str| origin.split_once("://").is_some_and(|(_, from)| from.eq_ignore_ascii_case(&host));
        if let Some(origin) = header("origin").filter(|origin| !is_own(origin)) {
            return Err(format!("a page from {origin:?} may not use this server"));
        }
        // A picture or a link on another site sends no origin. It may lead to the page, but not to the API.
        let is_foreign = header("sec-fetch-site").is_some_and(|site| site.ends_with("-site"));
        if is_foreign && request.uri().path().starts_with("/api/") {
            return Err("a page from another site may not use this server".into());
        }
        Ok(())
    }
}

pub async fn admit(
    State(hosts): State<Arc<Hosts>>,
    request: Request,
    next: Next,
) -> Answer<impl IntoResponse> {
    hosts.check(&request).map_err(|cause| Refusal::new(StatusCode::FORBIDDEN, cause))?;
    let headers = [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // The page's files are asked for while its address still has the token.
        (REFERRER_POLICY, "strict-origin"),
        (CACHE_CONTROL, "no-store"),
    ];
    Ok((headers, next.run(request).await))
}
