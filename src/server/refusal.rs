//! Saying no: a status, and `{"error": cause}`.

use std::fmt::Display;

use axum::Json;
use axum::http::header::WWW_AUTHENTICATE;
use axum::http::{Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

/// A cause may quote the request, and that can be long.
const LONGEST_CAUSE: usize = 400;

pub struct Refusal {
    status: StatusCode,
    cause: String,
}

pub type Answer<T = Json<Value>> = Result<T, Refusal>;

impl Refusal {
    pub fn new(status: StatusCode, cause: impl Display) -> Refusal {
        Refusal { status, cause: format!("{:.LONGEST_CAUSE$}", format!("{cause:#}")) }
    }

    /// For a fault of the server's own, such as a full disk.
    pub fn internal(cause: impl Display) -> Refusal {
        Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
    }

    pub fn json(&self) -> Value {
        json!({ "error": self.cause })
    }
}

/// Any other error is put down to the request.
impl<E: Into<anyhow::Error>> From<E> for Refusal {
    fn from(error: E) -> Refusal {
        Refusal::new(StatusCode::BAD_REQUEST, error.into())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let challenge = (self.status == StatusCode::UNAUTHORIZED).then_some([(WWW_AUTHENTICATE, "Bearer")]);
        (self.status, challenge, Json(self.json())).into_response()
    }
}

pub async fn no_such_route(uri: Uri) -> Refusal {
    Refusal::new(StatusCode::NOT_FOUND, format_args!("there is nothing at {}", uri.path()))
}

pub async fn wrong_method(method: Method) -> Refusal {
    Refusal::new(StatusCode::METHOD_NOT_ALLOWED, format_args!("this route does not take {method}"))
}
