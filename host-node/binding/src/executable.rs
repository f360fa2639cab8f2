//! What the `sayonce` executable calls.

use std::cell::RefCell;
use std::rc::Rc;

use sayonce_app::Next;
use sayonce_app::mcp::{Frames, NAME, ROOTS_WAIT_MS, Reply, Server};
use sayonce_app::ui::{self, Dashboard, Request, Response};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::host::JsHost;
use crate::js::to_js;

thread_local! {
    static MCP_SERVER: RefCell<Option<Server>> = const { RefCell::new(None) };
    static MCP_FRAMES: RefCell<Frames> = RefCell::default();
    static DASHBOARD: RefCell<Option<Dashboard>> = const { RefCell::new(None) };
}

/// How long the hook that these arguments start may take; nothing if they start none.
#[wasm_bindgen(js_name = hookTimeLimit)]
pub fn hook_time_limit(arguments: Vec<String>) -> Option<u32> {
    sayonce_app::is_hook(&arguments).then_some(sayonce_app::HOOK_TIME_LIMIT_MS)
}

#[wasm_bindgen(js_name = noteCrash)]
pub fn note_crash(host: JsHost, arguments: Vec<String>, cause: &str) {
    sayonce_app::note_crash(Rc::new(host), &arguments, cause);
}

#[wasm_bindgen(js_name = noteTimeout)]
pub fn note_timeout(host: JsHost, arguments: Vec<String>) {
    sayonce_app::note_timeout(Rc::new(host), &arguments);
}

/// Runs a command and says what comes next. A server stays in this instance, to be called.
#[wasm_bindgen]
pub fn run(host: JsHost, arguments: Vec<String>) -> JsValue {
    to_js(&match sayonce_app::run(Rc::new(host), &arguments) {
        Next::Exit(code) => json!({ "next": "exit", "code": code }),
        Next::ServeMcp(server) => {
            let (instructions, tools) = (server.instructions(), server.tools());
            let prompts = server.prompts();
            MCP_SERVER.set(Some(server));
            let version = sayonce_app::VERSION;
            json!({ "next": "mcp", "name": NAME, "version": version, "instructions": instructions, "tools": tools,
                "prompts": prompts, "rootsWaitMs": ROOTS_WAIT_MS })
        }
        Next::ServeUi(dashboard) => {
            let port = dashboard.port();
            DASHBOARD.set(Some(dashboard));
            json!({ "next": "ui", "address": ui::ADDRESS, "port": port, "maxBodyBytes": ui::MAX_BODY_BYTES })
        }
    })
}

fn with_server<T>(work: impl FnOnce(&Server) -> T) -> T {
    MCP_SERVER.with_borrow(|server| work(server.as_ref().expect("`run` made a server")))
}

#[wasm_bindgen(js_name = readFrames)]
pub fn read_frames(bytes: &[u8]) -> JsValue {
    to_js(&MCP_FRAMES.with_borrow_mut(|frames| frames.read(bytes)))
}

#[wasm_bindgen(js_name = wantsRoots)]
pub fn wants_roots() -> bool {
    with_server(Server::wants_roots)
}

#[wasm_bindgen(js_name = takeRoots)]
pub fn take_roots(uris: Vec<String>) {
    with_server(|server| server.take_roots(&uris));
}

#[wasm_bindgen(js_name = forgetRoots)]
pub fn forget_roots() {
    with_server(Server::forget_roots);
}

#[wasm_bindgen(js_name = callTool)]
pub fn call_tool(name: &str, arguments: &str) -> JsValue {
    let Reply { text, is_error } = match serde_json::from_str(arguments) {
        Ok(arguments) => with_server(|server| server.call(name, arguments)),
        Err(error) => Reply { text: format!("the arguments cannot be read: {error}"), is_error: true },
    };
    to_js(&json!({ "text": text, "isError": is_error }))
}

#[wasm_bindgen(js_name = getPrompt)]
pub fn get_prompt(name: &str) -> JsValue {
    to_js(&match with_server(|server| server.prompt(name)) {
        Ok(result) => json!({ "result": result }),
        Err(error) => json!({ "error": error }),
    })
}

fn with_dashboard<T>(work: impl FnOnce(&Dashboard) -> T) -> T {
    DASHBOARD.with_borrow(|dashboard| work(dashboard.as_ref().expect("`run` made a dashboard")))
}

#[wasm_bindgen(js_name = uiListening)]
pub fn ui_listening(port: u16) {
    with_dashboard(|dashboard| dashboard.listening(port));
}

#[wasm_bindgen(js_name = uiCannotListen)]
pub fn ui_cannot_listen(cause: &str) {
    with_dashboard(|dashboard| dashboard.cannot_listen(cause));
}

/// `head` is the JSON of a request without its body.
#[wasm_bindgen(js_name = uiRespond)]
pub fn ui_respond(head: &str, body: Vec<u8>) -> JsValue {
    let request = Request { body, ..serde_json::from_str(head).unwrap_or_default() };
    let Response { status, headers, body } = with_dashboard(|dashboard| dashboard.respond(&request));
    to_js(&json!({ "status": status, "headers": headers, "body": body }))
}
