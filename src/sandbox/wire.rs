//! The messages between the grader and a launcher.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Command, Measurements, Role};
use crate::model::{Allow, Isolation};

/// The argument that makes this binary a launcher, with a socket to the grader as its stdin.
pub const LAUNCHER_ARGUMENT: &str = "--be-a-launcher";

/// The first message. It carries the file that takes each run's stdout.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub allow: Allow,
    pub isolation: Isolation,
    pub role: Role,
    /// An empty folder of the launcher's own, for the program's root or its scratch folder.
    pub folder: PathBuf,
    /// What every program may read.
    pub system_paths: Vec<PathBuf>,
}

impl Setup {
    pub fn may_fork(&self) -> bool {
        self.role == Role::Tool || self.allow.processes
    }

    /// The working folder, as the program sees it.
    pub fn scratch(&self) -> PathBuf {
        match self.isolation {
            Isolation::Namespaces => "/tmp/gavel-scratch".into(),
            _ => self.folder.join("work"),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// The ids of the new user namespace are mapped. Programs are to run as `run_as`, if given.
    Mapped {
        run_as: Option<u32>,
    },
    /// Asks for a new scratch folder, and sets what the next programs may read.
    Prepare(Vec<PathBuf>),
    /// Carries stdin and, in an interactive run, stdout.
    Run(Command),
    /// The program has waited this long for the interactor, which its wall clock must not count.
    PauseWallClock(Duration),
    /// While this is true the program may be waiting for whoever reads its output, so its wall
    /// clock stands still.
    HoldWallClock(bool),
    Stop,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// The launcher has entered a user namespace and needs its ids mapped.
    Unshared,
    Ready,
    /// Carries the scratch folder, if the grader cannot reach it by its path.
    Prepared {
        owner: Option<u32>,
    },
    /// Sent every few milliseconds for an interactor: whether it is waiting for the other side.
    Listening(bool),
    Finished {
        measured: Measurements,
        /// The next run needs a `Request::Prepare`.
        is_used_up: bool,
    },
    /// The launcher's own failure, with the step and the errno. It is never the program's.
    Failed(String),
}

const MAX_DESCRIPTORS: usize = 2;
const CONTROL_BYTES: usize = rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS));

pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    fds: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    let length = frame.len() as u32 - 4;
    frame[..4].copy_from_slice(&length.to_le_bytes());
    // A launcher's own filter may pass `sendmsg` to its listener, which is slower.
    if fds.is_empty() {
        return socket.write_all(&frame);
    }
    let mut space = [MaybeUninit::uninit(); CONTROL_BYTES];
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(fds));
    let slices = [IoSlice::new(&frame)];
    let sent = retry_on_intr(|| sendmsg(socket, &slices, &mut control, SendFlags::empty()))?;
    socket.write_all(&frame[sent..])
}

/// Fails with `UnexpectedEof` once the other side has gone.
pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut header = [0; 4];
    let mut space = [MaybeUninit::uninit(); CONTROL_BYTES];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let mut slices = [IoSliceMut::new(&mut header)];
    let read = retry_on_intr(|| recvmsg(socket, &mut slices, &mut control, RecvFlags::empty()))?;
    let mut fds = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(received) = message {
            fds.extend(received);
        }
    }
    for fd in &fds {
        fcntl_setfd(fd, FdFlags::CLOEXEC)?;
    }
    socket.read_exact(&mut header[read.bytes..])?;
    let mut body = vec![0; u32::from_le_bytes(header) as usize];
    socket.read_exact(&mut body)?;
    Ok((postcard::from_bytes(&body).map_err(io::Error::other)?, fds))
}

/// `poll` that takes a signal as an early wake-up.
pub fn wait(fds: &mut [rustix::event::PollFd<'_>], timeout: Duration) -> io::Result<()> {
    let timeout = timeout.try_into().map_err(io::Error::other)?;
    match rustix::event::poll(fds, Some(&timeout)) {
        Ok(_) | Err(rustix::io::Errno::INTR) => Ok(()),
        Err(errno) => Err(errno.into()),
    }
}
