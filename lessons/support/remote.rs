//! The addresses in `OLLAMA_HOST` and `OPENAI_BASE_URL`, and TLS to reach them.
//!
//! `OLLAMA_HOST` is read by the same code as in thinkloop.

#[path = "../../src/model/ollama/host.rs"]
mod host;

use std::sync::Arc;

use ureq::tls::{RootCerts, TlsConfig};
use url::Url;

use super::Result;
use super::connect::{KEYS, PATIENCE, Service, variable};

pub fn ollama() -> Result<String> {
    Ok(host::parse_host(&variable("OLLAMA_HOST").unwrap_or_default())?.into())
}

/// The OpenAI-compatible service, if one is named. A key alone is not enough to spend your money.
pub fn hosted() -> Result<Option<Service>> {
    let Some(address) = variable("OPENAI_BASE_URL") else {
        return Ok(None);
    };
    let url = Url::parse(&address)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or("OPENAI_BASE_URL is not a URL. Write it like https://api.deepseek.com")?;
    let model = variable("THINKLOOP_MODEL")
        .ok_or("OPENAI_BASE_URL is set, so name a model in THINKLOOP_MODEL.")?;
    // A service's own key goes to that service only.
    let own = KEYS
        .iter()
        .find(|(_, home)| Url::parse(home).is_ok_and(|home| home.origin() == url.origin()));
    let key = own
        .and_then(|(name, _)| variable(name))
        .or_else(|| variable("OPENAI_API_KEY"));
    Ok(Some(Service {
        key,
        ..Service::new(&model, url.as_str(), PATIENCE)
    }))
}

/// TLS with ring. The provider that replaces it is slow to build.
#[allow(deprecated)]
pub fn tls() -> TlsConfig {
    TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .build()
}
