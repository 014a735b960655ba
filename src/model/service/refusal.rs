//! Classifies a service's error: its cause, its remedy, and whether a retry can help.

use std::time::Duration;

use serde_json::Value;

use super::Service;
use crate::model::error::Cause;
use crate::model::{Error, ErrorKind};
use crate::{http, text};

const NO_KNOWN_REMEDY: &str = "Check the settings, or try another model.";

// The services share no codes for these, so their wordings are matched, in lower case.
const TOO_LONG: &[&str] = &[
    "context_length_exceeded",
    "context length",
    "context size",
    "context window",
    "exceeds the context",
    "exceeds the available context",
    "longer than the context",
    "maximum model length",
    "maximum prompt length",
    "exceeded model token limit",
    "range of input length",
    "exceed_context_size_error",
    "prompt is too long",
    "input is too long",
    "request_too_large",
];
/// An error about memory may mention the context too, and is not about the prompt's length.
const OUT_OF_MEMORY: &[&str] = &["memory", "failed to load", "unable to load"];
const BUSY: &[&str] = &[
    "busy",
    "overloaded",
    "too many requests",
    "concurren",
    "rate limit",
    "rate_limit",
    "no slot",
];
const BROKEN_CALL: &[&str] = &[
    "error parsing tool call",
    "failed to parse tool call",
    "xml syntax error",
];
const NO_CREDIT: &[&str] = &[
    "insufficient_quota",
    "credit_balance_exhausted",
    "credit balance is too low",
    "spend_limit",
    "organization_usage_limit_exceeded",
    "exceeded_current_quota_error",
];
const PER_MINUTE: &[&str] = &["per minute", "per-minute", "per min", "aliyun.com"];
const NO_TOOLS: &[&str] = &[
    "does not support tools",
    "--jinja",
    "v1/responses",
    "responses api",
];
/// Permanent failures that arrive as a 500, or with no status.
const PERMANENT: &[&str] = &[
    "requires more system memory",
    "unable to load model",
    "error loading model",
    "unknown model architecture",
    "must be of type",
    "invalid_request_error",
    "authentication_error",
    "permission_error",
];

impl Service {
    /// The error for a rejected request. `response` is `None` if the error arrived inside a stream.
    pub(super) fn refusal(&self, response: Option<&http::Response>, body: &str) -> Error {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        // Gemini puts its error in a list.
        let json = json.get(0).unwrap_or(&json);
        let places = [&json["error"]["message"], &json["error"], &json["message"]];
        let said = places.into_iter().find_map(Value::as_str).unwrap_or(body);
        let mut said = text::shorten(&text::one_line(&self.without_key(said)), 150);
        if let Some(param) = json["error"]["param"]
            .as_str()
            .filter(|param| !said.contains(param))
        {
            said += &format!(" (parameter: {})", self.without_key(param));
        }
        let status = response.map(|response| response.status);
        let code = status.map(u64::from).or(json["error"]["code"]
            .as_u64()
            .filter(|code| (400..600).contains(code)));
        let body = body.to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| body.contains(word));
        // Alibaba's limit for one minute has the same code as OpenAI's empty balance.
        let is_per_minute =
            code == Some(429) && (says(PER_MINUTE) || http::is_at(&self.base, "aliyuncs.com"));
        let has_no_credit = says(NO_CREDIT) && !is_per_minute;

        let (mut kind, remedy) = match code {
            _ if says(TOO_LONG) && !says(OUT_OF_MEMORY) => (
                ErrorKind::TooLong,
                "Shorten the input, or give the model a larger window with --context.",
            ),
            _ if is_per_minute => (ErrorKind::Passing, "This is its limit for one minute."),
            _ if has_no_credit || code == Some(402) => {
                (ErrorKind::Fatal, "Check the account's balance and limits.")
            }
            _ if says(NO_TOOLS) => (
                ErrorKind::Fatal,
                "Use --mode react, which works with any model.",
            ),
            _ if says(&["does not support thinking"]) => (
                ErrorKind::Fatal,
                "Leave out --think, or choose a reasoning model.",
            ),
            _ if says(&["does not support chat"]) => {
                (ErrorKind::Fatal, "Choose a chat model with -m.")
            }
            Some(401 | 403) if self.options.api_key.is_some() => (
                ErrorKind::Fatal,
                self.options
                    .if_key_refused
                    .as_deref()
                    .unwrap_or("Check the API key, and that it belongs to this service."),
            ),
            Some(401) => (ErrorKind::Fatal, self.if_no_key),
            Some(403) => (
                ErrorKind::Fatal,
                "It wants a sign-in or another host name. Check the address.",
            ),
            Some(404) if says(&["model"]) => (ErrorKind::Fatal, &*self.if_no_model),
            Some(300..=399 | 404 | 405) => (ErrorKind::Fatal, &*self.if_wrong_address),
            // LM Studio answers a wrong path with status 200.
            None if says(&["unexpected endpoint"]) => (ErrorKind::Fatal, &*self.if_wrong_address),
            Some(408 | 409 | 429) => (ErrorKind::Passing, ""),
            None | Some(500 | 502..) if !says(PERMANENT) => (ErrorKind::Passing, ""),
            _ => (ErrorKind::Fatal, NO_KNOWN_REMEDY),
        };
        match response.and_then(|response| response.header("x-should-retry")) {
            Some("false") if kind == ErrorKind::Passing => kind = ErrorKind::Fatal,
            Some("true") if kind == ErrorKind::Fatal && !has_no_credit && code != Some(401) => {
                kind = ErrorKind::Passing
            }
            _ => {}
        }
        let what = status.map_or("failed".to_string(), |status| format!("answered {status}"));
        let colon = if said.is_empty() { "" } else { ": " };
        let message = format!(
            "{self} {what}{colon}{}. {remedy}",
            said.trim_end_matches('.')
        );
        let is_invalid = matches!(code, Some(400 | 422 | 501))
            || code.is_none() && says(&["invalid_request_error"]);
        // Some models take tools here after all, if their reasoning is off.
        let may_change = remedy == NO_KNOWN_REMEDY || says(&["reasoning_effort"]);
        let refused = (is_invalid && kind == ErrorKind::Fatal && may_change).then_some(said);
        let cause = match kind {
            _ if says(BROKEN_CALL) => Cause::BrokenCall,
            ErrorKind::Passing if says(&["token repeat limit"]) => Cause::Repeats,
            // This error quotes the model's text, which may contain any of the words in `BUSY`.
            ErrorKind::Passing if says(&["tool call"]) => Cause::Other,
            ErrorKind::Passing if matches!(code, Some(429 | 503 | 529)) || says(BUSY) => {
                Cause::Busy
            }
            _ => Cause::Other,
        };
        let retry_after = response.and_then(retry_after);
        Error {
            kind,
            message: message.trim_end().to_string(),
            retry_after,
            refused,
            cause,
        }
    }
}

fn retry_after(response: &http::Response) -> Option<Duration> {
    let number = |name| response.header(name)?.trim().parse::<f64>().ok();
    let until_date = || {
        let date = chrono::DateTime::parse_from_rfc2822(response.header("retry-after")?).ok()?;
        Some((date.to_utc() - chrono::Utc::now()).as_seconds_f64())
    };
    let seconds = number("retry-after-ms")
        .map(|ms| ms / 1000.0)
        .or(number("retry-after"))
        .or_else(until_date)?;
    Duration::try_from_secs_f64(seconds.min(1e9)).ok()
}
