//! Passes standard input to the MCP library, and keeps two things that the library does not: when the client left,
//! and a request's arguments as they were written, since parsing them hides a field that is given twice.

use serde::Deserialize;
use serde_json::{Value, value::RawValue};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream};
use tokio::sync::watch;

/// A longer message goes on in pieces, and is then refused for its size.
const LINE_BYTES: u64 = 8 << 20;
/// The arguments of calls that the library never makes are dropped, oldest first.
const KEPT: usize = 64;

#[derive(Clone, Default)]
pub struct Relay {
    written: Arc<Mutex<VecDeque<(Value, String)>>>,
    client_left: watch::Sender<bool>,
}

#[derive(Deserialize)]
struct Call<'a> {
    id: Value,
    #[serde(borrow)]
    params: Params<'a>,
}

#[derive(Deserialize)]
struct Params<'a> {
    #[serde(borrow)]
    arguments: &'a RawValue,
}

impl Relay {
    pub fn start(&self) -> DuplexStream {
        let (relay, (mut to_library, input)) = (self.clone(), tokio::io::duplex(64 << 10));
        tokio::spawn(async move {
            let (mut stdin, mut line) = (BufReader::new(tokio::io::stdin()), Vec::new());
            while matches!((&mut stdin).take(LINE_BYTES).read_until(b'\n', &mut line).await, Ok(1..)) {
                relay.keep(&line);
                if to_library.write_all(&line).await.is_err() {
                    break;
                }
                line.clear();
            }
            relay.client_left.send_replace(true);
        });
        input
    }

    fn keep(&self, line: &[u8]) {
        if let (Ok(call), Ok(mut written)) = (serde_json::from_slice::<Call>(line), self.written.lock()) {
            written.truncate(KEPT - 1);
            written.push_front((call.id, call.params.arguments.get().into()));
        }
    }

    pub fn take_written(&self, id: &Value) -> Option<String> {
        let mut written = self.written.lock().ok()?;
        let index = written.iter().position(|(known, _)| known == id)?;
        written.remove(index).map(|(_, arguments)| arguments)
    }

    /// The library finishes open calls before it ends, so a long one has to watch for this.
    pub async fn client_left(&self) {
        let _ = self.client_left.subscribe().wait_for(|left| *left).await;
    }
}
