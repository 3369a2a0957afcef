//! Takes connections, within limits on their number and their time.

mod body;
mod gate;
mod routes;
mod throttle;

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use rustix::process::{Resource, getrlimit, setrlimit};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};

use super::Server;
use crate::memo::lock;
use crate::model::{Context, Result};

const MAX_CONNECTIONS: u64 = 3000;
/// The files that the sandboxes and the database need besides.
const OTHER_FILES: u64 = 700;
/// It also ends a connection that is idle.
const HEADER_TIME: Duration = Duration::from_secs(15);
/// After this long a connection takes no new request, and after as long again it is cut. That also
/// ends one whose client never reads.
const CONNECTION_TIME: Duration = Duration::from_secs(150);
const MAX_HEAD_BYTES: usize = 16 << 10;
const PAGE_THREADS: usize = 12;
const TICK: Duration = Duration::from_millis(100);

/// Returns how many connections the limit on open files then allows.
pub fn raise_file_limit() -> usize {
    let mut limit = getrlimit(Resource::Nofile);
    let wanted = (MAX_CONNECTIONS + OTHER_FILES).min(limit.maximum.unwrap_or(u64::MAX));
    limit.current = limit.current.map(|current| current.max(wanted));
    let _ = setrlimit(Resource::Nofile, limit);
    let files = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    files.saturating_sub(OTHER_FILES).clamp(16, MAX_CONNECTIONS) as usize
}

/// An address such as 0.0.0.0 cannot be opened, so the machine's name takes its place.
pub fn own_url(address: SocketAddr) -> String {
    match address.ip().is_unspecified() {
        true => format!(
            "http://{}:{}",
            rustix::system::uname().nodename().to_string_lossy(),
            address.port()
        ),
        false => format!("http://{address}"),
    }
}

pub fn listen(
    server: &Arc<Server>,
    listener: std::net::TcpListener,
    max_connections: usize,
    on_ready: &dyn Fn(),
) -> Result<()> {
    let context = "cannot start the server";
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime =
        builder.enable_all().max_blocking_threads(PAGE_THREADS).build().or_judge(context)?;
    // A whole class may connect in one second, and the default backlog is 128.
    rustix::net::listen(&listener, 4096).or_judge(context)?;
    listener.set_nonblocking(true).or_judge(context)?;
    runtime.block_on(async {
        let listener = TcpListener::from_std(listener).or_judge(context)?;
        let (router, open) = (routes::router(server), Arc::new(Mutex::default()));
        on_ready();
        while !server.cancel.is_interrupted() {
            match timeout(TICK, listener.accept()).await {
                Ok(Ok((stream, peer))) => {
                    if let Some(counted) = Counted::admit(&open, peer.ip(), max_connections) {
                        tokio::spawn(serve_connection(stream, counted, router.clone()));
                    }
                }
                Ok(Err(cause)) => {
                    log::debug!("cannot take a connection: {cause}");
                    sleep(TICK).await;
                }
                Err(_) => {}
            }
        }
        // Receipts for what was just stored still have to go out.
        sleep(TICK).await;
        Ok(())
    })
}

async fn serve_connection(stream: TcpStream, counted: Counted, router: Router) {
    let _ = stream.set_nodelay(true);
    let (service, peer) = (TowerToHyperService::new(router), counted.peer);
    let with_peer = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(peer);
        service.call(request)
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEADER_TIME).max_buf_size(MAX_HEAD_BYTES);
    let mut connection = std::pin::pin!(builder.serve_connection(TokioIo::new(stream), with_peer));
    if timeout(CONNECTION_TIME, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(CONNECTION_TIME, connection).await;
    }
}

#[derive(Default)]
struct OpenConnections {
    total: usize,
    by_peer: HashMap<IpAddr, usize>,
}

/// One open connection.
struct Counted {
    open: Arc<Mutex<OpenConnections>>,
    peer: IpAddr,
}

impl Counted {
    /// A lab or a proxy has many students behind one address, so one address may use most, but not all.
    fn admit(open: &Arc<Mutex<OpenConnections>>, peer: IpAddr, most: usize) -> Option<Counted> {
        let mut counts = lock(open);
        let own = counts.by_peer.get(&peer).copied().unwrap_or(0);
        (counts.total < most && own < most * 2 / 3).then(|| {
            counts.total += 1;
            counts.by_peer.insert(peer, own + 1);
            Counted { open: Arc::clone(open), peer }
        })
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        let mut counts = lock(&self.open);
        counts.total -= 1;
        if let Some(more @ 2..) = counts.by_peer.remove(&self.peer) {
            counts.by_peer.insert(self.peer, more - 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_address_leaves_connections_for_the_others() {
        let open = Arc::default();
        let admit = |last: u8| {
            Vec::from_iter((0..9).map_while(|_| Counted::admit(&open, [127, 0, 0, last].into(), 9)))
        };
        let (first, second) = (admit(1), admit(2));
        assert_eq!((first.len(), second.len(), admit(3).len()), (6, 3, 0));
        drop(first);
        assert_eq!(admit(1).len(), 6);
    }
}
