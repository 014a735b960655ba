//! Replaces `remote.rs` in the smallest build, which has no TLS and no URL parser.
//!
//! `cargo lesson` chooses this build only when no address is needed but Ollama's usual one.

use super::Result;
use super::connect::{Service, variable};

pub fn ollama() -> Result<String> {
    refuse("OLLAMA_HOST")?;
    Ok("http://127.0.0.1:11434".into())
}

pub fn hosted() -> Result<Option<Service>> {
    refuse("OPENAI_BASE_URL")?;
    Ok(None)
}

fn refuse(name: &str) -> Result<()> {
    if variable(name).is_some() {
        return Err(
            format!("This build cannot use {name}. Run the lesson with `cargo lesson`.").into(),
        );
    }
    Ok(())
}
