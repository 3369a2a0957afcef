//! Headless Chromium, driven by its DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use base64::Engine;
use serde_json::{Value, json};

/// Chromium's own sandbox does not start as root. No name resolves, so nothing leaves the machine.
const LAUNCH: &str = "exec timeout 600 chromium --headless --no-sandbox --disable-gpu \
    --disable-dev-shm-usage --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' \
    --user-data-dir=\"$0\" --remote-debugging-pipe about:blank 3<&0 4>&1 >/dev/null 2>&1";

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    events: Vec<Value>,
    profile: tempfile::TempDir,
}

impl Browser {
    pub fn open(page: &Path) -> Browser {
        let mut browser = Browser::new();
        browser.go(page);
        browser
    }

    pub fn new() -> Browser {
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        command
            .args(["-c", LAUNCH])
            .arg(profile.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser =
            Browser { process, replies, session: None, calls: 0, events: Vec::new(), profile };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": target["targetId"], "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        for domain in ["Page", "Network", "Runtime", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    pub fn go(&mut self, page: &Path) {
        self.visit(&format!("file://{}", page.display()));
    }

    pub fn visit(&mut self, url: &str) {
        self.call("Page.navigate", json!({"url": url}));
        self.shows("");
    }

    /// Waits for a loaded page with these words, which may be one that has not yet been asked for.
    #[track_caller]
    pub fn shows(&mut self, words: &str) -> String {
        let expression = "document.readyState == 'complete' ? document.body.innerText : null";
        let mut text = Value::Null;
        for _ in 0..2400 {
            // The call fails while one page is replacing another.
            text = self.try_call("Runtime.evaluate", json!({"expression": expression}))["result"]["result"]["value"].take();
            if let Some(text) = text.as_str().filter(|text| text.contains(words)) {
                return text.to_owned();
            }
            std::thread::sleep(std::time::Duration::from_millis(50));
        }
        panic!("no {words:?} in {text}");
    }

    pub fn reload(&mut self) {
        self.eval("window.isOld = true");
        self.call("Page.reload", json!({}));
        for _ in 0..200 {
            // The call fails while the old page is being replaced.
            let probe = json!({"expression": "window.isOld === undefined"});
            if self.try_call("Runtime.evaluate", probe)["result"]["result"]["value"] == true {
                return self.wait_until_loaded();
            }
            std::thread::sleep(std::time::Duration::from_millis(50));
        }
        panic!("the page was not loaded again");
    }

    fn wait_until_loaded(&mut self) {
        self.eval("new Promise(done => document.readyState == 'complete' ? done() : addEventListener('load', () => done()))");
    }

    /// Goes back or forward in the history.
    pub fn travel(&mut self, steps: i32) {
        self.eval(&format!(
            "new Promise(done => {{ addEventListener('popstate', () => done()); history.go({steps}) }})"
        ));
    }

    pub fn search(&mut self, words: &str) {
        self.eval(&format!("search.value = {words:?}; search.dispatchEvent(new Event('input'))"));
    }

    /// The text of each page of an A4 printout, with single spaces.
    pub fn print(&mut self) -> Vec<String> {
        let paper = json!({"paperWidth": 8.27, "paperHeight": 11.69, "preferCSSPageSize": true});
        let printed = self.call("Page.printToPDF", paper);
        let pdf = base64::prelude::BASE64_STANDARD.decode(printed["data"].as_str().unwrap());
        let path = self.profile.path().join("printed.pdf");
        std::fs::write(&path, pdf.unwrap()).unwrap();
        let read = Command::new("pdftotext").arg("-layout").arg(path).arg("-").output().unwrap();
        let text = String::from_utf8(read.stdout).unwrap();
        let pages = text.split_terminator('\u{c}');
        pages.map(|page| Vec::from_iter(page.split_whitespace()).join(" ")).collect()
    }

    fn send(&mut self, method: &str, params: Value) -> std::io::Result<()> {
        self.calls += 1;
        let mut message = json!({"id": self.calls, "method": method, "params": params});
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        self.process.stdin.as_mut().unwrap().write_all(format!("{message}\0").as_bytes())
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let mut reply = self.try_call(method, params);
        assert!(reply["error"].is_null(), "{method}: {reply}");
        reply["result"].take()
    }

    fn try_call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium has ended");
            let message: Value = serde_json::from_slice(&bytes).unwrap();
            if message["id"] == self.calls {
                return message;
            }
            self.events.push(message);
        }
    }

    #[track_caller]
    pub fn eval(&mut self, expression: &str) -> Value {
        let request =
            json!({"expression": expression, "awaitPromise": true, "returnByValue": true});
        let mut reply = self.call("Runtime.evaluate", request);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].take()
    }

    /// The text of each element that the selector finds and the reader can see.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let found = format!(
            "[...document.querySelectorAll({selector:?})].filter(one => one.checkVisibility())"
        );
        serde_json::from_value(self.eval(&format!("{found}.map(one => one.innerText.trim())")))
            .unwrap()
    }

    pub fn click(&mut self, selector: &str) {
        self.eval(&format!("document.querySelector({selector:?}).click()"));
    }

    /// Presses named keys, such as `Tab`, or single characters.
    pub fn press(&mut self, keys: &[&str]) {
        for key in keys {
            let (code, text) = match *key {
                "Backspace" => (8, ""),
                "Tab" => (9, ""),
                "Enter" => (13, "\r"),
                "Escape" => (27, ""),
                "ArrowDown" => (40, ""),
                character => (0, character),
            };
            for kind in ["keyDown", "keyUp"] {
                let event =
                    json!({"type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code});
                self.call("Input.dispatchKeyEvent", event);
            }
        }
    }

    /// The parameters of each such event so far.
    pub fn seen(&mut self, method: &str) -> Vec<Value> {
        self.eval("new Promise(done => setTimeout(done, 100))");
        self.events
            .iter()
            .filter(|event| event["method"] == method)
            .map(|event| event["params"].clone())
            .collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.session = None;
        let _ = self.send("Browser.close", json!({}));
        let _ = self.process.wait();
    }
}
