//! The files of the page, and the way to its engines, for this machine's own browser alone.

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use include_dir::{Dir, include_dir};

use super::catalogue::Catalogue;
use super::engines::Engines;

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web/page");

/// Room for a long record, written as a list of bytes.
const REQUEST_BYTES: usize = 8 << 20;
const POLICY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub fn all(engines: Engines, catalogue: Catalogue, port: u16) -> Router {
    Router::new()
        .route("/", get(async || file("index.html")))
        .route("/{name}", get(async |Path(name): Path<String>| file(&name)))
        .route("/engine/{name}", post(ask))
        .with_state(Arc::new(engines))
        .route("/catalogue", get(async || Redirect::to("/catalogue/index.html")))
        .route("/catalogue/", get(async || Redirect::to("/catalogue/index.html")))
        .route("/catalogue/{*path}", get(catalogued))
        .with_state(Arc::new(catalogue))
        .layer(DefaultBodyLimit::max(REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(port, guard))
}

fn typed(name: &str, contents: Option<impl IntoResponse>) -> Response {
    let kind = match name.rsplit_once('.') {
        Some((_, "html")) => "text/html; charset=utf-8",
        Some((_, "css")) => "text/css",
        Some((_, "svg")) => "image/svg+xml",
        _ => "text/javascript",
    };
    contents.map(|contents| ([(header::CONTENT_TYPE, kind)], contents)).ok_or(StatusCode::NOT_FOUND).into_response()
}

fn file(name: &str) -> Response {
    typed(name, PAGE.get_file(name).map(|file| file.contents()))
}

async fn catalogued(State(catalogue): State<Arc<Catalogue>>, Path(path): Path<String>) -> Response {
    typed(&path, catalogue.file(path.clone()).await)
}

async fn ask(State(engines): State<Arc<Engines>>, Path(name): Path<String>, request: Bytes) -> Response {
    let answer = engines.ask(name, request).await.map(|answer| ([(header::CONTENT_TYPE, "application/json")], answer));
    answer.ok_or(StatusCode::SERVICE_UNAVAILABLE).into_response()
}

/// Another site can reach this port by a name of its own (DNS rebinding), or by a request from its own page.
async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let is_ours = |authority: &str| {
        let (name, given) = authority.split_once(':').unwrap_or((authority, "80"));
        ["127.0.0.1", "localhost"].contains(&name) && given == port.to_string()
    };
    let [host, origin] = [header::HOST, header::ORIGIN]
        .map(|name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default()));
    let is_welcome =
        host.is_some_and(is_ours) && origin.is_none_or(|origin| origin.strip_prefix("http://").is_some_and(is_ours));
    if !is_welcome {
        return (
            StatusCode::FORBIDDEN,
            format!("This server answers only its own page, at http://127.0.0.1:{port}/\n"),
        )
            .into_response();
    }
    let mut response = next.run(request).await;
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
