//! The errors of an MCP server. Both the user and the model may read them.

use std::time::Duration;

use serde_json::Value;

/// Why an MCP server returned no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Its program could not be run.
    #[error("The server could not be started: {0}.")]
    Start(std::io::Error),
    /// It exited or closed its output. The text is the end of its log.
    #[error("The server ended without answering.{}", with_log(.0))]
    Ended(String),
    /// It was silent for this long. The text is the end of its log.
    #[error("The server did not answer within {} s. The user can allow more with --timeout.{}", .0.as_secs_f64(), with_log(.1))]
    Late(Duration, String),
    /// It answered with this JSON-RPC error.
    #[error("The server answered with error {}: {}", .0["code"], .0["message"].as_str().unwrap_or("no reason given"))]
    Refused(Value),
    /// It answered with this HTTP status.
    #[error("The server answered with HTTP {}. {}", .0, remedy(*.0))]
    Status(u16),
    /// It no longer knows the session.
    #[error("The server has ended the session.")]
    SessionEnded,
    /// It answered with something that this client cannot use.
    #[error("The server {0}.")]
    Unusable(String),
    /// The [`Cancel`](crate::Cancel) flag was set.
    #[error("The user interrupted the wait for the server.")]
    Cancelled,
}

fn remedy(status: u16) -> &'static str {
    match status {
        401 | 403 => {
            r#"It wants a valid token, and thinkloop cannot sign in with a browser. Put the server in a JSON file, with "headers": {"Authorization": "Bearer TOKEN"}, and give that file to --mcp."#
        }
        300..=399 | 404 | 405 => {
            "Give the URL of its Streamable HTTP endpoint, which often ends in /mcp. The old HTTP+SSE transport, whose URL often ends in /sse, is not supported."
        }
        _ => "Try again later.",
    }
}

fn with_log(log: &str) -> String {
    if log.is_empty() {
        String::new()
    } else {
        format!(" The last lines that it printed:\n{log}")
    }
}
