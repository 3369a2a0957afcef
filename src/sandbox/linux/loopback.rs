//! The private network of a solution that may use sockets.

use std::io;
use std::os::fd::AsRawFd;

use rustix::net::{AddressFamily, SocketType};

use super::proc_files::read;

/// Starts the loopback interface of the calling process's new network namespace.
pub fn bring_up() -> io::Result<()> {
    let socket = rustix::net::socket(AddressFamily::INET, SocketType::DGRAM, None)?;
    // SAFETY: the struct is plain integers and pointers, for which zero is valid.
    let mut request: libc::ifreq = unsafe { std::mem::zeroed() };
    request.ifr_name[..2].copy_from_slice(&b"lo".map(|byte| byte as libc::c_char));
    request.ifr_ifru.ifru_flags = libc::IFF_UP as libc::c_short;
    // SAFETY: this request reads one `ifreq`.
    match unsafe { libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as libc::Ioctl, &request) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// The bytes that wait in all sockets of this network, even in those that no process holds.
pub fn queued_bytes() -> u64 {
    ["tcp", "tcp6", "udp", "udp6"]
        .map(|kind| queued_in(&read(&format!("/proc/self/net/{kind}"))))
        .iter()
        .sum()
}

fn queued_in(table: &str) -> u64 {
    let queues = table.lines().skip(1).filter_map(|row| row.split_whitespace().nth(4));
    queues
        .flat_map(|both| both.split(':'))
        .filter_map(|hex| u64::from_str_radix(hex, 16).ok())
        .sum()
}
