//! The settings that all HTTP clients share.

use std::time::Duration;

/// The settings of a model client. Start from `Options::default()` and set what you need.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// Where the service is, if not at its usual address.
    pub base_url: Option<String>,
    /// The key of a hosted service.
    pub api_key: Option<String>,
    /// An HTTP or SOCKS proxy. Loopback addresses never go through it.
    pub proxy: Option<String>,
    /// Lets a reasoning model think before it replies.
    pub think: bool,
    /// How freely the model samples. 0 always takes the likeliest token.
    pub temperature: Option<f64>,
    /// Makes sampling repeatable.
    pub seed: Option<u32>,
    /// The context window in tokens.
    pub context: Option<usize>,
    /// The longest silence. The default is ten minutes for the first byte, then two.
    pub timeout: Option<Duration>,
    pub(crate) tap: Option<Tap>,
    /// Advice for a refused key, if the caller knows a likely cause.
    pub(crate) if_key_refused: Option<String>,
}

/// A callback that gets the path and the body of each streamed request, just before it is sent.
pub(crate) type Tap = std::sync::Arc<dyn Fn(&str, &serde_json::Value) + Send + Sync>;
