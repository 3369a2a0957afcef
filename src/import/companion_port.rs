//! Listens on loopback for the requests of Competitive Companion.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::model::{Cancel, Context, Error, MIB, Result};

pub const MAX_TASK_BYTES: u64 = 64 * MIB;
const MAX_HEAD_BYTES: usize = 16 << 10;
const MAX_CONNECTIONS: usize = 64;
const REQUEST_TIME: Duration = Duration::from_secs(10);
const TICK: Duration = Duration::from_millis(20);

const FORBIDDEN: &str = "403 Forbidden";
const BAD_REQUEST: &str = "400 Bad Request";

pub struct CompanionPort {
    listener: TcpListener,
    pub address: SocketAddr,
}

impl CompanionPort {
    pub fn open(port: u16) -> Result<CompanionPort> {
        let open = || {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            listener.set_nonblocking(true)?;
            io::Result::Ok(CompanionPort { address: listener.local_addr()?, listener })
        };
        open().or_usage(format_args!(
            "cannot listen on port {port}; close the program that uses it, or try --port 10045, to which the extension also sends"
        ))
    }

    /// Calls `take` with each body until Ctrl-C. `take` says whether it was a problem.
    pub fn serve(&self, cancel: &Cancel, take: &(dyn Fn(&str) -> bool + Sync)) -> Error {
        let open = &AtomicUsize::new(0);
        std::thread::scope(|scope| {
            while cancel.check().is_ok() {
                let has_room = open.load(Ordering::Relaxed) < MAX_CONNECTIONS;
                let Some(Ok((mut stream, _))) = has_room.then(|| self.listener.accept()) else {
                    std::thread::sleep(TICK);
                    continue;
                };
                open.fetch_add(1, Ordering::Relaxed);
                // A browser may open a connection and send nothing, which must not hold up the others.
                scope.spawn(move || {
                    let status = match read_body(&mut stream, cancel) {
                        Ok(body) if take(&body) => "200 OK",
                        Ok(_) => BAD_REQUEST,
                        Err(status) => status,
                    };
                    let _ = write!(
                        stream,
                        "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
                    );
                    // Closing with unread bytes would reset the connection before the reply is read.
                    let _ = io::copy(&mut stream.take(MIB), &mut io::sink());
                    open.fetch_sub(1, Ordering::Relaxed);
                });
            }
        });
        Error::Interrupted
    }
}

/// The error is the status of the reply.
fn read_body(stream: &mut TcpStream, cancel: &Cancel) -> std::result::Result<String, &'static str> {
    stream
        .set_nonblocking(false)
        .and_then(|()| stream.set_read_timeout(Some(TICK)))
        .map_err(|_| BAD_REQUEST)?;
    let (started, mut bytes, mut chunk) = (Instant::now(), Vec::new(), vec![0; 64 << 10]);
    let mut body = None;
    while started.elapsed() < REQUEST_TIME && cancel.check().is_ok() {
        match stream.read(&mut chunk) {
            Ok(0) => break,
            Ok(count) => bytes.extend_from_slice(&chunk[..count]),
            Err(cause) if cause.kind() == io::ErrorKind::ConnectionReset => break,
            Err(_) => continue,
        }
        if body.is_none() {
            body = place_of_body(&bytes)?;
        }
        if let Some(whole) = body.clone().and_then(|place| bytes.get(place)) {
            return String::from_utf8(whole.to_vec()).map_err(|_| BAD_REQUEST);
        }
    }
    Err(BAD_REQUEST)
}

/// `None` until the whole head is there.
fn place_of_body(
    bytes: &[u8],
) -> std::result::Result<Option<std::ops::Range<usize>>, &'static str> {
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    let httparse::Status::Complete(start) = request.parse(bytes).map_err(|_| BAD_REQUEST)? else {
        return if bytes.len() > MAX_HEAD_BYTES { Err(BAD_REQUEST) } else { Ok(None) };
    };
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| String::from_utf8_lossy(header.value).to_lowercase())
    };
    // A browser names the sender of each POST. The host differs if a site has pointed its own name here.
    let is_an_extension =
        |origin: String| origin.split_once("://").is_some_and(|it| it.0.ends_with("-extension"));
    let is_loopback =
        |host: String| matches!(host.split(':').next(), Some("localhost" | "127.0.0.1"));
    if !header("origin").is_none_or(is_an_extension) || !header("host").is_none_or(is_loopback) {
        return Err(FORBIDDEN);
    } else if request.method != Some("POST") {
        return Err("405 Method Not Allowed");
    }
    match header("content-length").and_then(|length| length.trim().parse::<u64>().ok()) {
        None => Err("411 Length Required"),
        Some(length) if length > MAX_TASK_BYTES => Err("413 Content Too Large"),
        Some(length) => Ok(Some(start..start + length as usize)),
    }
}
