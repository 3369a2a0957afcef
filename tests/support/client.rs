//! A plain HTTP client for `gavel serve`, with one connection for each request.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::Value;

const BOUNDARY: &str = "boundary-7d1";

#[derive(Clone)]
pub struct Client {
    /// As in `127.0.0.1:8080`.
    pub address: String,
    /// Lines to add to each request.
    pub headers: String,
    pub token: String,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: Vec<u8>,
}

impl Client {
    pub fn new(url: &str) -> Client {
        let address = url.trim().trim_start_matches("http://").to_owned();
        Client { address, headers: String::new(), token: String::new() }
    }

    pub fn with(&self, header: &str) -> Client {
        Client { headers: format!("{}{header}\r\n", self.headers), ..self.clone() }
    }

    /// It has both a cookie and the header for the API.
    pub fn signed_in(&self, code: &str) -> Client {
        let reply = self.post("/login", &format!("code={code}"));
        let cookie = reply.header("set-cookie").split(';').next().unwrap().to_owned();
        let client = self.with(&format!("Cookie: {cookie}\r\nAuthorization: Bearer {code}"));
        let token = client.get("/").between("name=\"token\" value=\"", "\"");
        Client { token, ..client }
    }

    pub fn send(&self, method: &str, path: &str, kind: &str, body: &[u8]) -> io::Result<Reply> {
        let mut stream = TcpStream::connect(&self.address)?;
        stream.set_read_timeout(Some(Duration::from_secs(120)))?;
        let host = if self.headers.contains("Host:") {
            String::new()
        } else {
            format!("Host: {}\r\n", self.address)
        };
        let head = format!(
            "{method} {path} HTTP/1.1\r\n{host}Connection: close\r\nContent-Type: {kind}\r\n\
             Content-Length: {}\r\n{}\r\n",
            body.len(),
            self.headers
        );
        stream.write_all(&[head.as_bytes(), body].concat())?;
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes)?;
        let end = bytes
            .windows(4)
            .position(|it| it == b"\r\n\r\n")
            .ok_or(io::ErrorKind::UnexpectedEof)?;
        let head = String::from_utf8_lossy(&bytes[..end]).into_owned();
        Ok(Reply { status: head[9..12].parse().unwrap(), head, body: bytes.split_off(end + 4) })
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, "text/plain", &[]).unwrap()
    }

    pub fn post(&self, path: &str, form: &str) -> Reply {
        let form = format!("{form}&token={}", self.token);
        self.send("POST", path, "application/x-www-form-urlencoded", form.as_bytes()).unwrap()
    }

    pub fn upload(
        &self,
        path: &str,
        fields: &[(&str, &str)],
        files: &[(&str, &[u8])],
    ) -> io::Result<Reply> {
        let mut body = Vec::new();
        let fields = fields.iter().copied().chain([("token", &*self.token)]);
        let fields = fields.map(|(name, value)| (format!("name=\"{name}\""), value.as_bytes()));
        let files =
            files.iter().map(|(name, it)| (format!("name=\"file\"; filename=\"{name}\""), *it));
        for (names, content) in fields.chain(files) {
            write!(body, "--{BOUNDARY}\r\nContent-Disposition: form-data; {names}\r\n\r\n")?;
            body.extend([content, b"\r\n"].concat());
        }
        write!(body, "--{BOUNDARY}--\r\n")?;
        self.send("POST", path, &format!("multipart/form-data; boundary={BOUNDARY}"), &body)
    }

    pub fn try_submit(
        &self,
        problem: &str,
        name: &str,
        content: impl AsRef<[u8]>,
    ) -> io::Result<Reply> {
        self.upload("/api/submissions", &[("problem", problem)], &[(name, content.as_ref())])
    }

    #[track_caller]
    pub fn submit(&self, problem: &str, name: &str, content: impl AsRef<[u8]>) -> u64 {
        self.try_submit(problem, name, content).unwrap().is(202).json()["id"].as_u64().unwrap()
    }

    pub fn state(&self, id: u64) -> Value {
        self.get(&format!("/api/submissions/{id}")).is(200).json()
    }

    #[track_caller]
    pub fn result(&self, id: u64) -> Value {
        eventually(|| Some(self.state(id)).filter(|reply| reply["state"] == "done"))
    }

    #[track_caller]
    pub fn waits_for(&self, path: &str, words: &str) -> Reply {
        eventually(|| Some(self.get(path)).filter(|reply| reply.text().contains(words)))
    }
}

#[track_caller]
pub fn eventually<T>(mut probe: impl FnMut() -> Option<T>) -> T {
    for _ in 0..3000 {
        if let Some(found) = probe() {
            return found;
        }
        std::thread::sleep(Duration::from_millis(40));
    }
    panic!("it did not happen in two minutes");
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap_or("")
    }

    #[track_caller]
    pub fn between(&self, start: &str, end: &str) -> String {
        let text = self.text();
        let (_, rest) = text.split_once(start).unwrap_or_else(|| panic!("no {start:?} in {text}"));
        rest.split(end).next().unwrap().to_owned()
    }

    #[track_caller]
    pub fn is(self, status: u16) -> Reply {
        assert_eq!(self.status, status, "{}", self.text());
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Reply {
        assert!(self.text().contains(words), "no {words:?} in {}", self.text());
        self
    }

    #[track_caller]
    pub fn never_says(self, words: &str) -> Reply {
        assert!(!self.text().contains(words), "{words:?} is in {}", self.text());
        self
    }
}
