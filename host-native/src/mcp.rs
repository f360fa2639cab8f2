//! Speaks MCP on standard input and output.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::time::Duration;

use rmcp::model::*;
use rmcp::service::{NotificationContext, Peer, RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use sayonce_app::mcp::{NAME, ROOTS_WAIT_MS, Reply, Server};
use tokio::sync::Mutex;

use crate::mcp_transport::Streams;

struct Handler {
    server: Server,
    /// Messages are handled in order, so a call waits for the roots that were asked for before it.
    turn: Mutex<()>,
}

fn internal(error: serde_json::Error) -> ErrorData {
    ErrorData::internal_error(error.to_string(), None)
}

impl Handler {
    #[expect(deprecated, reason = "the protocol versions that are served have roots")]
    async fn learn_roots(&self, client: &Peer<RoleServer>) {
        let offers_roots = client.peer_info().is_some_and(|info| info.capabilities.roots.is_some());
        if !offers_roots || !self.server.wants_roots() {
            return;
        }
        let answer = tokio::time::timeout(Duration::from_millis(ROOTS_WAIT_MS.into()), client.list_roots()).await;
        if let Ok(Ok(answer)) = answer {
            self.server.take_roots(&answer.roots.into_iter().map(|root| root.uri).collect::<Vec<_>>());
        }
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let mut info = ServerConfig::new(ServerCapabilities::builder().enable_prompts().enable_tools().build());
        info.server_info = Implementation::new(NAME, sayonce_app::VERSION);
        info.instructions = self.server.instructions().map(String::from);
        info
    }

    /// Clients follow this answer with `initialize` at once, so both hosts speak the same versions.
    async fn discover(&self, _: RequestContext<RoleServer>) -> Result<DiscoverResult, ErrorData> {
        Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, "Method not found", None))
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let _turn = self.turn.lock().await;
        self.learn_roots(&context.peer).await;
    }

    async fn on_roots_list_changed(&self, context: NotificationContext<RoleServer>) {
        let _turn = self.turn.lock().await;
        self.server.forget_roots();
        self.learn_roots(&context.peer).await;
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = serde_json::from_value(self.server.tools()).map_err(internal)?;
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(serde_json::from_value(self.server.prompts()).map_err(internal)?))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        let result = self.server.prompt(&request.name).map_err(|cause| ErrorData::invalid_params(cause, None))?;
        Ok(serde_json::from_value::<GetPromptResult>(result).map_err(internal)?.into())
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let _turn = self.turn.lock().await;
        self.learn_roots(&context.peer).await;
        let call = AssertUnwindSafe(|| self.server.call(&request.name, request.arguments.into()));
        let Reply { text, is_error } =
            catch_unwind(call).map_err(|_| ErrorData::internal_error("sayonce crashed", None))?;
        let content = vec![ContentBlock::text(text)];
        Ok(if is_error { CallToolResult::error(content) } else { CallToolResult::success(content) }.into())
    }
}

async fn converse(server: Server) -> Result<(), Box<dyn std::error::Error>> {
    let handler = Handler { server, turn: Mutex::default() };
    match handler.serve(Streams::open()).await {
        Ok(service) => Ok(service.waiting().await.map(drop)?),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

pub fn serve(server: Server) -> ExitCode {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().expect("a runtime can be made");
    let outcome = tokio::task::LocalSet::new().block_on(&runtime, converse(server));
    outcome.map_or_else(
        |error| {
            eprintln!("error: the MCP connection failed: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
