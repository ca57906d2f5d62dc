//! What needs the token.
//!
//! Every user of a machine can reach its loopback, so there the user's libraries and runs need the token. A request
//! from further away needs it for everything. As with Jupyter, it comes as `?token=` or in `Authorization`.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Query, Request, State};
use axum::http::header::{AUTHORIZATION, COOKIE, SET_COOKIE};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use serde::Deserialize;

use super::refusal::{Answer, Refusal};
use super::secrets::Secrets;

/// By these a proxy says that it is passing on another's request.
const PROXY_HEADERS: [&str; 6] =
    ["forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"];
/// 400 days, which is the longest that browsers keep a cookie.
const COOKIE_SECONDS: u32 = 400 * 24 * 60 * 60;

/// Who is asking.
#[derive(Clone, Copy, PartialEq)]
pub enum Visitor {
    /// Has the token.
    Owner,
    Guest,
}

impl Visitor {
    /// To be called before anything of the user's is read or written.
    pub fn require_token(self) -> Answer<()> {
        match self {
            Visitor::Owner => Ok(()),
            Visitor::Guest => Err(refuse("the server's libraries and runs need its token")),
        }
    }
}

fn refuse(cause: &str) -> Refusal {
    let advice =
        "open the link that `dawnstone serve` printed, or send the header `Authorization: token TOKEN`";
    Refusal::new(StatusCode::UNAUTHORIZED, format_args!("{cause}: {advice}"))
}

pub struct Access {
    pub secrets: Secrets,
    pub listens_on_loopback: bool,
}

#[derive(Deserialize)]
struct Link {
    token: String,
}

impl Access {
    fn visitor(&self, request: &Request) -> Visitor {
        let token = &self.secrets.token;
        let header = request.headers().get(AUTHORIZATION).and_then(|value| value.to_str().ok());
        let in_header = header.and_then(|text| text.split_once(' ')).is_some_and(|(scheme, guess)| {
            let is_known = scheme.eq_ignore_ascii_case("token") || scheme.eq_ignore_ascii_case("bearer");
            is_known && token.matches(guess.trim())
        });
        let in_link = Query::<Link>::try_from_uri(request.uri()).is_ok_and(|link| token.matches(&link.token));
        if in_header || in_link { Visitor::Owner } else { Visitor::Guest }
    }

    fn is_local(&self, request: &Request) -> bool {
        self.listens_on_loopback && !PROXY_HEADERS.iter().any(|&name| request.headers().contains_key(name))
    }

    fn has_page_key(&self, request: &Request) -> bool {
        let headers = request.headers().get_all(COOKIE).iter();
        headers.map(|header| String::from_utf8_lossy(header.as_bytes())).any(|cookies| {
            let mut cookies = cookies.split(';').filter_map(|cookie| cookie.split_once('='));
            cookies.any(|(_, value)| self.secrets.page_key.matches(value))
        })
    }

    fn page_cookie(&self) -> Answer<HeaderValue> {
        let Secrets { id, page_key, .. } = &self.secrets;
        let cookie =
            format!("dawnstone-page-{id}={page_key}; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax");
        cookie.try_into().map_err(Refusal::internal)
    }
}

/// Tells the routes who the [`Visitor`] is, and turns away a guest from beyond loopback.
pub async fn identify(
    State(access): State<Arc<Access>>,
    mut request: Request,
    next: Next,
) -> Answer<Response> {
    let visitor = access.visitor(&request);
    request.extensions_mut().insert(visitor);
    if access.is_local(&request) {
        return Ok(next.run(request).await);
    }
    let path = request.uri().path();
    let may_enter = visitor == Visitor::Owner || !path.starts_with("/api/") && access.has_page_key(&request);
    if !may_enter {
        return Err(refuse("this server needs its token"));
    }
    let is_page = path == "/";
    let mut response = next.run(request).await;
    if is_page {
        response.headers_mut().insert(SET_COOKIE, access.page_cookie()?);
    }
    Ok(response)
}

/// Guards the routes that always read or write what is the user's.
pub async fn owner_only(
    Extension(visitor): Extension<Visitor>,
    request: Request,
    next: Next,
) -> Answer<Response> {
    visitor.require_token()?;
    Ok(next.run(request).await)
}
