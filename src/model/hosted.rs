//! What the OpenAI and Anthropic clients share. It sends through `service/`. If the service refuses
//! a request, `fallback.rs` changes the request, and this sends it again.

use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::Value;

use super::draft::Draft;
use super::fallback::Fallback;
use super::service::Service;
use super::{Chunk, Error, Flow, Options, Request};
use crate::http::lines::Framing;
use crate::{Reply, http};

pub struct Hosted {
    pub model: String,
    pub service: Service,
    /// The changes that have led to a reply.
    fallback: Mutex<Fallback>,
}

impl Hosted {
    pub fn new(
        model: &str,
        default_url: &str,
        options: Options,
        headers: Vec<(String, String)>,
    ) -> Result<Self, Error> {
        let service = Service {
            base: http::parse_base(options.base_url.as_deref().unwrap_or(default_url))
                .map_err(Error::fatal)?,
            options,
            headers,
            if_unreachable: "Check the address (--base-url), the network and the proxy.".into(),
            if_wrong_address: "Check the address and --provider.".into(),
            if_no_model: format!("Choose a model other than {model} with -m."),
            if_no_key: "It needs an API key. Set OPENAI_API_KEY or ANTHROPIC_API_KEY.",
        };
        Ok(Self {
            model: model.into(),
            service,
            fallback: Mutex::default(),
        })
    }

    fn fallback(&self) -> MutexGuard<'_, Fallback> {
        self.fallback.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Streams one reply. `make_body` is told whether the model will think.
    pub fn chat(
        &self,
        path: &str,
        make_body: &dyn Fn(&Request, bool) -> Value,
        request: &Request,
        on_chunk: &mut dyn FnMut(Chunk) -> Flow,
        take: &mut dyn FnMut(&Value, &mut Draft) -> bool,
    ) -> Result<Reply, Error> {
        let options = &self.service.options;
        let mut fallback = self.fallback().clone();
        loop {
            let request = fallback.without_refused_tools(request);
            let body = fallback.apply(make_body(&request, options.think || fallback.must_think));
            let mut draft = Draft::new(on_chunk);
            let framing = Framing::Events(String::new());
            match self
                .service
                .stream(path, &body, framing, &mut draft, &request.cancel, take)
            {
                Ok(()) => {
                    let mut reply = draft.finish();
                    // Anthropic's thinking has a block but no text, unless a summary was asked for.
                    fallback.must_think |=
                        !reply.thinking.text.trim().is_empty() || !reply.thinking.blocks.is_empty();
                    reply.notices = std::mem::take(&mut fallback.notices);
                    *self.fallback() = fallback;
                    return Ok(reply);
                }
                Err(error) => match &error.refused {
                    Some(said)
                        if draft.size() == 0 && fallback.change(said, &body, &request, options) => {
                    }
                    _ => return Err(error.about_tools(&request)),
                },
            }
        }
    }
}
