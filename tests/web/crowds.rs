//! Many, slow and stalled clients.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::thread;
use std::time::Duration;

use serde_json::json;

use super::{Reply, Server};

const UPLOAD_BYTES: usize = 30 << 20;

impl Server {
    /// Sends only the head of a request.
    fn promise(&self, route: &str, length: usize) -> TcpStream {
        let mut connection = TcpStream::connect(&self.address).unwrap();
        let head =
            format!("POST /api/{route} HTTP/1.0\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n");
        connection.write_all(head.as_bytes()).unwrap();
        connection
    }

    #[cfg(target_os = "linux")]
    fn peak_megabytes(&self) -> usize {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let kilobytes = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
        kilobytes.parse::<usize>().unwrap() / 1024
    }
}

#[test]
fn two_hundred_stalled_uploads_hold_little_memory_and_keep_nobody_out() {
    let server = Server::start();
    let nearly_all = vec![b' '; UPLOAD_BYTES - 1];
    let clients: Vec<_> = (0..200).map(|_| server.promise("othello/read", UPLOAD_BYTES)).collect();
    thread::scope(|scope| {
        let _hang_up = scopeguard::guard(&clients, |clients| {
            for client in clients {
                _ = client.shutdown(Shutdown::Both);
            }
        });
        for mut client in &clients {
            let body = &nearly_all;
            scope.spawn(move || client.write_all(body));
        }
        thread::sleep(Duration::from_secs(3));
        assert_eq!(server.post("othello/position", json!({})).json()["turn"], "black");
        let file = format!("(;GM[2];B[f5]){}", "\n".repeat(4 << 20));
        assert_eq!(
            server.send("POST /api/othello/read?format=sgf", file).json()["games"][0]["position"],
            "f5"
        );
    });
    #[cfg(target_os = "linux")]
    assert!(server.peak_megabytes() < 250, "{} MB", server.peak_megabytes());
}

#[test]
fn more_idle_connections_than_the_limit_keep_nobody_out() {
    let server = Server::start();
    let mut idle: Vec<_> = (0..520).map(|_| TcpStream::connect(&server.address).unwrap()).collect();
    assert_eq!(server.post("othello/position", json!({})).json()["turn"], "black");
    idle[0].set_read_timeout(Some(Duration::from_secs(20))).unwrap();
    assert_eq!(idle[0].read(&mut [0]).unwrap(), 0);
}

#[test]
fn a_huge_head_or_promise_is_refused_at_once() {
    let server = Server::start();
    Reply::read(server.promise("othello/read", 1 << 30)).assert_refused(413, "limit of 32 MiB");
    let headers = format!("Host: localhost\r\nCookie: {}", "a".repeat(100_000));
    assert_eq!(Reply::read(server.open("GET /api/status", &headers, b"")).status, 431);
}

#[test]
fn a_body_in_chunks_is_read_within_the_same_limit() {
    let server = Server::start();
    for (spaces, status) in [(100_000, 200), (2 << 20, 413)] {
        let mut connection = TcpStream::connect(&server.address).unwrap();
        let head = "POST /api/othello/position HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nTransfer-Encoding: chunked";
        let request = format!("{head}\r\n\r\n2\r\n{{}}\r\n{spaces:x}\r\n{}\r\n0\r\n\r\n", " ".repeat(spaces));
        connection.write_all(request.as_bytes()).unwrap();
        assert_eq!(Reply::read(connection).status, status);
    }
}

/// One test has them all, since each takes more than the 30 seconds that the server waits.
#[test]
#[ignore = "slow"]
fn stalled_clients_are_cut_off_and_slow_ones_are_not() {
    let server = Server::start();
    let mut headless = TcpStream::connect(&server.address).unwrap();
    headless.write_all(b"GET /api/status HTTP/1.0\r\nHo").unwrap();
    let bodiless = server.promise("othello/position", 2);
    let games = format!("(;GM[2]PB[{}];B[f5])", "a".repeat(1000)).repeat(4000);
    let mut unread = server.open("POST /api/othello/read?format=sgf", "Host: localhost", games.as_bytes());
    unread.peek(&mut [0]).unwrap();
    let analysis =
        server.open("POST /api/gomoku/analyze", "Host: localhost", br#"{"position":"h8","time":35}"#);

    let mut slow = server.promise("othello/position", 8);
    for byte in b"{      }" {
        thread::sleep(Duration::from_millis(4500));
        slow.write_all(&[*byte]).unwrap();
    }
    assert_eq!(Reply::read(slow).json()["turn"], "black");
    assert!(Reply::read(analysis).json()["best"].is_string());

    Reply::read(bodiless).assert_refused(408, "for 30 seconds");
    assert_eq!(headless.read(&mut [0]).unwrap(), 0);
    let mut answer = Vec::new();
    _ = unread.read_to_end(&mut answer);
    assert!(answer.len() < games.len(), "{} bytes were kept for it", answer.len());
}
