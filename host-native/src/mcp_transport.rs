//! Carries MCP messages between the standard streams and the SDK, as the engine frames them.

use std::io::{self, Write};
use std::thread;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use sayonce_app::host::Host;
use sayonce_app::mcp::{Frame, Frames};
use tokio::sync::mpsc;

use crate::machine::Machine;

pub struct Streams {
    frames: mpsc::UnboundedReceiver<Frame>,
    /// The SDK takes a response that comes before `initialize` for the end of the connection.
    has_asked: bool,
}

impl Streams {
    pub fn open() -> Self {
        // Unbounded, since a client may write all of its requests before it reads an answer.
        let (sender, receiver) = mpsc::unbounded_channel();
        thread::spawn(move || {
            let mut frames = Frames::default();
            loop {
                let bytes = Machine.read_input();
                let is_heard = frames.read(&bytes).into_iter().all(|frame| sender.send(frame).is_ok());
                if bytes.is_empty() || !is_heard {
                    return;
                }
            }
        });
        Self { frames: receiver, has_asked: false }
    }
}

fn write(line: &str) -> io::Result<()> {
    io::stdout().write_all(line.as_bytes())?;
    io::stdout().flush()
}

impl Transport<RoleServer> for Streams {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.has_asked |= matches!(message, JsonRpcMessage::Request(_));
        let line = serde_json::to_string(&message).map_err(io::Error::from);
        std::future::ready(line.and_then(|line| write(&(line + "\n"))))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            let Frame { message, refusal } = self.frames.recv().await?;
            match (message.and_then(|text| serde_json::from_str(&text).ok()), refusal) {
                (Some(request @ JsonRpcMessage::Request(_)), _) => return Some(request),
                (_, Some(refusal)) => write(&refusal).ok()?,
                (Some(notice @ JsonRpcMessage::Notification(_)), None) => return Some(notice),
                (Some(response), None) if self.has_asked => return Some(response),
                _ => {}
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
