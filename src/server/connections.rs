//! Accepting connections: only so many, each with small buffers, and none that stalls for ever.

use std::io::{self, ErrorKind, IoSlice};
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{self, Poll, ready};
use std::time::Duration;

use anyhow::{Context, bail};
use axum::Router;
use axum::extract::Request;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::time::{Sleep, sleep, timeout};

use super::client::{Client, MAX_SILENCE};

const MAX_CONNECTIONS: usize = 512;
/// Also the most for a request's line and headers.
const BUFFER_BYTES: usize = 32 << 10;
/// Left to itself, the system would hold megabytes for each client that does not read.
const SEND_BUFFER_BYTES: u32 = 128 << 10;
const BACKLOG: u32 = 1024;
/// How long a client may go on sending after its last answer.
const LINGER: Duration = Duration::from_secs(10);
const ACCEPT_RETRY: Duration = Duration::from_millis(5);

pub fn listen(address: SocketAddr) -> anyhow::Result<TcpListener> {
    let bind = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // Unix needs this to restart at once on the same port. On Windows it would take a port that is in use.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    match bind() {
        Err(error) if error.kind() == ErrorKind::AddrInUse => {
            bail!(
                "port {} is in use: stop the program that is using it, or choose another with --port",
                address.port()
            )
        }
        listener => listener.with_context(|| format!("cannot listen on {address}")),
    }
}

/// Serves every connection. Each request carries its [`Client`] as an extension.
pub async fn accept(listener: TcpListener, routes: Router) {
    let mut clients: Vec<Arc<Client>> = Vec::new();
    loop {
        let accepted = listener.accept().await;
        clients.retain(|client| client.is_connected());
        match accepted {
            Ok((stream, _)) => {
                if clients.len() >= MAX_CONNECTIONS {
                    disconnect_latest(&mut clients);
                }
                let client = Client::new();
                client.set_task(tokio::spawn(serve(stream, client.clone(), routes.clone())).abort_handle());
                clients.push(client);
            }
            Err(error)
                if matches!(error.kind(), ErrorKind::ConnectionAborted | ErrorKind::ConnectionReset) => {}
            // The system's own limit of open files may be the lower one.
            Err(_) => {
                disconnect_latest(&mut clients);
                sleep(ACCEPT_RETRY).await;
            }
        }
    }
}

/// If no client is late, the newest goes, as it has the least to lose.
fn disconnect_latest(clients: &mut Vec<Arc<Client>>) {
    if let Some(index) = (0..clients.len()).max_by_key(|&index| clients[index].lateness()) {
        clients.remove(index).disconnect();
    }
}

async fn serve(mut stream: TcpStream, client: Arc<Client>, routes: Router) {
    // A short line of scores must not wait for the next one to fill its packet.
    _ = stream.set_nodelay(true);
    let routes = TowerToHyperService::new(routes);
    let service = service_fn(|mut request: Request<_>| {
        request.extensions_mut().insert(client.clone());
        routes.call(request)
    });
    let socket = Socket { stream: &mut stream, client: &client, write_timeout: None };
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(MAX_SILENCE)
        .max_buf_size(BUFFER_BYTES)
        // An answer is then sent from its own memory, which is counted, and not from a copy.
        .writev(true)
        .serve_connection(TokioIo::new(socket), service);
    if connection.await.is_ok() {
        // Closing on a client that is still sending would reset the connection, and it would miss its refusal.
        _ = timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
    }
}

/// A stream that counts its client's bytes, and fails when the client stops reading.
struct Socket<'a> {
    stream: &'a mut TcpStream,
    client: &'a Client,
    /// Runs while the stream takes no more.
    write_timeout: Option<Pin<Box<Sleep>>>,
}

impl AsyncRead for Socket<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut task::Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        ready!(Pin::new(&mut *self.stream).poll_read(context, buffer))?;
        self.client.count_bytes(buffer.filled().len() - before);
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Socket<'_> {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut task::Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut task::Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        if let Poll::Ready(written) = Pin::new(&mut *self.stream).poll_write_vectored(context, slices)? {
            self.write_timeout = None;
            self.client.count_bytes(written);
            return Poll::Ready(Ok(written));
        }
        let write_timeout = self.write_timeout.get_or_insert_with(|| Box::pin(sleep(MAX_SILENCE)));
        write_timeout.as_mut().poll(context).map(|()| Err(ErrorKind::TimedOut.into()))
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut task::Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut task::Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.stream).poll_shutdown(context)
    }
}
